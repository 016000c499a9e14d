"""An agent's weights at a given time: the defaults, moved by the outcomes that were known by then.

The outcomes are in the track record, however they got there. A stored set of weights says which of them it has taken
in, so only newer ones cost time. Where the past has changed (a corrected outcome, a backfill, a sync), the weights are
learned again.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from eidos.core.events import Event, key_of
from eidos.core.predictions import LIFETIME, Prediction
from eidos.sources.forecast.defaults import DEFAULTS
from eidos.sources.forecast.model import Belief
from eidos.sources.forecast.subjects import CORRECTED, SUCCESS, subject_of
from eidos.store.log import Store
from eidos.store.projections.entries import Entry, entry_event, find_entries
from eidos.store.queries.forecast import outcomes_known, scored_between, share_without

MOST_RELEARNED = 200
_KIND, _ID = "forecast", "forecast-weights"
_DEFAULTS_KEY = key_of(DEFAULTS)[:8]
_BEFORE_ALL = float("-inf")


class Learned(NamedTuple):
    """`outcomes` is how many were known. `unsaved` is what to store, where the store lags behind."""

    belief: Belief
    outcomes: int
    unsaved: Entry | None = None


def learned_by(store: Store, agent: str, at: float) -> Learned:
    subject = subject_of(agent)
    known = _known(store, subject.id, at)
    if not known["outcomes"]:
        return Learned(DEFAULTS.prior(), 0)
    saved = next(iter(find_entries(store, _KIND, subject.scope, _ID)), None)
    belief, since = DEFAULTS.prior(), _BEFORE_ALL
    usable = saved and saved.at <= at and _fits(saved.data, len(belief.mean))
    if saved and usable and saved.data.get("known") == (then := _known(store, subject.id, saved.at)):
        belief, since = Belief(saved.data["mean"], saved.data["covariance"]), saved.at
        if then == known:
            return Learned(belief, known["outcomes"])
    belief = _taught(belief, store, subject.id, since, at)
    entry = Entry(_KIND, subject.scope, _ID, {**belief._asdict(), "known": known})
    return Learned(belief, known["outcomes"], None if saved and saved.at > at else entry)


def weights_events(store: Store, agent: str, cause: str, at: float) -> list[Event]:
    """The event that brings an agent's stored weights up to date, if they need it."""
    unsaved = learned_by(store, agent, at).unsaved
    return [entry_event(key_of(cause, _ID), unsaved, at)] if unsaved else []


def _fits(weights: Mapping[str, Any], size: int) -> bool:
    """Stored weights may have come from another machine."""
    rows = weights["covariance"]
    return {len(weights["mean"]), len(rows), *map(len, rows)} == {size}


def _known(store: Store, pool: str, at: float) -> Mapping[str, Any]:
    """Enough about the outcomes up to `at`, and about the defaults, to notice any change in them."""
    outcomes, right = outcomes_known(store, pool, at)
    return {"outcomes": outcomes, "right": round(right, 6), "defaults": _DEFAULTS_KEY}


def _taught(belief: Belief, store: Store, pool: str, since: float, at: float) -> Belief:
    settled = scored_between(store, pool, since, at, MOST_RELEARNED)
    ceiling = _uncorrected_share(store, pool, at) if any(one.observed_outcome == CORRECTED for one in settled) else 1.0
    for forecast in settled:
        vector = DEFAULTS.vector(forecast.details.get("signs", {}))
        if forecast.observed_outcome != CORRECTED:
            belief = belief.after(vector, _success(forecast)) if forecast.predicted_outcome else belief
        elif belief.probability(vector) > ceiling:
            belief = belief.after(vector, ceiling)
    rows = [[round(value, 7) for value in row] for row in (belief.mean, *belief.covariance)]
    return Belief(rows[0], rows[1:])


def _success(forecast: Prediction) -> float:
    accuracy = forecast.accuracy or 0.0
    return accuracy if forecast.predicted_outcome == SUCCESS else 1 - accuracy


def _uncorrected_share(store: Store, pool: str, at: float) -> float:
    """The most that corrections alone can teach.

    Users report failures and keep quiet about successes, so learning from each correction as from any other outcome
    would drive every forecast to zero. They show only that the rate of success is no higher than this.
    """
    return share_without(store, pool, CORRECTED, at - LIFETIME, at)
