"""How each session kept each instruction.

An event holds a session's counts so far, so the one with the highest count prevails. That is why a session that is
scored twice, live and by replay, counts once.
"""

from collections.abc import Mapping, Sequence

from eidos.core.events import Event, key_of
from eidos.core.steps import Session
from eidos.store.log import Store

TABLES = {
    "adherence": (
        """CREATE TABLE adherence (
            project TEXT NOT NULL, instruction TEXT NOT NULL, session TEXT NOT NULL, applied INTEGER NOT NULL,
            followed INTEGER NOT NULL, tried INTEGER NOT NULL, failed INTEGER NOT NULL, at REAL NOT NULL,
            breach TEXT NOT NULL, error TEXT NOT NULL, about TEXT NOT NULL,
            PRIMARY KEY (project, instruction, session)) WITHOUT ROWID""",
    )
}


def adherence_event(
    session: Session, counts: Mapping[str, Sequence[int]], examples: Mapping[str, Sequence[str]], at: float
) -> Event:
    """The event that records how a session followed its instructions.

    By instruction, `counts` are applied, followed, tried and failed, and `examples` are a breach and an error.
    """
    key = key_of(session.harness, session.id, sorted((id, list(one)) for id, one in counts.items()), "adherence")
    return Event(key, "adherence", at, session.project, {"session": session.id, "counts": counts}, examples, key)


def apply(store: Store, event: Event) -> None:
    for id, counts in event.data["counts"].items():
        examples = (event.text or {}).get(id, ("", ""))
        store.db.execute(
            """INSERT INTO adherence VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (project, instruction, session)
            DO UPDATE SET (applied, followed, tried, failed, at, breach, error, about) = (excluded.applied,
            excluded.followed, excluded.tried, excluded.failed, excluded.at, excluded.breach, excluded.error,
            excluded.about) WHERE (excluded.applied + excluded.tried, excluded.followed, excluded.about)
            > (applied + tried, followed, about)""",
            (event.scope, id, event.data["session"], *counts, event.occurred_at, *examples, event.about),
        )


def forget(store: Store, about: str) -> None:
    store.db.execute("DELETE FROM adherence WHERE about = ?", [about])
