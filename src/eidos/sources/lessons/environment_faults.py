"""Finding failed checks whose cause lay outside the code.

Such a check looks like ordinary work, until it passes with no edit between, after a changed call or another step.
"""

from collections.abc import Mapping
from typing import Any

from eidos.core.lessons import Fix
from eidos.evidence.facts import Facts
from eidos.evidence.roles import role_of
from eidos.sources.lessons.call import Call
from eidos.sources.lessons.cues import cue_of
from eidos.sources.lessons.diagnosis import Diagnosis, suspect_of
from eidos.sources.lessons.notes import awaited_cues, keep
from eidos.sources.lessons.recovery import failure_note, find_failure
from eidos.sources.lessons.shell_fixes import shell_fix
from eidos.sources.lessons.shell_operations import ShellOperation, main_operation, operations_of

RED = "red check"  # It waits among the open lessons, under this name.
_CHANGES_THE_TREE = frozenset(
    "stash checkout switch restore reset revert apply pull merge rebase cherry-pick am".split()  # noqa: SIM905
)
# An option that holds one of these lets a check pass by asking less of it, or by changing the code.
_LENIENT = ("ignore", "exclude", "deselect", "skip", "update", "fix", "write", "zero", "pass", "retr", "rerun", "max-w")


def note_red_check(call: Call) -> None:
    """Only where to find it again: nearly every red check is followed by an edit, and never read."""
    operation = main_operation(call.operations) if call.operations and not call.faults else None
    if operation and operation.purpose and any(check.bad for check in call.facts.checks):
        keep(call.notes.open, RED, {**failure_note(call, operation), "cues": awaited_cues([cue_of(operation.name)])})


def mended(call: Call, note: Mapping[str, Any]) -> tuple[Diagnosis, Fix] | None:
    """The fault that the noted check turns out to have met, and its fix."""
    back, steps = find_failure(call, note), call.past.steps
    if back is None or any(map(_edits, (call.facts, *steps[:back]))):
        call.notes.open.pop(RED, None)
        return None
    passed = {check.command: check.tool for check in call.facts.checks if check.result == "passed"}
    if not passed or not any(check.tool in passed.values() for check in steps[back].checks):
        return None
    call.notes.open.pop(RED, None)
    fault = suspect_of(steps[back], call.scene.session, operations_of(steps[back], call.past.of(back)))
    if fault is None or not isinstance(failed := fault.operation, ShellOperation):
        return None
    done = [one for at in reversed(range(back)) for one in operations_of(steps[at], call.past.of(at))]
    line = [one for one in (*done, *call.operations) if isinstance(one, ShellOperation)]
    again = [one for one in line[len(done) :] if one.text in passed and one.intent == failed.intent]
    if not again or any(map(_may_edit, between := line[: line.index(again[0])])):
        return None
    fix = shell_fix(fault.lesson, failed, again[0], between)
    return (fault, fix) if fix and not any(map(_asks_less, fix.signs)) else None


def _edits(facts: Facts) -> bool:
    step = facts.step
    return step.kind == "edit" or any(
        write.action != "delete" and role_of(write.path, step.cwd) != "scratch" for write in facts.writes
    )


def _may_edit(operation: ShellOperation) -> bool:
    if operation.name == "git":
        return not _CHANGES_THE_TREE.isdisjoint(operation.command.args[:3])
    return operation.is_script or any(
        "fix" in word or "fmt" in word or "format" in word for word in operation.command.argv
    )


def _asks_less(sign: str) -> bool:
    return sign == "option -u" or (sign.startswith("option ") and any(word in sign.lower() for word in _LENIENT))
