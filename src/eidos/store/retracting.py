"""Taking back what a release of format 1 concluded from replayed sessions, so that they can be learned from afresh.

This is the one place where events leave the log. Only conclusions do, which their transcripts will give again.
"""

from collections.abc import Collection, Iterator

from eidos.core.events import Event
from eidos.core.steps import Session
from eidos.store import packs, rebuilding
from eidos.store.log import UNFINISHED, Store, short_key
from eidos.store.migrations import FORMAT_1_ENDED
from eidos.store.projections.sessions import session_event
from eidos.store.queries.events import event_by_key, last_seq
from eidos.store.queries.lessons import choices_on
from eidos.store.queries.predictions import session_predictions
from eidos.store.working import thread_key

_FAMILIES = ["prediction", "outcome", "lesson"]
_SAME_MOMENT = 5.0  # An observation is recorded as it is made. A correction in a transcript is recorded long after.


def has_been_synced(store: Store) -> bool:
    """Whether the log is shared with a team, whose copies of its events cannot be taken back."""
    return bool(store.db.execute("SELECT 1 FROM local WHERE name LIKE 'sync.cursor %'").fetchone())


def was_replayed_in_format_1(store: Store, session: Session) -> bool:
    """Whether this store replayed a session before it was upgraded, and no hook has had a part in it."""
    found = event_by_key(store, session_event(session, "replay", 0).key)
    if not found or found[1].data["exposure"] != "replay" or found[1].origin != store.origin:
        return False
    is_old = found[1].recorded_at <= store.local(FORMAT_1_ENDED, -1)
    return is_old and all(one.exposure == "replay" for one in session_predictions(store, session.id))


def retract(store: Store, threads: Collection[Session]) -> None:
    """Remove some sessions' predictions, outcomes and marks, and the lessons that rested on them alone.

    What the user observed or made a choice on stays. If this is interrupted, calling it again finishes it.
    """
    with store.reading():
        places = _conclusions(store, {thread.id for thread in threads})
    for block in sorted({seq // packs.BLOCK for seq in places}, reverse=True):  # No outcome outlasts its prediction.
        with store.writing():
            _remove(store, block, places)
    with store.writing():
        store.db.executemany("DELETE FROM notes WHERE thread = ?", zip(map(thread_key, threads)))
        rebuilding.start(store, ("predictions", "lessons"))
        store.set_local(UNFINISHED, True)
    store.finish_upkeep()


def _conclusions(store: Store, sessions: set[str]) -> set[int]:
    """The places in the log of the events to remove."""
    predictions: dict[str, list[int]] = {}  # each with its outcomes
    definitions: dict[str, list[int]] = {}
    marks: list[int] = []
    kept: set[str] = set()
    for seq, event in _events(store):
        if event.type == "prediction":
            if event.data.get("session") in sessions:
                predictions[event.key] = [seq]
        elif event.type == "outcome":
            predictions.get(event.data["prediction"], []).append(seq)
            if event.data["observer"] != "evidence" and event.recorded_at - event.occurred_at < _SAME_MOMENT:
                kept.add(event.data["prediction"])
        elif event.type == "lesson.defined":
            definitions.setdefault(event.about, []).append(seq)
            if event.data["kind"] in ("added", "proposed") or event.origin != store.origin:
                kept.add(event.about)
        elif event.data.get("session") in sessions:
            marks.append(seq)
        else:
            kept.add(event.about)
    kept.update(id for id in definitions if choices_on(store, id).at)
    return {*marks, *(seq for name, group in (predictions | definitions).items() if name not in kept for seq in group)}


def _events(store: Store) -> Iterator[tuple[int, Event]]:
    for block in range(last_seq(store) // packs.BLOCK + 1):
        yield from packs.read_block(store, block, _FAMILIES)


def _remove(store: Store, block: int, places: set[int]) -> None:
    here = places.intersection(range(block * packs.BLOCK, (block + 1) * packs.BLOCK))
    store.db.executemany("DELETE FROM events WHERE seq = ?", zip(here))
    store.db.executemany("DELETE FROM texts WHERE seq = ?", zip(here))
    packed = packs.read_pack(store, block)
    if keys := [short_key(packed.pop(seq).key) for seq in here & packed.keys()]:
        store.db.executemany("DELETE FROM packed_keys WHERE key = ?", zip(keys))
        store.db.execute("DELETE FROM packs WHERE block = ?", [block])
        if packed:
            packs.write_pack(store, block, packed)
    store.cache.clear()
