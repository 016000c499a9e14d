"""The sessions that the loop has met, and whether each could get learned advice."""

from eidos.core.events import Event, key_of
from eidos.core.predictions import Exposure
from eidos.core.steps import Session
from eidos.store.log import Store

TABLES = {
    "sessions": (
        """CREATE TABLE sessions (
            id TEXT NOT NULL, harness TEXT NOT NULL, project TEXT NOT NULL, started_at REAL NOT NULL,
            agent TEXT NOT NULL, model TEXT NOT NULL, exposure TEXT NOT NULL,
            PRIMARY KEY (id, harness)) WITHOUT ROWID""",
        "CREATE INDEX sessions_by_project ON sessions (project, started_at)",
        "CREATE INDEX sessions_by_start ON sessions (started_at)",
    )
}


def session_event(session: Session, exposure: Exposure, at: float) -> Event:
    data = {"id": session.id, "harness": session.harness, "agent": session.agent, "model": session.model}
    return Event(
        key_of(session.harness, session.id, "session"), "session", at, session.project, {**data, "exposure": exposure}
    )


def apply(store: Store, event: Event) -> None:
    data = event.data
    row = (data["id"], data["harness"], event.scope, event.occurred_at, data["agent"], data["model"], data["exposure"])
    store.db.execute("INSERT OR IGNORE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    if data["exposure"] != "replay":
        store.cache.pop("has live sessions", None)


def forget(store: Store, about: str) -> None:
    """Do nothing: a session's row holds no text, and is about nothing that can be forgotten."""
