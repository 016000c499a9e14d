"""The scores of rewrite rules."""

from eidos.core.predictions import Prediction, Subject
from eidos.store.log import Store
from eidos.store.records import find_predictions


def scores_since(store: Store, rule: Subject, since: float, limit: int) -> list[Prediction]:
    """A rule's latest scored predictions that were settled after a time, the latest first."""
    where = "counted AND pool = ? AND observed_at > ?"
    return find_predictions(store, where, rule.id, since, order="observed_at DESC", limit=limit)


def failures_alike(store: Store, rule: Subject, observed: str) -> list[Prediction]:
    """A rule's predictions that failed in the same way."""
    return find_predictions(store, "pool = ? AND accuracy = 0 AND observed_outcome = ?", rule.id, observed)
