"""Which lessons a failed step met."""

from collections.abc import Sequence

from eidos.core.steps import Session, Step
from eidos.sources.lessons.catalog import read_lesson
from eidos.sources.lessons.lesson import ADVISED, Lesson
from eidos.sources.lessons.look import recognised
from eidos.sources.lessons.past import Past
from eidos.sources.lessons.shell_actions import actions_of
from eidos.store.log import Store


def lessons_matching(store: Store, session: Session, step: Step, steps: Sequence[Step], at: float) -> list[Lesson]:
    """The lessons in force at a time whose fault shows in a finished step. The store need not have seen the step."""
    earlier = steps[: steps.index(step)][::-1] if step in steps else []
    faults = recognised(store, step, session, actions_of(step, Past(lambda: earlier, step)), at)
    ids = (fault.lesson.id for fault in faults)
    return [one for id in ids if (one := read_lesson(store, id, at)) and one.state in ADVISED]
