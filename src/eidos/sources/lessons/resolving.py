"""Whether a step does the job of a call that failed earlier in the session, and what made the difference."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from eidos.core.lessons import Definition, Fix
from eidos.core.steps import Step
from eidos.sources.lessons.actions import Action, ToolAction
from eidos.sources.lessons.advising import sign_cues
from eidos.sources.lessons.cues import awaited_cues, cue_of
from eidos.sources.lessons.look import Look
from eidos.sources.lessons.scoring import following, went_well
from eidos.sources.lessons.shell_actions import ShellAction, actions_of
from eidos.sources.lessons.shell_fixes import same_shell_job, shell_fix
from eidos.sources.lessons.tool_fixes import same_tool_job, tool_fix

PATIENCE = 20  # How many steps after a failure a fix may come.
_PURPOSE_CUES = {
    "tests": ["test", "spec"],
    "build": ["build", "make"],
    "lint": ["lint", "check"],
    "types": ["check", "tsc"],
}


class Resolution(NamedTuple):
    """`worked` says that the job was done, perhaps with no `fix` that another session could be told."""

    worked: bool = False
    fix: Fix | None = None


def open_note(look: Look, lesson: Definition, action: Action) -> dict[str, Any]:
    """A note that finds the failed action again. Its cues are text that a call which resolves it must hold."""
    cues = [look.step.kind if look.step.paths else cue_of(action.name)]
    cues += () if lesson.hint.first else sign_cues(lesson.hint)
    if isinstance(action, ShellAction) and lesson.signature.startswith("timeout "):
        del cues[0]
    elif isinstance(action, ShellAction):
        cues += (*_PURPOSE_CUES.get(action.purpose, ()), *sorted(action.targets)[:2], " ".join(action.command.args[:2]))
    return {**failure_note(look, action), "cues": awaited_cues(*cues)}


def failure_note(look: Look, action: Action) -> dict[str, Any]:
    return {"step": _identity(look.step), "place": look.actions.index(action), "call": look.moment.call}


def find_failure(look: Look, note: Mapping[str, Any]) -> int | None:
    """How many steps back a noted failure lies, unless that is too far."""
    steps = enumerate(look.past.steps()[:PATIENCE])
    return next((back for back, step in steps if step.at == note["step"][0] and _identity(step) == note["step"]), None)


def resolution(look: Look, lesson: Definition, note: Mapping[str, Any]) -> Resolution | None:
    """None once the failure lies too far back."""
    steps, back = look.past.steps(), find_failure(look, note)
    tried = [] if back is None else actions_of(steps[back], look.past.of(back))
    if back is None or note["place"] >= len(tried):
        return None
    failed, fix = tried[note["place"]], None
    worked = next((one for one in look.actions if _same_job(lesson, failed, one) and went_well(look, one)), None)
    between: list[Action] = []
    if worked:
        done = (at for at in reversed(range(back)) if steps[at].status == "ok")
        between = [one for at in done for one in actions_of(steps[at], look.past.of(at))]
        between += look.actions[: look.actions.index(worked)]
        fix = None if lesson.kind == "settled" else _difference(lesson, failed, worked, between)
        if fix and worked.name != failed.name and look.rewrites(note.get("call", "")):
            return Resolution(worked=True)  # Going back on the user's rule is for its exceptions to decide.
    if lesson.kind == "known" and failed.has_all(lesson.hint.signs):
        follows = False  # The failed call was of that form already.
    elif lesson.hint.first:
        follows = bool(worked and lesson.hint.signs) and any(one.has_all(lesson.hint.signs) for one in between)
    else:
        follows = (action := following(look, lesson.hint, failed.intent)) is not None and went_well(look, action)
    if follows:
        fix = lesson.hint._replace(swap=fix.swap if fix and worked and worked.has_all(lesson.hint.signs) else None)
    return Resolution(worked is not None, fix)


def _identity(step: Step) -> list[object]:
    """Calls may share a time, and may have no id."""
    return [step.at, step.call, step.status]


def _same_job(lesson: Definition, failed: Action, later: Action) -> bool:
    if isinstance(failed, ShellAction) and isinstance(later, ShellAction):
        return same_shell_job(lesson, failed, later)
    return isinstance(failed, ToolAction) and isinstance(later, ToolAction) and same_tool_job(failed, later)


def _difference(lesson: Definition, failed: Action, worked: Action, between: Sequence[Action]) -> Fix | None:
    if isinstance(failed, ShellAction) and isinstance(worked, ShellAction):
        return shell_fix(lesson, failed, worked, [one for one in between if isinstance(one, ShellAction)])
    assert isinstance(failed, ToolAction)
    assert isinstance(worked, ToolAction)
    return tool_fix(failed, worked, [one for one in between if isinstance(one, ToolAction)])
