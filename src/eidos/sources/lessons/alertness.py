"""Which lessons may still speak before a call in this session. The notes remember those that may not."""

from collections.abc import Sequence
from functools import lru_cache

from eidos.core.confidence import Record
from eidos.core.events import key_of
from eidos.core.lessons import WARNED_AT, Definition, fails_subject
from eidos.sources.lessons.look import Look
from eidos.store.lessons.states import FADES_AFTER
from eidos.store.queries import lessons as stored
from eidos.store.queries.lessons import Version

DOUBTFUL_BELOW = 0.25
RETRIED_IN = 8  # A doubtful trigger is tried in one session of so many, which is how it can earn its way back.
_MOST_NOTED = 60
# What is expected of a trigger before it has a record: an error that names its cause is surer than a likeness.
PRIORS = {"missing": 0.7, "settled": 0.7, "known": 0.45, "learned": 0.45}


def alert_lessons(look: Look, hits: Sequence[tuple[str, str]]) -> list[Version]:
    """`hits` are scopes and cues. A cue with no alert lesson is noted as idle, and no longer leads here."""
    alert: dict[str, Version] = {}
    idle = {cue for _, cue in hits}
    for scope, cue in hits:
        for id in stored.cued(look.store, scope, cue):
            if id in look.notes.get("asleep", ()) or not (version := stored.version_of(look.store, id, look.now)):
                continue
            if _is_alert(look, version):
                alert[id] = version
                idle.discard(cue)
            else:
                _extend(look, "asleep", [id])
    if idle:
        _extend(look, "idle", sorted(idle))
    return list(alert.values())


def wake(look: Look, id: str) -> None:
    """The session has learned something about a lesson."""
    look.notes.pop("idle", None)
    if id in look.notes.get("asleep", ()):
        look.notes["asleep"].remove(id)


def fails_record(look: Look, lesson: Definition) -> Record:
    return look.scene.record(fails_subject(lesson.id, lesson.scope), PRIORS[lesson.kind])


def _is_alert(look: Look, version: Version) -> bool:
    lesson = version.definition
    here = look.noted("seen").get(lesson.id)
    if not lesson.trigger or lesson.kind not in PRIORS:
        return bool(lesson.trigger)
    if lesson.kind == "missing" and here:
        return bool(here != "clear")
    if not here and lesson.id in look.notes.get("alert", ()):
        return True
    confidence = fails_record(look, lesson).confidence
    if here:  # It scores once in a session, so a trigger that warns of nothing need not be listed again.
        return confidence >= WARNED_AT
    doubtful = confidence < WARNED_AT and (confidence < DOUBTFUL_BELOW or _is_stale(look, version))
    if doubtful and not _retries(look.scene.session.id):
        return False
    _extend(look, "alert", [lesson.id])
    return True


@lru_cache(maxsize=64)
def _retries(session: str) -> bool:
    return int(key_of(session)[:4], 16) % RETRIED_IN == 0


def _is_stale(look: Look, version: Version) -> bool:
    """A guess at a trigger that many sessions have not borne out."""
    lesson = version.definition
    if lesson.kind == "missing":
        return False
    last = max((mark.at for mark in stored.marks_of(look.store, lesson.id, "met", look.now, 1)), default=version.at)
    return stored.sessions_in(look.store, lesson.scope, last, look.now, FADES_AFTER) == FADES_AFTER


def _extend(look: Look, section: str, names: Sequence[str]) -> None:
    look.notes[section] = [*look.notes.get(section, ()), *names][-_MOST_NOTED:]
