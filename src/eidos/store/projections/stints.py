"""Which model worked when in each thread of a session, and how much.

An event holds all of a thread's stints so far, so the fullest prevails. That is why a session counts once, whether it
came live, by replay, or both.
"""

from collections.abc import Sequence
from typing import Any

from eidos.core.events import Event, key_of
from eidos.core.steps import Session
from eidos.store.log import Store, to_json

TABLES = {
    "stints": (
        """CREATE TABLE stints (
            session TEXT NOT NULL, thread TEXT NOT NULL, calls INTEGER NOT NULL, tokens INTEGER NOT NULL,
            stints TEXT NOT NULL, PRIMARY KEY (session, thread)) WITHOUT ROWID""",
    )
}


def stints_event(session: Session, stints: Sequence[Sequence[Any]], at: float) -> Event:
    """The event that records which models worked in a thread.

    A stint is a model, when it took over, its calls, the commands and edits among those, and its output tokens.
    """
    data = {"session": session.id, "thread": session.thread, "stints": [list(one) for one in stints]}
    return Event(key_of(session.harness, to_json(data), "stints"), "stints", at, session.project, data)


def apply(store: Store, event: Event) -> None:
    data, stints = event.data, event.data["stints"]
    store.db.execute(
        """INSERT INTO stints VALUES (?, ?, ?, ?, ?) ON CONFLICT (session, thread)
        DO UPDATE SET (calls, tokens, stints) = (excluded.calls, excluded.tokens, excluded.stints)
        WHERE (excluded.calls, excluded.tokens, excluded.stints) > (calls, tokens, stints)""",
        (data["session"], data["thread"], *(sum(one[place] for one in stints) for place in (2, 4)), to_json(stints)),
    )


def forget(store: Store, about: str) -> None:
    """Do nothing: a stint holds no text, and is about nothing that can be forgotten."""
