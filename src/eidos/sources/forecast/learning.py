"""An agent's weights at a given time: the defaults, moved by the outcomes that were known by then.

The outcomes are in the track record, however they got there. A stored set of weights says which of them it has taken
in, so only newer ones cost time. Where the past has changed (a corrected outcome, a backfill, a sync), the weights are
learned again.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from eidos.core.events import Event, key_of
from eidos.core.logistic import Belief
from eidos.core.predictions import LIFETIME, Prediction
from eidos.sources.forecast.defaults import DEFAULTS
from eidos.sources.forecast.subjects import CORRECTED, SUCCESS, subject_of
from eidos.store.log import Store
from eidos.store.projections.entries import Entry, entry_event, find_entries
from eidos.store.queries.forecast import outcomes_known, scored_between, share_without

MOST_RELEARNED = 200
MOST_UNSTORED = 25
_KIND, _ID = "forecast", "forecast-weights"
_DEFAULTS_KEY = key_of(DEFAULTS)[:8]
_PRIOR = DEFAULTS.prior()
_BEFORE_ALL = float("-inf")


class Learned(NamedTuple):
    """The weights at a time, and how many outcomes were known by then.

    `newer` is the same as an entry, where the latest one lags behind. It is `repeatable` if any process would get it
    again from that one, in a few steps.
    """

    belief: Belief
    outcomes: int
    newer: Entry | None = None
    repeatable: bool = True


def learned_by(store: Store, agent: str, at: float) -> Learned:
    """An agent's weights, from the outcomes that were known by `at`."""
    subject = subject_of(agent)
    known = _known(store, subject.id, at)
    if not known["outcomes"]:
        return Learned(_PRIOR, 0)
    latest: Entry | None = store.cache.get((_ID, subject.scope), [None])[0] or _stored(store, subject.scope)
    belief, since = _PRIOR, _BEFORE_ALL
    if latest and latest.at <= at and _fits(latest.data, len(belief.mean)):
        then = known if latest.at == at or latest.data.get("known") == known else _known(store, subject.id, latest.at)
        if latest.data.get("known") == then:
            belief, since = Belief(latest.data["mean"], latest.data["covariance"]), latest.at
            if then == known:
                return Learned(belief, known["outcomes"])
    settled = scored_between(store, subject.id, since, at, MOST_RELEARNED)
    corrected = any(one.observed_outcome == CORRECTED for one in settled)
    belief = _taught(belief, settled, _uncorrected_share(store, subject.id, at) if corrected else 1.0)
    if latest and latest.at > at:
        return Learned(belief, known["outcomes"])
    data = {"mean": belief.mean, "covariance": belief.covariance, "known": known}
    newer = Entry(_KIND, subject.scope, _ID, data, at=at)
    return Learned(belief, known["outcomes"], newer, repeatable=since != _BEFORE_ALL and not corrected)


def weights_events(store: Store, agent: str, cause: str, at: float) -> list[Event]:
    """The event that stores an agent's weights, if one is due.

    The weights are large and the outcomes are in the log already, so they are stored only now and then: after each
    of the first outcomes, and later after every `MOST_UNSTORED`. In between, this process remembers them.
    """
    learned = learned_by(store, agent, at)
    if (newer := learned.newer) is None:
        return []
    key, (_, kept_as) = key_of(cause, _ID), store.cache.get((_ID, newer.scope), (None, ()))
    if (at, key) > kept_as:  # The same version wins as would among stored entries.
        store.cache[_ID, newer.scope] = newer, (at, key)
    stored = _stored(store, newer.scope)
    behind = learned.outcomes - stored.data.get("known", {}).get("outcomes", 0) if stored else learned.outcomes
    if learned.repeatable and 0 < behind <= min(learned.outcomes // 4, MOST_UNSTORED - 1):
        return []
    return [entry_event(key, newer, at)]


def _stored(store: Store, scope: str) -> Entry | None:
    kept: dict[str, Entry | None] = store.cache.setdefault(("entries", _KIND), {})  # The projection drops this key.
    if scope not in kept:
        kept[scope] = next(iter(find_entries(store, _KIND, scope, _ID)), None)
    return kept[scope]


def _fits(weights: Mapping[str, Any], size: int) -> bool:
    """Whether stored weights have this size. They may have come from another release."""
    rows = weights["covariance"]
    return {len(weights["mean"]), len(rows), *map(len, rows)} == {size}


def _known(store: Store, pool: str, at: float) -> Mapping[str, Any]:
    """A fingerprint of the outcomes up to `at` and of the defaults, to notice any change in them."""
    outcomes, right = outcomes_known(store, pool, at)
    return {"outcomes": outcomes, "right": round(right, 6), "defaults": _DEFAULTS_KEY}


def _taught(belief: Belief, settled: Sequence[Prediction], ceiling: float) -> Belief:
    """The belief after some outcomes. A correction lowers a forecast to `ceiling` at most."""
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
    """The share of recent forecasts that no user corrected, which is the most that corrections alone can teach.

    Users report failures and keep quiet about successes, so learning from each correction as from any other outcome
    would drive every forecast to zero. They show only that the rate of success is no higher than this.
    """
    return share_without(store, pool, CORRECTED, at - LIFETIME, at)
