"""The outcomes that an agent's forecast learns from. `pool` is the id of that agent's subject."""

from eidos.core.predictions import Prediction
from eidos.store.log import Store
from eidos.store.records import FOREVER, find_predictions


def outcomes_known(store: Store, pool: str, at: float) -> tuple[int, float]:
    """How many forecasts had been scored by `at`, and the sum of their scores.

    Every stop asks twice, so the answer for all time is kept until the projection says that it changed.
    """
    query = """SELECT count(*), total(accuracy), max(observed_at) FROM predictions
        WHERE counted AND pool = ? AND observed_at <= ?"""
    if (ever := store.cache.get(("scores", "total", pool))) is None:
        ever = store.cache["scores", "total", pool] = store.db.execute(query, (pool, FOREVER)).fetchone()
    outcomes, right, _ = ever if not ever[0] or ever[2] <= at else store.db.execute(query, (pool, at)).fetchone()
    return outcomes, right


def scored_between(store: Store, pool: str, since: float, at: float, most: int) -> list[Prediction]:
    """The latest forecasts that were scored after `since` and by `at`, oldest first."""
    where, order = "counted AND pool = ? AND observed_at > ? AND observed_at <= ?", "observed_at DESC, id DESC"
    return find_predictions(store, where, pool, since, at, order=order, limit=most)[::-1]


def share_without(store: Store, pool: str, outcome: str, since: float, at: float) -> float:
    """The share of the forecasts made from `since` to `at` that had not met this outcome by `at`."""
    (share,) = store.db.execute(
        """SELECT avg(observed_outcome IS NOT ?1 OR observed_at > ?3) FROM predictions
        WHERE pool = ?2 AND created_at BETWEEN ?4 AND ?3""",
        (outcome, pool, at, since),
    ).fetchone()
    return 1.0 if share is None else float(share)


def forecasts_at(store: Store, pool: str, session: str, intent: str) -> list[Prediction]:
    """The forecast made at one of a session's stops, if there was one."""
    return find_predictions(store, "session = ? AND +intent = ? AND +pool = ?", session, intent, pool, order="+id")
