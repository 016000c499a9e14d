"""A failed check looks like ordinary work, until the same check passes with no edit between.

Then a changed call or a step in between is what mended it, so the cause lay outside the code.
"""

from collections.abc import Mapping
from typing import Any

from eidos.core.lessons import Fix
from eidos.core.steps import Step
from eidos.evidence.roles import role_of
from eidos.evidence.runners.checks import checks_of
from eidos.evidence.writes import writes
from eidos.sources.lessons.cues import awaited_cues, cue_of
from eidos.sources.lessons.faults import Fault, suspect_of
from eidos.sources.lessons.look import Look
from eidos.sources.lessons.resolving import failure_note, find_failure
from eidos.sources.lessons.shell_actions import ShellAction, actions_of, main_action
from eidos.sources.lessons.shell_fixes import shell_fix

RED = "red check"  # It waits among the open lessons, under this name.
_CHANGES_THE_TREE = frozenset(
    "stash checkout switch restore reset revert apply pull merge rebase cherry-pick am".split()  # noqa: SIM905
)
# An option that holds one of these lets a check pass by asking less of it, or by changing the code.
_LENIENT = ("ignore", "exclude", "deselect", "skip", "update", "fix", "write", "zero", "pass", "retr", "rerun", "max-w")


def note_red_check(look: Look) -> None:
    """Only where to find it again: nearly every red check is followed by an edit, and never read."""
    action = main_action(look.actions) if look.actions and not look.faults else None
    if action and action.purpose and any(check.bad for check in checks_of(look.step)):
        look.note("open", RED, {**failure_note(look, action), "cues": awaited_cues(cue_of(action.name))})


def mended(look: Look, note: Mapping[str, Any]) -> tuple[Fault, Fix] | None:
    """The fault that the noted check turns out to have met, and its fix."""
    back, steps = find_failure(look, note), look.past.steps()
    if back is None or any(map(_edits, (look.step, *steps[:back]))):
        look.drop("open", RED)
        return None
    passed = {check.command: check.tool for check in checks_of(look.step) if check.result == "passed"}
    if not passed or not any(check.tool in passed.values() for check in checks_of(steps[back])):
        return None
    look.drop("open", RED)
    fault = suspect_of(steps[back], look.scene.session, actions_of(steps[back], look.past.of(back)))
    if fault is None or not isinstance(failed := fault.action, ShellAction):
        return None
    done = [one for at in reversed(range(back)) for one in actions_of(steps[at], look.past.of(at))]
    line = [one for one in (*done, *look.actions) if isinstance(one, ShellAction)]
    again = [one for one in line[len(done) :] if one.text in passed and one.intent == failed.intent]
    if not again or any(map(_may_edit, between := line[: line.index(again[0])])):
        return None
    fix = shell_fix(fault.lesson, failed, again[0], between)
    return (fault, fix) if fix and not any(map(_asks_less, fix.signs)) else None


def _edits(step: Step) -> bool:
    return step.kind == "edit" or any(
        write.action != "delete" and role_of(write.path, step.cwd) != "scratch" for write in writes(step)
    )


def _may_edit(action: ShellAction) -> bool:
    if action.name == "git":
        return not _CHANGES_THE_TREE.isdisjoint(action.command.args[:3])
    return action.is_script or any("fix" in word or "fmt" in word or "format" in word for word in action.command.argv)


def _asks_less(sign: str) -> bool:
    return sign == "option -u" or (sign.startswith("option ") and any(word in sign.lower() for word in _LENIENT))
