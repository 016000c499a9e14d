"""Which lessons may still speak before a call in this session. The notes remember those that may not."""

from collections.abc import Sequence
from functools import lru_cache

from eidos.core.confidence import Record
from eidos.core.events import key_of
from eidos.core.lessons import WARNED_AT, Definition, fails_subject
from eidos.sources.lessons.call import Call
from eidos.store.lessons.states import FADES_AFTER
from eidos.store.queries import lessons as stored
from eidos.store.queries.lessons import Version

DOUBTFUL_BELOW = 0.25
RETRIED_IN = 8  # A doubtful trigger is tried in one session of so many, which is how it can earn its way back.
_MOST_NOTED = 60
# What is expected of a trigger before it has a record: an error that names its cause is surer than a likeness.
PRIORS = {"missing": 0.7, "settled": 0.7, "known": 0.45, "unsure": 0.45, "learned": 0.45}


def alert_lessons(call: Call, hits: Sequence[tuple[str, str]]) -> list[Version]:
    """The lessons behind `hits`, which are scopes and cues, that may predict. A cue with none is noted as idle."""
    alert: dict[str, Version] = {}
    idle = {cue for _, cue in hits}
    for scope, cue in hits:
        for id in stored.cued(call.store, scope, cue):
            if id in call.notes.asleep or not (version := stored.version_of(call.store, id, call.now)):
                continue
            if _is_alert(call, version):
                alert[id] = version
                idle.discard(cue)
            else:
                _extend(call.notes.asleep, [id])
    if idle:
        _extend(call.notes.idle, sorted(idle))
    return list(alert.values())


def wake(call: Call, id: str) -> None:
    """Let a lesson predict again, since the session has learned something about it."""
    call.notes.idle.clear()
    if id in call.notes.asleep:
        call.notes.asleep.remove(id)


def fails_record(call: Call, lesson: Definition) -> Record:
    return call.scene.record(fails_subject(lesson.id, lesson.scope), PRIORS[lesson.kind])


def _is_alert(call: Call, version: Version) -> bool:
    lesson = version.definition
    here = call.notes.seen.get(lesson.id)
    if not lesson.trigger or lesson.kind not in PRIORS:
        return bool(lesson.trigger)
    if lesson.kind == "missing" and here:
        return bool(here != "clear")
    if not here and lesson.id in call.notes.alert:
        return True
    confidence = fails_record(call, lesson).confidence
    if here:  # It scores once in a session, so a trigger that warns of nothing need not be listed again.
        return confidence >= WARNED_AT
    doubtful = confidence < WARNED_AT and (confidence < DOUBTFUL_BELOW or _is_stale(call, version))
    if doubtful and not _retries(call.scene.session.id):
        return False
    _extend(call.notes.alert, [lesson.id])
    return True


@lru_cache(maxsize=64)
def _retries(session: str) -> bool:
    return int(key_of(session)[:4], 16) % RETRIED_IN == 0


def _is_stale(call: Call, version: Version) -> bool:
    """Whether a guessed trigger has gone many sessions without a sighting."""
    lesson = version.definition
    if lesson.kind == "missing":
        return False
    last = max((mark.at for mark in stored.marks_of(call.store, lesson.id, "met", call.now, 1)), default=version.at)
    return stored.sessions_in(call.store, lesson.scope, last, call.now, FADES_AFTER) == FADES_AFTER


def _extend(section: list[str], names: Sequence[str]) -> None:
    section[:] = [*section, *names][-_MOST_NOTED:]
