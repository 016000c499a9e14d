"""Whether a step does the job of a call that failed earlier in the session, and what made the difference."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from eidos.core.lessons import Definition, Fix
from eidos.core.steps import Step
from eidos.sources.lessons.advising import sign_cues
from eidos.sources.lessons.call import Call
from eidos.sources.lessons.cues import cue_of
from eidos.sources.lessons.notes import awaited_cues
from eidos.sources.lessons.operations import Operation, ToolOperation
from eidos.sources.lessons.scoring import following, went_well
from eidos.sources.lessons.shell_fixes import same_shell_job, shell_fix
from eidos.sources.lessons.shell_operations import ShellOperation, operations_of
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


def open_note(call: Call, lesson: Definition, operation: Operation) -> dict[str, Any]:
    """A note that finds the failed operation again. Its cues are text that a call which resolves it must hold."""
    cues = [call.step.kind if call.step.paths else cue_of(operation.name)]
    cues += () if lesson.hint.first else sign_cues(lesson.hint)
    if isinstance(operation, ShellOperation) and lesson.signature.startswith("timeout "):
        del cues[0]
    elif isinstance(operation, ShellOperation):
        cues += (
            *_PURPOSE_CUES.get(operation.purpose, ()),
            *sorted(operation.targets)[:2],
            " ".join(operation.command.args[:2]),
        )
    return {**failure_note(call, operation), "cues": awaited_cues(cues)}


def failure_note(call: Call, operation: Operation) -> dict[str, Any]:
    return {"step": _identity(call.step), "place": call.operations.index(operation), "call": call.moment.call}


def find_failure(call: Call, note: Mapping[str, Any]) -> int | None:
    """How many steps back a noted failure lies, unless that is too far."""
    steps = enumerate(facts.step for facts in call.past.steps[:PATIENCE])
    return next((back for back, step in steps if step.at == note["step"][0] and _identity(step) == note["step"]), None)


def resolution(call: Call, lesson: Definition, note: Mapping[str, Any]) -> Resolution | None:
    """None once the failure lies too far back."""
    steps, back = call.past.steps, find_failure(call, note)
    tried = [] if back is None else operations_of(steps[back], call.past.of(back))
    if back is None or note["place"] >= len(tried):
        return None
    failed, fix = tried[note["place"]], None
    worked = next((one for one in call.operations if _same_job(lesson, failed, one) and went_well(call, one)), None)
    between: list[Operation] = []
    if worked:
        done = (at for at in reversed(range(back)) if steps[at].step.status == "ok")
        between = [one for at in done for one in operations_of(steps[at], call.past.of(at))]
        between += call.operations[: call.operations.index(worked)]
        fix = None if lesson.kind == "settled" else _difference(lesson, failed, worked, between)
        if fix and worked.name != failed.name and call.rewrites(note.get("call", "")):
            return Resolution(worked=True)  # Going back on the user's rule is for its exceptions to decide.
    if lesson.kind == "known" and failed.has_all(lesson.hint.signs):
        follows = False  # The failed call was of that form already.
    elif lesson.hint.first:
        follows = bool(worked and lesson.hint.signs) and any(one.has_all(lesson.hint.signs) for one in between)
    else:
        follows = (operation := following(call, lesson.hint, failed.intent)) is not None and went_well(call, operation)
    if follows:
        fix = lesson.hint._replace(swap=fix.swap if fix and worked and worked.has_all(lesson.hint.signs) else None)
    return Resolution(worked is not None, fix)


def _identity(step: Step) -> list[object]:
    """Calls may share a time, and may have no id."""
    return [step.at, step.call, step.status]


def _same_job(lesson: Definition, failed: Operation, later: Operation) -> bool:
    if isinstance(failed, ShellOperation) and isinstance(later, ShellOperation):
        return same_shell_job(lesson, failed, later)
    return isinstance(failed, ToolOperation) and isinstance(later, ToolOperation) and same_tool_job(failed, later)


def _difference(lesson: Definition, failed: Operation, worked: Operation, between: Sequence[Operation]) -> Fix | None:
    if isinstance(failed, ShellOperation) and isinstance(worked, ShellOperation):
        return shell_fix(lesson, failed, worked, [one for one in between if isinstance(one, ShellOperation)])
    assert isinstance(failed, ToolOperation)
    assert isinstance(worked, ToolOperation)
    return tool_fix(failed, worked, [one for one in between if isinstance(one, ToolOperation)])
