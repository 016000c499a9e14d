"""Learned weights over time: how memory ranks, and how a run's success is forecast."""

from math import sqrt
from typing import NamedTuple

from eidos.serve.dashboard.reading import bounds
from eidos.sources.forecast.defaults import DEFAULTS
from eidos.sources.forecast.signs import SIGNS
from eidos.sources.memory import profiles
from eidos.sources.memory.owner import PREFIX, Owner
from eidos.sources.memory.profiles import WeightChange
from eidos.sources.memory.weights import named
from eidos.store.log import Store
from eidos.store.projections.entries import find_entries
from eidos.store.queries.events import events_at, latest_places
from eidos.store.queries.memory_feedback import PROFILE

_MOST_OWNERS = 8
_POINTS = 40
_FORECASTS = "entry.forecast"
_Z = 1.96


class MemoryWeights(NamedTuple):
    """`weights` are those in force now, after any decay."""

    agent: str
    domain: str
    ratings: int
    weights: dict[str, float]
    changes: list[WeightChange]


class SignWeight(NamedTuple):
    """In log-odds of success for one standard deviation of the sign. `low` and `high` bound the last at 95%."""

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
    since, found = bounds.since_latest(store, f"entry.{PROFILE}", bounds.CHANGES), []
    for entry in sorted(find_entries(store, PROFILE), key=lambda one: -one.at)[:_MOST_OWNERS]:
        owner = Owner(store, entry.scope.removeprefix(PREFIX), entry.data["domain"])
        weights = named(profiles.profile_in_force(owner, store.clock()).weights)
        changes = bounds.thinned(profiles.history(owner, since), _POINTS)
        found.append(MemoryWeights(owner.agent, owner.domain, entry.data["feedback"], weights, changes))
    return found


def forecast_weights(store: Store) -> list[ForecastWeights]:
    """The agents whose weights changed last. Weights that were learned for other signs are left out."""
    versions: dict[str, list[int]] = {}
    for seq, scope in latest_places(store, _FORECASTS, bounds.VERSIONS):
        versions.setdefault(scope, []).append(seq)
    found = [_forecast(store, scope, seqs[::-1]) for scope, seqs in list(versions.items())[:_MOST_OWNERS]]
    return [one for one in found if one]


def _forecast(store: Store, scope: str, seqs: list[int]) -> ForecastWeights | None:
    events = events_at(store, bounds.thinned(seqs, _POINTS))
    versions = {event.occurred_at: event.data["value"] for event in events}
    versions = {at: value for at, value in versions.items() if len(value["mean"]) == len(DEFAULTS.scales) + 1}
    if not versions:
        return None
    last, signs = versions[max(versions)], []
    for place, (name, scale) in enumerate(DEFAULTS.scales.items(), 1):
        history, half = [one["mean"][place] for one in versions.values()], _Z * sqrt(last["covariance"][place][place])
        label = SIGNS[name].label
        signs.append(SignWeight(label, scale.weight, history, history[-1] - half, history[-1] + half))
    signs.sort(key=lambda sign: sign.history[-1])
    return ForecastWeights(scope.removeprefix(PREFIX), last["known"]["outcomes"], list(versions), signs)
