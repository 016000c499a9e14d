"""Reading recalls, their ratings, and the ranking profiles that were learned from them."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from eidos.core.predictions import Prediction
from eidos.store.log import Store, to_json
from eidos.store.records import find_predictions

PROFILE = "memory_profile"  # the kind of entry


class Rating(NamedTuple):
    """One memory's rating in one recall. `details` are the recall's, as JSON."""

    recall: str
    details: str
    memory: str
    rating: int
    at: float


def find_recall(store: Store, scope: str, id: str) -> Prediction | None:
    return next(iter(find_predictions(store, "id = ? AND scope = ? AND moment = 'recall'", id, scope)), None)


def ratings_in(store: Store, recall: str) -> dict[str, int]:
    """A recall's ratings, by memory."""
    return dict(store.db.execute("SELECT memory, rating FROM memory_feedback WHERE recall = ?", [recall]))


def ratings_since(store: Store, scope: str, domain: str, since: float) -> list[Rating]:
    """Every rating of each recall that was rated after a time, grouped by recall. An empty domain means all."""
    rows = store.db.execute(
        """SELECT recall, details, memory, rating, at
        FROM memory_feedback CROSS JOIN predictions ON id = recall
        WHERE recall IN (SELECT recall FROM memory_feedback WHERE scope = ?1 AND at > ?2 AND ?3 IN ('', domain))
        ORDER BY recall""",
        (scope, since, domain),
    )
    return list(map(Rating._make, rows))


def rating_counts(store: Store, scope: str, domain: str, since: float) -> tuple[int, int]:
    """How many ratings there are in all, and how many after a time."""
    query = """SELECT total(n), total(n * (at > ?1)) FROM (
        SELECT 1 AS n, at FROM memory_feedback WHERE scope = ?2 AND ?3 IN ('', domain)
        UNION ALL SELECT length(opened), at FROM file_ratings WHERE ?2 = 'agent:default' AND ?3 = '')"""
    every, new = store.db.execute(query, (since, scope, domain)).fetchone()
    return int(every), int(new)


def last_feedback(store: Store, scope: str) -> float:
    """When the latest rating was given, or 0. Those of files count for the default agent."""
    query = """SELECT max((SELECT ifnull(max(at), 0) FROM memory_feedback WHERE scope = ?1),
        (SELECT ifnull(max(at), 0) FROM file_ratings WHERE ?1 = 'agent:default'))"""
    return float(store.db.execute(query, [scope]).fetchone()[0])


def last_activity(store: Store, scope: str) -> float:
    """When a scope last wrote a memory or had a rating, or 0."""
    query = "SELECT ifnull(max(written_at), 0) FROM memories WHERE scope = ? AND written_at <= ?"
    return max(float(store.db.execute(query, (scope, store.clock())).fetchone()[0]), last_feedback(store, scope))


def rated_domains(store: Store, scope: str) -> list[str]:
    query = "SELECT DISTINCT domain FROM memory_feedback WHERE scope = ? AND domain != '' ORDER BY domain"
    return [domain for (domain,) in store.db.execute(query, [scope])]


def helpful_since(store: Store, scope: str, since: float) -> set[str]:
    """The memories that were rated positive after a time."""
    query = "SELECT memory FROM memory_feedback WHERE scope = ? AND at > ? AND rating > 0"
    return {id for (id,) in store.db.execute(query, (scope, since))}


def times_helped(store: Store, memory: str, most: int) -> int:
    """In how many recalls a memory was rated positive, counted up to `most`."""
    query = "SELECT count(*) FROM (SELECT 1 FROM memory_feedback WHERE memory = ? AND rating > 0 LIMIT ?)"
    return int(store.db.execute(query, (memory, most)).fetchone()[0])


def recalls_asking(store: Store, hashed_term: str, limit: int) -> list[tuple[str, int]]:
    """The latest rated recalls whose query had a term, each with its query's number of terms."""
    query = "SELECT recall, terms FROM memory_queries WHERE term = ? ORDER BY recall DESC LIMIT ?"
    return store.db.execute(query, (hashed_term, limit)).fetchall()


def verdicts_in(store: Store, scope: str, recalls: Iterable[str]) -> list[tuple[str, str, int]]:
    """Recall, memory and rating for each rating that is not neutral. One holds for the memory's duplicates too."""
    return store.db.execute(
        """SELECT recall, ifnull(twin.id, memory), rating FROM memory_feedback AS feedback
        LEFT JOIN memories AS rated ON rated.id = memory
        LEFT JOIN memories AS twin ON twin.fingerprint = rated.fingerprint AND twin.state != 'merged'
        WHERE recall IN (SELECT value FROM json_each(?)) AND +feedback.scope = ? AND rating != 0""",
        (to_json(list(recalls)), scope),
    ).fetchall()


def profile_versions(store: Store, id: str, since: float) -> list[tuple[dict[str, Any], float]]:
    """Each version of a profile after a time, with its own time, oldest first."""
    rows = store.db.execute(
        """SELECT data, occurred_at FROM events WHERE type = ? AND about = ? AND occurred_at > ?
        ORDER BY occurred_at, key""",
        (f"entry.{PROFILE}", id, since),
    )
    return [(json.loads(data)["value"], at) for data, at in rows]
