"""Learning once more from the sessions that an earlier release replayed, in place of what it concluded."""

from collections.abc import Callable, Collection

from eidos.core.events import key_of
from eidos.core.steps import Session
from eidos.sessions.keys import ending
from eidos.store import retracting, working
from eidos.store.log import Store
from eidos.store.migrations import FORMAT_1_ENDED
from eidos.store.queries.lessons import has_event
from eidos.store.queries.predictions import session_predictions


def start_afresh(store: Store, threads: Collection[Session], outcome: Callable[[str], bool | None]) -> None:
    """Take back the earlier release's conclusions from those of some threads that can give them again."""
    with store.reading():
        if store.local(FORMAT_1_ENDED) is None or retracting.has_been_synced(store):
            return
        mains = (one for one in threads if not one.thread and not is_relearned(store, one))
        old = (one for one in mains if retracting.was_replayed_in_format_1(store, one))
        chosen = {one[:2]: one for one in old if outcome(one.id) is not None or not _was_given_an_outcome(store, one)}
    if chosen:
        retracting.retract(store, [one for one in threads if one[:2] in chosen])
        with store.writing():
            for session in chosen.values():
                working.mark_seen(store, _session_key(session))


def is_relearned(store: Store, session: Session) -> bool:
    """Whether the earlier release's conclusions from a session were taken back."""
    return store.local(FORMAT_1_ENDED) is not None and working.was_seen(store, _session_key(session))


def second_time(key: str) -> str:
    """The key that marks a moment of such a session as seen, since its own was marked before."""
    return key_of(key, "relearned")


def _session_key(session: Session) -> str:
    return second_time(key_of(session.harness, session.id))


def _was_given_an_outcome(store: Store, session: Session) -> bool:
    """Whether an outcomes file scored a session. Its transcript alone would not bring those scores back."""
    causes = [ending(session, 0, succeeded).key for succeeded in (True, False)]
    made = session_predictions(store, session.id)
    return any(has_event(store, key_of(cause, one.key, "outcome")) for cause in causes for one in made)
