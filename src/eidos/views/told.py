"""Everything that Eidos said in live sessions."""

from collections.abc import Iterator
from typing import NamedTuple

from eidos.store.log import Store
from eidos.store.queries.events import latest_advice
from eidos.store.records import FOREVER

ACTIONS = {
    "tell": "told the agent",
    "deny": "denied a call",
    "rewrite": "rewrote a command",
    "revise": "sent the agent back",
    "notify": "told you",
}


class Told(NamedTuple):
    """One thing that Eidos said in a session.

    `text` is None where it was forgotten, or stayed on a teammate's machine.
    """

    at: float
    harness: str
    session: str
    project: str
    moment: str
    call: str
    action: str
    text: str | None


def find_told(
    store: Store, session: str | None = None, limit: int = -1, between: tuple[float, float] = (-1, FOREVER)
) -> Iterator[Told]:
    """Stream the latest `limit`, oldest first. The start of a session's id is enough to name it."""
    with store.reading():
        for event in latest_advice(store, session, between, limit):
            yield Told(
                at=event.occurred_at,
                project=event.scope,
                text=(event.text or {}).get("text"),
                **{name: event.data[name] for name in ("harness", "session", "moment", "call", "action")},
            )
