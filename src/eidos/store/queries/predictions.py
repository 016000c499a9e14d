"""Finding predictions, and summing their scores."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from eidos.core.predictions import Prediction, Subject
from eidos.store.log import Store, to_json
from eidos.store.records import find_predictions, prediction_in, stream_predictions


class Totals(NamedTuple):
    """How often a subject was scored, and the sum of its scores."""

    subject: Subject
    scored: int
    right: float


def prediction_by_key(store: Store, key: str) -> Prediction | None:
    return next(iter(find_predictions(store, "key = ?", key)), None)


def prediction_by_id(store: Store, id: str) -> Prediction | None:
    return next(iter(find_predictions(store, "id = ?", id)), None)


def correlated_predictions(store: Store, correlation_id: str) -> list[Prediction]:
    return find_predictions(store, "correlation_id = ?", correlation_id)


def open_in_thread(
    store: Store, source: str, session: str, thread: str, at: float, name: str | None = None
) -> list[Prediction]:
    """A source's predictions in one thread of a session that still wait for an outcome."""
    where = "session = ? AND observer IS NULL AND +source = ? AND thread IS ? AND expires_at > ?"
    where += " AND name = coalesce(?, name)"
    return find_predictions(store, where, session, source, thread or None, at, name, order="+id")


def session_predictions(store: Store, session: str, limit: int = -1) -> list[Prediction]:
    """A session's first predictions, in order."""
    found = find_predictions(store, "session = ?", session, order="+id", limit=limit)
    if store.has_rows("archived_sessions"):
        from eidos.store.archive import archived_rows

        by_id = {one.id: one for one in (*found, *map(prediction_in, archived_rows(store, session)))}
        found = [by_id[id] for id in sorted(by_id)[: None if limit < 0 else limit]]
    return found


def list_predictions(
    store: Store,
    *,
    source: str | None = None,
    name: str | None = None,
    session: str | None = None,
    open_at: float | None = None,
    latest: int | None = None,
) -> Iterator[Prediction]:
    """Stream the predictions that pass every filter given, oldest first."""
    tests = {
        "source = ?": source,
        "name = ?": name,
        "session = ?": session,
        "observer IS NULL AND expires_at > ?": open_at,
    }
    given = {test: value for test, value in tests.items() if value is not None}
    where = " AND ".join(given) or "1"
    if latest is None:
        return stream_predictions(store, where, *given.values(), order="created_at, id")
    return iter(find_predictions(store, where, *given.values(), order="id DESC", limit=latest)[::-1])


def subjects_named(store: Store, name: str) -> list[Subject]:
    """The subjects called `name` or `source/name`."""
    query = (
        "SELECT DISTINCT source, name, scope FROM predictions WHERE ? IN (name, source || '/' || name) ORDER BY 1, 3"
    )
    return [Subject(*row) for row in store.db.execute(query, [name])]


def subject_totals(store: Store, source: str | None = None) -> list[Totals]:
    """Every subject's totals. Subjects that were merged appear once, under the latest name."""
    rows = store.db.execute(
        """SELECT source, name, scope, sum(counted), total(accuracy * counted), max(id) FROM predictions
        WHERE ?1 IS NULL OR source = ?1 GROUP BY pool ORDER BY source, name, scope""",
        [source],
    )
    return [Totals(Subject(*row[:3]), *row[3:5]) for row in rows]


def scores_by_agent(store: Store, source: str | None = None) -> Iterator[tuple[str, str, str, float, float]]:
    """Stream the source, agent, model, confidence and accuracy of every score that counts."""
    return store.db.execute(
        """SELECT source, coalesce(agent, ''), coalesce(model, ''), confidence, accuracy FROM predictions
        WHERE counted AND (?1 IS NULL OR source = ?1)""",
        [source],
    )


def outcome_totals(
    store: Store, source: str, name: str, sessions: Collection[str], outcome: str
) -> tuple[int, float, float]:
    """Of a yes-or-no subject's scores in some sessions: how many, how many were right, and how often `outcome` came."""
    row = store.db.execute(
        """SELECT count(*), total(accuracy), total(CASE predicted_outcome WHEN ? THEN accuracy ELSE 1 - accuracy END)
        FROM predictions WHERE session IN (SELECT value FROM json_each(?)) AND +source = ? AND name = ? AND +counted""",
        (outcome, to_json(list(sessions)), source, name),
    ).fetchone()
    return row[0], row[1], row[2]
