"""The lessons that matter now, and where each was last met."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.core.lessons import ADVISED, Lesson
from eidos.store.lessons.catalog import read_lesson, waste
from eidos.store.log import Store, to_json
from eidos.store.projections.lessons import STATED
from eidos.store.queries import lessons as stored
from eidos.store.records import FOREVER

_MOST_STATED = 500
_SIGHTINGS = 3


class Sighting(NamedTuple):
    at: float
    session: str
    call: str
    error: str


class Loss(NamedTuple):
    """`fixable` of the calls met a lesson that has a fix."""

    calls: int
    seconds: float
    fixable: int


def recent_lessons(store: Store, since: float) -> list[Lesson]:
    """Those met or followed after `since`, and those that a person stated or ruled on. The costliest come first."""
    ids = store.db.execute(
        f"""SELECT about FROM events WHERE type IN ('lesson.met', 'lesson.fixed') AND occurred_at > ?1
        UNION SELECT * FROM (SELECT id FROM lessons WHERE {STATED} ORDER BY at DESC LIMIT ?2)
        UNION SELECT * FROM (
            SELECT about FROM events WHERE type = 'entry.lesson' ORDER BY occurred_at DESC LIMIT ?2)""",
        (since, _MOST_STATED),
    ).fetchall()
    lessons = (one for (id,) in ids if (one := read_lesson(store, id, since=since)) and one.state != "candidate")
    return sorted(lessons, key=lambda one: (one.state not in ADVISED, -waste(one), one.title, one.id))


def loss_to(store: Store, lessons: Sequence[Lesson], since: float) -> Loss:
    """A call that met two lessons was lost once."""
    among = "lesson IN (SELECT value FROM json_each(?))"
    calls, seconds, fixable = store.db.execute(
        f"""SELECT count(*), total(seconds), total(fixable) FROM (
            SELECT max(seconds) AS seconds, max({among}) AS fixable FROM lesson_marks
            WHERE {among} AND mark = 'met' AND at > ? GROUP BY session, call)""",
        (to_json([one.id for one in lessons if one.fix]), to_json([one.id for one in lessons]), since),
    ).fetchone()
    return Loss(calls, seconds, int(fixable))


def sightings_of(store: Store, lesson: Lesson) -> list[Sighting]:
    """A session's retries carry no text, so this looks further back than it shows."""
    marks = stored.texts_of(store, lesson.id, "met", FOREVER, 10 * _SIGHTINGS)
    found = [Sighting(mark.at, mark.session, text.get("call", ""), text.get("error", "")) for mark, text in marks]
    return [one for one in found if one.call or one.error][:_SIGHTINGS]
