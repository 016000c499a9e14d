"""Each project's episodes by time, and how each unseen recall of files turned out."""

from eidos.core.events import Event
from eidos.store.log import Store, to_json

TABLES = {
    "episodes": (
        """CREATE TABLE episodes (
            scope TEXT NOT NULL, at REAL NOT NULL, key TEXT NOT NULL, about TEXT NOT NULL,
            opening INTEGER NOT NULL, text TEXT NOT NULL)""",
        "CREATE INDEX episodes_by_time ON episodes (scope, at)",
        "CREATE INDEX episodes_by_about ON episodes (about)",
    ),
    "file_ratings": (
        """CREATE TABLE file_ratings (
            at REAL NOT NULL, key TEXT NOT NULL, scope TEXT NOT NULL, hit INTEGER NOT NULL, usual INTEGER NOT NULL,
            about TEXT NOT NULL, opened TEXT NOT NULL, signals BLOB NOT NULL)""",
        "CREATE INDEX file_ratings_by_time ON file_ratings (at)",
        "CREATE INDEX file_ratings_by_project ON file_ratings (scope, at, hit, usual)",
    ),
}


def apply(store: Store, event: Event) -> None:
    data = event.data
    if event.type == "episode.rated":
        row = event.occurred_at, event.key, event.scope, data["hit"], data["usual"], event.about, data["opened"]
        store.db.execute(
            "INSERT INTO file_ratings VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*row, bytes.fromhex(data["signals"]))
        )
    elif event.type == "episode" and event.text:
        episode = event.scope, event.occurred_at, event.key, event.about, data["opening"], to_json(event.text)
        store.db.execute("INSERT INTO episodes VALUES (?, ?, ?, ?, ?, ?)", episode)


def forget(store: Store, about: str) -> None:
    store.db.execute("DELETE FROM episodes WHERE about = ?", [about])
    store.db.execute("DELETE FROM file_ratings WHERE about = ?", [about])
