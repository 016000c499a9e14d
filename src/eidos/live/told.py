"""Everything that Eidos said in live sessions."""

from typing import NamedTuple

from eidos.store.log import Store


class Told(NamedTuple):
    """`text` is None where it was forgotten, or stayed on a teammate's machine."""

    at: float
    harness: str
    session: str
    project: str
    moment: str
    call: str
    action: str
    text: str | None


def find_told(store: Store, session: str | None = None, limit: int = -1) -> list[Told]:
    """The latest `limit`, oldest first. The start of a session's id is enough to name it."""
    where = "type = 'advice' AND coalesce(instr(json_extract(data, '$.session'), ?) = 1, 1)"
    with store.reading():
        events = [event for _, event in store.events(where, session, order="occurred_at DESC, seq DESC", limit=limit)]
    return [
        Told(
            at=event.occurred_at,
            project=event.scope,
            text=(event.text or {}).get("text"),
            **{name: event.data[name] for name in ("harness", "session", "moment", "call", "action")},
        )
        for event in reversed(events)
    ]
