"""Reading OpenCode's SQLite database. It is opened read-only, and only its tables of sessions are looked at."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

_MARK = b"SQLite format 3\0"
_TABLES = "SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name IN ('session', 'message', 'part')"


def is_database(path: str) -> bool:
    if not (path.lower().endswith((".db", ".sqlite")) and os.path.isfile(path)):
        return False
    if os.path.basename(path) == "eidos.db":  # Closing our own store's file would drop this process's locks on it.
        return False
    with open(path, "rb") as file:
        return file.read(len(_MARK)) == _MARK


def exported_sessions(path: str, skip: Callable[[str], None]) -> Iterator[dict[str, Any]]:
    """Each session as `opencode export` prints it, oldest first. Another program's database has none."""
    try:
        with closing(sqlite3.connect(f"{Path(path).resolve().as_uri()}?mode=ro", uri=True)) as db:
            db.text_factory = lambda raw: raw.decode("utf-8", "replace")
            if db.execute(_TABLES).fetchone()[0] < 3:
                return
            sessions = db.execute("SELECT id, parent_id, directory FROM session ORDER BY time_created, id").fetchall()
            for id, parent, directory in sessions:
                info = {"id": id, "parentID": parent, "directory": directory}
                yield {"info": info, "messages": _messages(db, id, skip)}
    except sqlite3.Error as error:
        skip(f"the database cannot be read: {error}")


def _messages(db: sqlite3.Connection, session: str, skip: Callable[[str], None]) -> list[dict[str, Any]]:
    def parsed(data: str) -> object:
        try:
            return json.loads(data)
        except (TypeError, ValueError, RecursionError):
            skip("it is not valid JSON")
            return None

    rows = db.execute("SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id", [session])
    messages: dict[str, dict[str, Any]] = {id: {"info": parsed(data), "parts": []} for id, data in rows}
    for message, data in db.execute("SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id", [session]):
        if message in messages:
            messages[message]["parts"].append(parsed(data))
    return list(messages.values())
