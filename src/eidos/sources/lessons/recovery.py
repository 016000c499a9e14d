"""Whether a step does the job of a call that failed earlier in the session, what made the difference, and the cost."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from eidos.core.harm import does_harm
from eidos.core.lessons import Definition, Fix
from eidos.evidence.facts import Facts
from eidos.evidence.faults import FAULTS, UNFORMATTED
from eidos.evidence.roles import role_of
from eidos.sources.lessons.call import Call
from eidos.sources.lessons.notes import Awaited
from eidos.sources.lessons.operations import Operation, ToolOperation
from eidos.sources.lessons.preparations import preparation_of, step_fix
from eidos.sources.lessons.scoring import following, went_well
from eidos.sources.lessons.shell_fixes import Retry, same_shell_job, shell_fix
from eidos.sources.lessons.shell_operations import ShellOperation
from eidos.sources.lessons.tool_fixes import same_tool_job, tool_fix

PATIENCE = 20  # How many steps after a failure a fix may come.
_MOST_READ = 10_000  # Tokens in one step. Any more is the cache being filled again.
_LONGEST_PAUSE = 120.0  # Between two steps. Any more is the user's absence, and no cost of the fault.


class Recovery(NamedTuple):
    """The operation that did the job, if one did, and the `fix` that another session could be told, if any.

    `seconds` and `tokens` are what the steps between the failure and this one took. Tokens that the model read
    from its cache are left out, since they mostly measure how long the session already was.
    """

    worked: Operation | None = None
    fix: Fix | None = None
    seconds: float = 0.0
    tokens: int = 0


def find_failure(call: Call, note: Awaited) -> int | None:
    """How many steps back a noted failure lies, unless that is too far. Calls may share a time, and may have no id."""
    steps = enumerate(call.past.steps[:PATIENCE])
    return next((back for back, step in steps if [step.at, step.call, step.status] == note["step"]), None)


def recovery(call: Call, lesson: Definition, note: Awaited) -> Recovery | None:
    """Whether and how this call recovers from an earlier failure. None once that failure lies too far back."""
    back = find_failure(call, note)
    tried = [] if back is None else call.earlier_operations(back)
    if back is None or note["place"] >= len(tried):
        return None
    failed, mends = tried[note["place"]], note.get("mends")
    if lesson.kind != "rule" and mends == ["format"] and (formatter := _formatter(call)):
        return spent(call, back)._replace(worked=formatter, fix=step_fix(formatter))
    worked = next((one for one in call.operations if _same_job(lesson, failed, one) and _got_on(call, one, note)), None)
    between = done_between(call, back, worked) if worked else []
    fix = _difference(call, lesson, back, mends, failed, worked, between) if worked else None
    if fix and worked and worked.name != failed.name and call.rewrite_scores(note.get("call", "")):
        return Recovery(worked)  # Going back on the user's rule is for its exceptions to decide.
    if follower := _follower(call, lesson, failed, worked, between):
        swap = fix.swap if fix and worked and worked.has_all(lesson.hint.signs) else None
        worked, fix = follower, lesson.hint._replace(swap=swap)
    elif worked and lesson.kind == "rule":
        fix = fix or lesson.hint
    return spent(call, back)._replace(worked=worked, fix=fix) if worked else Recovery()


def spent(call: Call, back: int) -> Recovery:
    """The time and tokens spent between the step `back` steps ago and this one."""
    steps = [call.step, *call.past.steps[: back + 1]]
    pauses = (min(later.at - earlier.at, _LONGEST_PAUSE + (later.duration or 0)) for later, earlier in pairwise(steps))
    tokens = sum(min(step.input_tokens, _MOST_READ) for step in steps[:-1]) + sum(
        step.output_tokens for step in steps[1:-1]
    )
    return Recovery(seconds=max(sum(pauses) - (call.step.duration or 0), 0), tokens=tokens)


def done_between(call: Call, back: int, worked: Operation) -> list[Operation]:
    """The operations that went through after the step so far back, and before one of this call's."""
    past = call.past
    done = (
        at for at in reversed(range(back)) if past.steps[at].status in ("ok", "unknown") and not past.facts(at).failed
    )
    earlier = [one for at in done for one in call.earlier_operations(at)]
    return earlier + call.operations[: call.operations.index(worked)]


def edited_since(call: Call, back: int) -> bool:
    """Whether a step after the one so far back changed a file of the project, or this one did."""
    return any(map(_edits, map(call.past.facts, range(back)))) or _edits(call.facts)


def _edits(facts: Facts) -> bool:
    changed = (write.path for write in facts.writes if write.action not in ("delete", "capture"))
    return facts.step.kind == "edit" or any(role_of(path, facts.step.cwd) != "scratch" for path in changed)


def _formatter(call: Call) -> ShellOperation | None:
    """A formatter that ran clean needs no second check to show that it helped."""
    shell = (one for one in call.operations if isinstance(one, ShellOperation))
    return next((one for one in shell if preparation_of(one) == "format" and went_well(call, one)), None)


def _got_on(call: Call, operation: Operation, note: Awaited) -> bool:
    """Whether an operation went well, or as a check got past a known fault and on to the code."""
    if went_well(call, operation):
        return True
    if note.get("mends") is None or not isinstance(operation, ShellOperation) or operation.command.operator == "|":
        return False  # A filter may have hidden the fault's line.
    faults = (one for one in call.faults.values() if one.operation is operation and one.lesson.kind != "rule")
    at_fault = any(one.known is not FAULTS[UNFORMATTED] for one in faults)
    return not at_fault and any(one.command == operation.text and one.result == "failed" for one in call.facts.checks)


def _follower(
    call: Call, lesson: Definition, failed: Operation, worked: Operation | None, between: Sequence[Operation]
) -> Operation | None:
    """The operation that worked by following the lesson's stock fix."""
    hint = lesson.hint
    if not hint.signs or (lesson.kind == "known" and failed.has_all(hint.signs)):
        return None  # The failed call was of that form already.
    if hint.first:
        return worked if any(one.has_all(hint.signs) for one in between) else None
    if lesson.kind == "unsure":
        return worked if worked and worked.has_all(hint.signs) else None
    operation = following(call, hint, failed.intent)
    return operation if operation and went_well(call, operation) else None


def _same_job(lesson: Definition, failed: Operation, later: Operation) -> bool:
    if isinstance(failed, ShellOperation) and isinstance(later, ShellOperation):
        return same_shell_job(lesson, failed, later)
    return isinstance(failed, ToolOperation) and isinstance(later, ToolOperation) and same_tool_job(failed, later)


def _difference(
    call: Call,
    lesson: Definition,
    back: int,
    mends: Sequence[str] | None,
    failed: Operation,
    worked: Operation,
    between: Sequence[Operation],
) -> Fix | None:
    fix = None
    if isinstance(failed, ToolOperation) and isinstance(worked, ToolOperation):
        fix = tool_fix(failed, worked, [one for one in between if isinstance(one, ToolOperation)])
    elif isinstance(failed, ShellOperation) and isinstance(worked, ShellOperation) and lesson.kind != "settled":
        edited = edited_since(call, back)
        if edited and lesson.kind == "rule":
            return None
        failure = call.past.facts(back).failure
        error = "\n".join((failure.line, *(one.line for one in failure.symptoms))).strip() if failure else ""
        steps = [one for one in between if isinstance(one, ShellOperation)]
        fix = shell_fix(Retry(lesson, error or lesson.signature, failed, worked, steps, mends, edited))
    return fix if fix and not does_harm(fix, lesson) else None
