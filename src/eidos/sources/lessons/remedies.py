"""Whether a session has already done what a lesson would tell it to."""

from collections.abc import Iterator, Sequence

from eidos.core.lessons import Fix
from eidos.core.steps import Step
from eidos.sources.lessons.advising import sign_cues
from eidos.sources.lessons.call import Call
from eidos.sources.lessons.operations import Operation
from eidos.sources.lessons.shell_operations import ShellOperation, operations_of


def taken(call: Call, id: str, fix: Fix, operation: Operation, steps: Sequence[Step]) -> bool:
    """Whether a fix's step comes before an operation, with no sighting of the fault since."""
    if not fix.signs:
        return False
    bearing = [one for one in steps if one.command or operation.targets == frozenset(one.paths)]
    return any(one.has_all(fix.signs) for one in done_before(call, id, operation, bearing, sign_cues(fix)))


def done_before(
    call: Call, id: str, operation: Operation, steps: Sequence[Step], cues: Sequence[str]
) -> Iterator[Operation]:
    """What leads up to an operation in its own call, and in `steps` back to where the session last met the lesson.

    `steps` run from the latest back. A command is parsed only if it holds one of `cues`.
    """
    yield from call.operations[: call.operations.index(operation)]
    met_at = call.notes.seen.get(id)
    for step in steps:
        if isinstance(met_at, float) and step.at <= met_at:
            return
        if step.status != "denied" and (not step.command or any(cue in step.command for cue in cues)):
            done = operations_of(call.scene.facts(step))
            yield from done[:-1] if step.status == "error" else done  # The error is that of the last to run.


def set_up(call: Call, id: str, fix: Fix, operation: Operation, steps: Sequence[Step]) -> bool:
    """Whether an earlier call gave the shell the folder, variable or environment that a fix asks for."""
    for one in done_before(call, id, operation, steps, ("cd ", "export ", "source ", ". ", "conda ", "nvm ")):
        if isinstance(one, ShellOperation) and not one.leaves.isdisjoint(fix.signs):
            return True
    return False
