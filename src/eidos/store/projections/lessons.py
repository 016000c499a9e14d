"""Lessons: every version of each one's definition, the cues that find it, and the marks that sessions left on it.

`lesson.defined` adds a version. Any other `lesson.<mark>` adds a mark: met, fixed, cost, clear, way or relapse.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from eidos.core.events import Event
from eidos.store.log import Store, to_json
from eidos.store.queries.lesson_cues import CUES

FORGOTTEN = "[forgotten]"
MARKS_KEPT = 40
RELATIVES = "lesson relatives"
STATED = "json_extract(data, '$.kind') IN ('added', 'proposed')"  # The lessons that a person wrote or said.
_ERASED_FIELDS = ("title", "error", "call", "fix")
_SHORTEST_ERASED = 8  # A shorter text, such as `ls`, says nothing and stands everywhere.

TABLES = {
    "lessons": (
        """CREATE TABLE lessons (
            id TEXT NOT NULL, at REAL NOT NULL, key TEXT NOT NULL, scope TEXT NOT NULL, family TEXT NOT NULL,
            data TEXT NOT NULL, text TEXT NOT NULL, origin TEXT NOT NULL, PRIMARY KEY (id, at, key))""",
        "CREATE INDEX lessons_by_family ON lessons (scope, family, at)",
        f"CREATE INDEX lessons_stated ON lessons (at) WHERE {STATED}",
    ),
    "lesson_cues": (
        """CREATE TABLE lesson_cues (
            scope TEXT NOT NULL, cue TEXT NOT NULL, lesson TEXT NOT NULL, at REAL NOT NULL,
            PRIMARY KEY (scope, cue, lesson)) WITHOUT ROWID""",
    ),
    "lesson_marks": (
        # These are never compacted, so they are kept small: `key` is only enough of one to break a tie in `at`.
        """CREATE TABLE lesson_marks (
            lesson TEXT NOT NULL, mark TEXT NOT NULL, at REAL NOT NULL, key TEXT NOT NULL, scope TEXT NOT NULL,
            session TEXT NOT NULL, call TEXT NOT NULL, seconds REAL NOT NULL, called INTEGER NOT NULL,
            fix TEXT NOT NULL, text TEXT NOT NULL, origin TEXT NOT NULL, tokens INTEGER NOT NULL,
            thread TEXT NOT NULL)""",
        "CREATE INDEX marks_by_lesson ON lesson_marks (lesson, mark, at)",
        "CREATE INDEX marks_by_scope ON lesson_marks (scope, at) WHERE mark = 'met'",
        "CREATE INDEX marks_by_time ON lesson_marks (at) WHERE mark = 'met'",
    ),
}


class Mark(NamedTuple):
    """What one session left on a lesson. `fix` is the key of the fix that worked there."""

    at: float
    session: str
    fix: str


def apply(store: Store, event: Event) -> None:
    data, text, mark = event.data, store.to_json(event.text or {}), event.type.partition(".")[2]
    if mark == "defined":
        _add_version(store, event, text)
        return
    row = (event.about, mark, event.occurred_at, event.key[:8], event.scope, data["session"], data.get("call", ""))
    store.db.execute(
        "INSERT INTO lesson_marks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            *row,
            data.get("seconds", 0),
            data.get("called", 0),
            data.get("fix", ""),
            text,
            event.origin if "fix" in data else "",  # Only who worded a fix is asked.
            data.get("tokens", 0),
            data.get("thread", ""),
        ),
    )
    newest = store.cache.pop(key := ("marks", event.about, mark), None)
    if newest and newest[0].at < event.occurred_at:
        store.cache[key] = [Mark(event.occurred_at, data["session"], data.get("fix", "")), *newest[: MARKS_KEPT - 1]]


def forget(store: Store, about: str) -> None:
    """The raw steps and notes that the lesson quoted lose those words too."""
    for quote in quotes_of(store, about):
        _blank(store, "steps", "item", quote)
        _blank(store, "notes", "body", quote)
    awaited = [f'$.lessons.{section}."{about}"' for section in ("watched", "open") if about.isalnum()]
    for path in awaited:  # What a session waits for holds words of the fix.
        store.db.execute("UPDATE notes SET body = json_remove(body, ?) WHERE instr(body, ?)", (path, about))
    store.db.execute("DELETE FROM lessons WHERE id = ?", [about])
    store.db.execute("DELETE FROM lesson_cues WHERE lesson = ?", [about])
    store.db.execute("DELETE FROM lesson_marks WHERE lesson = ?", [about])


def quotes_of(store: Store, id: str) -> list[str]:
    """The errors, calls and fixes in a lesson's texts, longest first."""
    query = "SELECT text FROM lessons WHERE id = ?1 UNION SELECT text FROM lesson_marks WHERE lesson = ?1"
    quotes = {quote for (text,) in store.db.execute(query, [id]) for quote in _quotes(json.loads(text))}
    return sorted(quotes, key=lambda quote: (-len(quote), quote))


def without_quotes(value: Any, quotes: Sequence[str]) -> Any:
    """JSON data with each of `quotes` blanked."""
    if isinstance(value, dict):
        return {name: without_quotes(item, quotes) for name, item in value.items()}
    if isinstance(value, list):
        return [without_quotes(item, quotes) for item in value]
    for quote in quotes if isinstance(value, str) else ():
        value = value.replace(quote, FORGOTTEN)
    return value


def _add_version(store: Store, event: Event, text: str) -> None:
    row = (event.about, event.occurred_at, event.key, event.scope, event.data.get("family", ""), to_json(event.data))
    store.db.execute("INSERT INTO lessons VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*row, text, event.origin))
    store.cache.pop(("lesson", event.about), None)
    store.cache.pop((RELATIVES, event.scope, event.data.get("family", "")), None)
    if cue := (event.text or {}).get("found by"):
        store.db.execute(
            "INSERT INTO lesson_cues VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)",
            (event.scope, cue, event.about, event.occurred_at),
        )
        store.cache.pop((CUES, event.scope, cue), None)
        store.cache.get((CUES, event.scope), set()).add(cue)


def _quotes(text: dict[str, Any]) -> Iterator[str]:
    """Each text, and what it holds in backticks, as a step would have it."""
    for field in _ERASED_FIELDS:
        if isinstance(whole := text.get(field), str):
            parts = (part.strip("… ") for part in (whole, *whole.split("`")[1::2], *whole.split(" … ")))
            yield from (part for part in parts if len(part) >= _SHORTEST_ERASED)


def _blank(store: Store, table: str, column: str, quote: str) -> None:
    query = f"SELECT rowid, {column} FROM {table} WHERE instr({column}, ?)"
    for rowid, document in store.db.execute(query, [to_json(quote)[1:-1]]).fetchall():
        blanked = to_json(without_quotes(json.loads(document), [quote]))
        store.db.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (blanked, rowid))
