"""Whether a call that is expected to fail may be denied. A wrong denial costs far more than a failure does."""

from eidos.core.lessons import Definition, Fix
from eidos.core.steps import Step
from eidos.sources.lessons.call import Call
from eidos.sources.lessons.earlier_steps import file_name
from eidos.sources.lessons.operations import Operation
from eidos.sources.lessons.preparations import preparation_of
from eidos.sources.lessons.remedies import set_up, taken
from eidos.sources.lessons.shell_operations import ShellOperation, deliberate
from eidos.store.lessons.fixes import RECENT
from eidos.store.queries import lessons as stored

_PROBES = frozenset(("which", "command", "type", "test", "[", "[["))


def may_deny(call: Call, lesson: Definition, fix: Fix, operation: Operation) -> bool:
    """Whether the guard may deny a call: it is like those that failed, and the session did nothing about it."""
    if call.notes.seen.get(lesson.id) == "clear" or (not fix.signs and lesson.kind != "missing"):
        return False
    if (fix.signs and operation.has_all(fix.signs)) or _provides_for_it(call, operation):
        return False
    steps = [item for item in reversed(call.scene.history) if isinstance(item, Step)]
    if set_up(call, lesson.id, fix, operation, steps) or f"in {file_name(call.step.cwd)}" in fix.signs:
        return False
    is_a_step = fix.first or not any(sign == f"does {operation.intent}" or sign[:3] == "no " for sign in fix.signs)
    if (fix.first if lesson.kind == "missing" else is_a_step) and taken(call, lesson.id, fix, operation, steps):
        return False
    return lesson.kind in ("missing", "settled") or not _is_novel(call, lesson, operation)


def _provides_for_it(call: Call, operation: Operation) -> bool:
    """The line prepares the ground, looks before it leaps, or has a fallback."""
    line = [one for one in call.operations if isinstance(one, ShellOperation)]
    if not isinstance(operation, ShellOperation):
        return False
    place = line.index(operation)
    ending = next((one.command.operator for one in line[place:] if one.command.operator not in ("|", "&&")), "")
    return ending == "||" or any(one.name in _PROBES or preparation_of(one) for one in line[:place])


def _is_novel(call: Call, lesson: Definition, operation: Operation) -> bool:
    """Whether a call tries an option, variable, folder or argument that no failing call had, which may be a fix."""
    sightings = stored.texts_of(call.store, lesson.id, "met", call.now, RECENT)
    failed = {trait for _, text in sightings for trait in text.get("traits", "").splitlines()}
    untried = operation.traits - failed
    if deliberate(untried) or any(trait.startswith(("has ", "sets ")) for trait in untried):
        return True
    operands = {trait for trait in failed if trait.startswith("word ")}
    # Where the failing calls had many different operands, those are not what matters.
    return len(operands) < 4 and any(trait.startswith("word ") for trait in untried)
