"""Finding the sessions that the loop has met."""

from typing import NamedTuple

from eidos.store.log import Store

_SESSIONS = "SELECT id, harness, project, started_at, agent, model, exposure FROM sessions"


class StoredSession(NamedTuple):
    id: str
    harness: str
    project: str
    started_at: float
    agent: str
    model: str
    exposure: str


def session_by_id(store: Store, id: str, harness: str | None = None) -> StoredSession | None:
    row = store.db.execute(f"{_SESSIONS} WHERE id = ? AND coalesce(harness = ?, 1)", (id, harness)).fetchone()
    return StoredSession._make(row) if row else None


def newest_sessions(store: Store, limit: int, offset: int = 0) -> list[StoredSession]:
    rows = store.db.execute(f"{_SESSIONS} ORDER BY started_at DESC LIMIT ? OFFSET ?", (limit, offset))
    return list(map(StoredSession._make, rows))


def every_session(store: Store) -> list[StoredSession]:
    """List all sessions, the latest first."""
    return list(map(StoredSession._make, store.db.execute(f"{_SESSIONS} ORDER BY started_at DESC")))


def has_live_sessions(store: Store) -> bool:
    """Whether any session came by hooks. It is cached, since replay asks for each thread and adds none."""
    if "has live sessions" not in store.cache:
        found = store.db.execute("SELECT 1 FROM sessions WHERE exposure != 'replay' LIMIT 1").fetchone()
        store.cache["has live sessions"] = bool(found)
    return bool(store.cache["has live sessions"])
