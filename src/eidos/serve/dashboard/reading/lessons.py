"""The lessons that matter now, and where each was last met."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.core.lessons import Lesson
from eidos.store.lessons.catalog import rank, read_lesson
from eidos.store.log import Store
from eidos.store.queries import lessons as stored
from eidos.store.queries.dashboard import Loss, loss_since, recent_lesson_ids
from eidos.store.records import FOREVER

_MOST_STATED = 500
_SIGHTINGS = 3


class Sighting(NamedTuple):
    at: float
    session: str
    call: str
    error: str


def recent_lessons(store: Store, since: float) -> list[Lesson]:
    """Those met or followed after `since`, and those that a person stated or ruled on. The costliest come first."""
    ids = recent_lesson_ids(store, since, _MOST_STATED)
    lessons = (one for id in ids if (one := read_lesson(store, id, since=since)) and one.state != "candidate")
    return sorted(lessons, key=rank)


def loss_to(store: Store, lessons: Sequence[Lesson], since: float) -> Loss:
    return loss_since(store, [one.id for one in lessons], [one.id for one in lessons if one.fix], since)


def sightings_of(store: Store, lesson: Lesson) -> list[Sighting]:
    """A session's retries carry no text, so this looks further back than it shows."""
    marks = stored.texts_of(store, lesson.id, "met", FOREVER, 10 * _SIGHTINGS)
    found = [Sighting(mark.at, mark.session, text.get("call", ""), text.get("error", "")) for mark, text in marks]
    return [one for one in found if one.call or one.error][:_SIGHTINGS]
