"""The forecast for a history and its last message."""

from collections.abc import Mapping
from itertools import islice
from math import inf
from operator import mul
from typing import NamedTuple

from eidos.core.moments import Moment
from eidos.evidence.timeline import Timeline
from eidos.loop.scene import ThreadSoFar
from eidos.sources.forecast.defaults import DEFAULTS
from eidos.sources.forecast.learning import Learned, learned_by
from eidos.sources.forecast.signs import SIGNS, EndedWork, read_signs
from eidos.store.log import Store

_MOST_REASONS = 3
_WORTH_SAYING = 0.05  # In log-odds: about one point of probability.


class ForecastReason(NamedTuple):
    """One reason for a forecast. `effect` is in log-odds, and positive where it speaks for success."""

    text: str
    effect: float

    def __str__(self) -> str:
        return f"{'for' if self.effect > 0 else 'against'}: {self.text}"


class Forecast(NamedTuple):
    """The chance that a run succeeded, and why.

    `probability` is that of success. `outcomes` is how many the weights were learned from, beyond the defaults.
    """

    probability: float
    reasons: tuple[ForecastReason, ...]
    outcomes: int
    signs: Mapping[str, float]


def forecast(
    timeline: Timeline,
    message: str,
    *,
    finished: bool | None = None,
    store: Store | None = None,
    agent: str = "",
    at: float = inf,
) -> Forecast:
    """The chance that the latest work succeeded.

    With a `store`, inside a transaction, the weights are those that `agent` had earned by `at`.

    `finished` is False where the run was cut off.

    >>> cut_off = forecast(Timeline(), "", finished=False)
    >>> cut_off.probability < forecast(Timeline(), "").probability
    True
    """
    return forecast_from(read_signs(EndedWork(timeline.latest_work(), message, finished)), store, agent, at)


def signs_at(thread: ThreadSoFar, stop: Moment) -> dict[str, float]:
    """The signs of a thread's latest work, at a stop."""
    return read_signs(EndedWork(thread.timeline.latest_work(), stop.text, stop.finished))


def forecast_from(signs: Mapping[str, float], store: Store | None, agent: str, at: float) -> Forecast:
    """`forecast`, for signs that are already read."""
    learned = learned_by(store, agent, at) if store else Learned(DEFAULTS.prior(), 0)
    vector = DEFAULTS.vector(signs)
    effects = zip(DEFAULTS.scales, map(mul, learned.belief.mean[1:], vector[1:]), strict=True)
    telling = [(name, round(effect, 2)) for name, effect in effects if abs(effect) >= _WORTH_SAYING]
    reasons = (
        ForecastReason(text, effect)
        for name, effect in sorted(telling, key=lambda told: -abs(told[1]))
        if (text := SIGNS[name].say(signs[name], DEFAULTS.scales[name].usual))
    )
    top = tuple(islice(reasons, _MOST_REASONS))
    return Forecast(round(learned.belief.probability(vector), 4), top, learned.outcomes, signs)
