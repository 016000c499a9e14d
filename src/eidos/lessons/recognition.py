"""Which lessons a failed step met."""

from eidos.core.steps import Session, Step
from eidos.lessons.catalog import read_lesson
from eidos.lessons.cues import scopes_of
from eidos.lessons.lesson import ADVISED, Lesson
from eidos.store.log import Store
from eidos.store.records import FOREVER


def lessons_matching(store: Store, session: Session, step: Step, at: float = FOREVER) -> list[Lesson]:
    """The lessons in force at a time whose fault shows in a finished step."""
    query = "SELECT lesson FROM lesson_marks WHERE mark = 'met' AND scope IN (?, ?) AND at = ? AND session = ?"
    ids = store.db.execute(query, (*scopes_of(session)[:2], step.at, session.id)).fetchall()
    return [one for (id,) in ids if (one := read_lesson(store, id, at)) and one.state in ADVISED]
