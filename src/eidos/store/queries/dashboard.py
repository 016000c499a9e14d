"""What the dashboard alone reads."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from eidos.store.log import Store


class Score(NamedTuple):
    at: float
    accuracy: float
    confidence: float


class LessonMet(NamedTuple):
    """A call that met a lesson."""

    at: float
    lesson: str
    text: dict[str, Any]


def latest_scores(store: Store, source: str, risks: bool, limit: int) -> list[Score]:
    """A source's latest scores, oldest first: those on rare risks, or the others."""
    rows = store.db.execute(
        """SELECT observed_at, accuracy, confidence FROM predictions
        WHERE counted AND source = ? AND (base_rate IS NOT NULL) = ? ORDER BY observed_at DESC, id DESC LIMIT ?""",
        (source, risks, limit),
    )
    return list(map(Score._make, rows))[::-1]


def lessons_met_in(store: Store, session: str) -> list[LessonMet]:
    query = "SELECT at, lesson, text FROM lesson_marks WHERE mark = 'met' AND session = ? ORDER BY at"
    return [LessonMet(at, lesson, json.loads(text)) for at, lesson, text in store.db.execute(query, [session])]


def sessions_meeting(store: Store, lesson: str) -> set[str]:
    query = "SELECT session FROM lesson_marks WHERE lesson = ? AND mark = 'met'"
    return {session for (session,) in store.db.execute(query, [lesson])}


def memory_scopes(store: Store) -> list[str]:
    """The scopes that hold memories, the one that was written to last first."""
    query = "SELECT max(written_at) FROM memories WHERE scope = ?"
    scopes = _distinct(store, "memories", "scope")
    return sorted(scopes, key=lambda scope: -store.db.execute(query, [scope]).fetchone()[0])


def times_helped(store: Store) -> dict[str, int]:
    """In how many recalls each memory was rated as helpful."""
    return dict(store.db.execute("SELECT memory, count(*) FROM memory_feedback WHERE rating > 0 GROUP BY memory"))


def _distinct(store: Store, table: str, column: str) -> Iterator[str]:
    """An indexed column's values, by one seek for each: SQLite's own DISTINCT would read every row."""
    query, value = f"SELECT {column} FROM {table} WHERE {column} > ? ORDER BY {column} LIMIT 1", ""
    while row := store.db.execute(query, [value]).fetchone():
        yield (value := row[0])
