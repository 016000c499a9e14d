"""Learned weights over time: how memory ranks, and how a run's success is forecast."""

from math import sqrt
from typing import NamedTuple

from eidos.serve.dashboard.axes import thinned
from eidos.sources.forecast.defaults import DEFAULTS
from eidos.sources.forecast.signs import SIGNS
from eidos.sources.memory import profiles
from eidos.sources.memory.owner import PREFIX, Owner
from eidos.sources.memory.profiles import WeightChange
from eidos.sources.memory.weights import DEFAULTS as MEMORY_DEFAULTS
from eidos.sources.memory.weights import named
from eidos.store.log import Store
from eidos.store.projections.entries import find_entries
from eidos.store.queries.events import events_at, latest_places
from eidos.store.queries.memory_feedback import PROFILE

_MOST_OWNERS = 8
_POINTS = 40
_MOST_VERSIONS = 1_000
_FORECASTS = "entry.forecast"
_Z = 1.96


class MemoryWeights(NamedTuple):
    """A memory profile's weights now, after any decay, and their changes."""

    agent: str
    domain: str
    ratings: int
    weights: dict[str, float]
    changes: list[WeightChange]


class SignWeight(NamedTuple):
    """One sign's weight in the forecast, over time.

    In log-odds of success for one standard deviation of the sign. `low` and `high` bound the last at 95%.
    """

    label: str
    default: float
    history: list[float]
    low: float
    high: float


class ForecastWeights(NamedTuple):
    agent: str
    outcomes: int
    times: list[float]
    signs: list[SignWeight]


def memory_weights(store: Store) -> list[MemoryWeights]:
    """The profiles that changed last."""
    found = []
    for entry in sorted(find_entries(store, PROFILE), key=lambda one: -one.at)[:_MOST_OWNERS]:
        owner = Owner(store, entry.scope.removeprefix(PREFIX), entry.data["domain"])
        weights = named(profiles.profile_in_force(owner, store.clock()).weights)
        changes = thinned(profiles.history(owner), _POINTS)
        if changes:
            start = _before([one.at for one in changes])
            changes.insert(0, WeightChange(start, owner.domain, "the defaults", named(MEMORY_DEFAULTS), ""))
        found.append(MemoryWeights(owner.agent, owner.domain, entry.data["feedback"], weights, changes))
    return found


def forecast_weights(store: Store) -> list[ForecastWeights]:
    """The agents whose weights changed last. Weights that were learned for other signs are left out."""
    versions: dict[str, list[int]] = {}
    for seq, scope in latest_places(store, _FORECASTS, _MOST_VERSIONS):
        versions.setdefault(scope, []).append(seq)
    found = [_forecast(store, scope, seqs[::-1]) for scope, seqs in list(versions.items())[:_MOST_OWNERS]]
    return [one for one in found if one]


def _forecast(store: Store, scope: str, seqs: list[int]) -> ForecastWeights | None:
    events = events_at(store, thinned(seqs, _POINTS))
    versions = {event.occurred_at: event.data["value"] for event in events}
    versions = {at: value for at, value in versions.items() if len(value["mean"]) == len(DEFAULTS.scales) + 1}
    if not versions:
        return None
    last, signs = versions[max(versions)], []
    for place, (name, scale) in enumerate(DEFAULTS.scales.items(), 1):
        history = [scale.weight, *(one["mean"][place] for one in versions.values())]
        label, half = SIGNS[name].label, _Z * sqrt(last["covariance"][place][place])
        signs.append(SignWeight(label, scale.weight, history, history[-1] - half, history[-1] + half))
    signs.sort(key=lambda sign: sign.history[-1])
    times = [_before(list(versions)), *versions]
    return ForecastWeights(scope.removeprefix(PREFIX), last["known"]["outcomes"], times, signs)


def _before(times: list[float]) -> float:
    """Where the defaults are drawn, so that the first move away from them shows."""
    return times[0] - max((times[-1] - times[0]) / 20, 60)
