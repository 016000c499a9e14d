"""Whether a call that is expected to fail may be denied. A wrong denial costs far more than a failure does."""

from eidos.core.lessons import Definition, Fix
from eidos.core.steps import Step
from eidos.sources.lessons.actions import Action
from eidos.sources.lessons.look import Look
from eidos.sources.lessons.past import file_name
from eidos.sources.lessons.remedies import set_up, taken
from eidos.sources.lessons.shell_actions import ShellAction
from eidos.sources.lessons.shell_fixes import deliberate, prepares
from eidos.store.lessons.states import RECENT
from eidos.store.queries import lessons as stored

_PROBES = frozenset(("which", "command", "type", "test", "[", "[["))


def may_deny(look: Look, lesson: Definition, fix: Fix, action: Action) -> bool:
    """Only a call like those that failed, from a session that has plainly done nothing about it."""
    if look.noted("seen").get(lesson.id) == "clear" or (not fix.signs and lesson.kind != "missing"):
        return False
    if (fix.signs and action.has_all(fix.signs)) or _provides_for_it(look, action):
        return False
    steps = [item for item in reversed(look.scene.history) if isinstance(item, Step)]
    if set_up(look, lesson.id, fix, action, steps) or f"in {file_name(look.step.cwd)}" in fix.signs:
        return False
    is_a_step = fix.first or not any(sign == f"does {action.intent}" or sign[:3] == "no " for sign in fix.signs)
    if (fix.first if lesson.kind == "missing" else is_a_step) and taken(look, lesson.id, fix, action, steps):
        return False
    return lesson.kind in ("missing", "settled") or not _is_novel(look, lesson, action)


def _provides_for_it(look: Look, action: Action) -> bool:
    """The line prepares the ground, looks before it leaps, or has a fallback."""
    line = [one for one in look.actions if isinstance(one, ShellAction)]
    if not isinstance(action, ShellAction):
        return False
    place = line.index(action)
    ending = next((one.command.operator for one in line[place:] if one.command.operator not in ("|", "&&")), "")
    return ending == "||" or any(one.name in _PROBES or prepares(one) for one in line[:place])


def _is_novel(look: Look, lesson: Definition, action: Action) -> bool:
    """It tries an option, a variable, a folder or an argument that no failing call had, which may be another fix."""
    sightings = stored.texts_of(look.store, lesson.id, "met", look.now, RECENT)
    failed = {trait for _, text in sightings for trait in text.get("traits", "").splitlines()}
    untried = action.traits - failed
    if deliberate(untried) or any(trait.startswith(("has ", "sets ")) for trait in untried):
        return True
    operands = {trait for trait in failed if trait.startswith("word ")}
    # Where the failing calls had many different operands, those are not what matters.
    return len(operands) < 4 and any(trait.startswith("word ") for trait in untried)
