"""What `eidos compare` counts, by session."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from eidos.store.log import Store


class Stint(NamedTuple):
    """One model's unbroken work in a thread, from `start` on. `acts` of its `calls` were commands and edits."""

    model: str
    start: float
    calls: int
    acts: int
    tokens: int


class Occurrence(NamedTuple):
    """Something that a thread did at a time, and the tokens that it cost."""

    session: str
    thread: str
    at: float
    tokens: int = 0


def stints_by_session(store: Store) -> dict[str, dict[str, list[Stint]]]:
    """Each session's threads, and each thread's stints in order."""
    found: dict[str, dict[str, list[Stint]]] = {}
    for session, thread, stints in store.db.execute("SELECT session, thread, stints FROM stints"):
        found.setdefault(session, {})[thread] = [Stint(*one) for one in json.loads(stints)]
    return found


def claiming_stops(store: Store) -> Iterator[Occurrence]:
    """The answers in which the agent made a claim."""
    query = """SELECT DISTINCT session, coalesce(thread, ''), created_at FROM predictions
        WHERE +source = 'agent' AND moment = 'stop' AND +session IS NOT NULL"""
    return (Occurrence(*row) for row in store.db.execute(query))


def repeated_failures(store: Store) -> Iterator[Occurrence]:
    """The calls that met a lesson which an earlier session had met, with the tokens up to the recovery."""
    rows = store.db.execute(
        """WITH earliest AS (SELECT lesson, session, min(at) FROM lesson_marks WHERE mark = 'met' GROUP BY lesson)
        SELECT marks.session, max(thread), min(at), sum(tokens) FROM lesson_marks AS marks JOIN earliest USING (lesson)
        WHERE mark IN ('met', 'cost') AND marks.session != earliest.session
        GROUP BY marks.session, call HAVING max(mark = 'met')"""
    )
    return (Occurrence(*row) for row in rows)


def adherence_by_session(store: Store) -> Iterator[tuple[str, str, int, int]]:
    """Each session and instruction that applied in it, with how often it was followed, and how often it applied."""
    return store.db.execute(
        """SELECT session, substr(instruction, 1, instr(instruction || ':', ':') - 1) AS id, sum(followed), sum(applied)
        FROM adherence GROUP BY session, id HAVING sum(applied)"""
    )
