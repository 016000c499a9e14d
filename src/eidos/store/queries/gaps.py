"""The places where a live session's record lacks steps."""

from typing import Literal

from eidos.store.log import Store

GapCause = Literal["dropped", "expired", "repaired"]
ANY_THREAD = "*"


def note_gap(store: Store, thread: str, at: float, cause: GapCause) -> None:
    """Say that a thread lacks a step at this time. With `ANY_THREAD`, every session under way then may."""
    store.db.execute(
        "INSERT INTO gaps VALUES (?, ?, ?) ON CONFLICT (thread, cause) DO UPDATE SET at = max(at, excluded.at)",
        (thread, cause, at),
    )


def last_gap(store: Store, thread: str, session: str, now: float) -> float | None:
    """The time of the latest step that a thread's record lacks."""
    (at,) = store.db.execute(
        """SELECT max(at) FROM gaps WHERE at <= ?
        AND (thread = ? OR thread = ? AND at >= (SELECT min(started_at) FROM sessions WHERE id = ?))""",
        (now, thread, ANY_THREAD, session),
    ).fetchone()
    return None if at is None else float(at)


def dropped_since(store: Store, since: float) -> tuple[int, float | None]:
    """How many threads lost a step that no hook could store, and when that last happened."""
    query = "SELECT count(*), max(at) FROM gaps WHERE cause = 'dropped' AND at >= ?"
    count, at = store.db.execute(query, [since]).fetchone()
    return count, at
