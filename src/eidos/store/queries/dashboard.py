"""What the dashboard alone reads. Each query is bounded, so none costs more as the log grows."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from eidos.store.log import Store, to_json
from eidos.store.projections.lessons import STATED


class Score(NamedTuple):
    at: float
    accuracy: float
    confidence: float
    base_rate: float | None
    name: str
    agent: str | None
    model: str | None


class Loss(NamedTuple):
    """The calls and time lost to lessons. `fixable` of the calls met a lesson that has a fix."""

    calls: int
    seconds: float
    fixable: int


class LessonMet(NamedTuple):
    """A call that met a lesson. It was `called` if it had been predicted to fail."""

    at: float
    lesson: str
    text: dict[str, Any]
    called: bool


def scoring_sources(store: Store) -> list[str]:
    """The sources that have a score, the one that scored last first."""
    query = "SELECT max(observed_at) FROM predictions WHERE counted AND source = ?"
    sources = _distinct(store, "predictions", "source", "counted")
    return sorted(sources, key=lambda source: -store.db.execute(query, [source]).fetchone()[0])


def latest_scores(store: Store, source: str, limit: int) -> list[Score]:
    """A source's latest scores, oldest first."""
    rows = store.db.execute(
        """SELECT observed_at, accuracy, confidence, base_rate, name, agent, model FROM predictions
        WHERE counted AND source = ? ORDER BY observed_at DESC, id DESC LIMIT ?""",
        (source, limit),
    )
    return list(map(Score._make, rows))[::-1]


def recent_lesson_ids(store: Store, since: float, most_stated: int) -> list[str]:
    """Lessons that were met or followed after `since`, and the latest that a person stated or ruled on."""
    rows = store.db.execute(
        f"""SELECT lesson FROM lesson_marks WHERE mark = 'met' AND at > ?1
        UNION SELECT about FROM events WHERE type = 'lesson.fixed' AND occurred_at > ?1
        UNION SELECT * FROM (SELECT id FROM lessons WHERE {STATED} ORDER BY at DESC LIMIT ?2)
        UNION SELECT * FROM (
            SELECT about FROM events WHERE type = 'entry.lesson' ORDER BY occurred_at DESC LIMIT ?2)""",
        (since, most_stated),
    )
    return [id for (id,) in rows]


def loss_since(store: Store, lessons: Sequence[str], with_a_fix: Sequence[str], since: float) -> Loss:
    """What some lessons cost after `since`. A call that met two of them was lost once."""
    among = "lesson IN (SELECT value FROM json_each(?))"
    calls, seconds, fixable = store.db.execute(
        f"""SELECT total(mark = 'met'), total(seconds), total(fixable AND mark = 'met') FROM (
            SELECT mark, max(seconds) AS seconds, max({among}) AS fixable FROM lesson_marks
            WHERE {among} AND mark IN ('met', 'cost') AND at > ? GROUP BY session, call, mark)""",
        (to_json(with_a_fix), to_json(lessons), since),
    ).fetchone()
    return Loss(int(calls), seconds, int(fixable))


def lessons_met_in(store: Store, session: str, span: tuple[float, float], limit: int) -> list[LessonMet]:
    rows = store.db.execute(
        """SELECT at, lesson, text, called FROM lesson_marks
        WHERE mark = 'met' AND at BETWEEN ? AND ? AND session = ? ORDER BY at LIMIT ?""",
        (*span, session, limit),
    )
    return [LessonMet(at, lesson, json.loads(text), bool(called)) for at, lesson, text, called in rows]


def memory_scopes(store: Store) -> list[str]:
    """The scopes that hold memories, the one that was written to last first."""
    query = "SELECT max(written_at) FROM memories WHERE scope = ?"
    scopes = _distinct(store, "memories", "scope")
    return sorted(scopes, key=lambda scope: -store.db.execute(query, [scope]).fetchone()[0])


def latest_memory_ids(store: Store, scope: str, limit: int) -> list[str]:
    query = "SELECT id FROM memories WHERE scope = ? ORDER BY written_at DESC LIMIT ?"
    return [id for (id,) in store.db.execute(query, (scope, limit))]


def times_helped(store: Store, memory: str, most: int) -> int:
    """In how many recalls a memory was rated as helpful, counted up to `most`."""
    query = "SELECT count(*) FROM (SELECT 1 FROM memory_feedback WHERE memory = ? AND rating > 0 LIMIT ?)"
    return int(store.db.execute(query, (memory, most)).fetchone()[0])


def _distinct(store: Store, table: str, column: str, where: str = "1") -> Iterator[str]:
    """An indexed column's values, by one seek for each: SQLite's own DISTINCT would read every row."""
    query, value = f"SELECT {column} FROM {table} WHERE {where} AND {column} > ? ORDER BY {column} LIMIT 1", ""
    while row := store.db.execute(query, [value]).fetchone():
        yield (value := row[0])
