"""Bayesian logistic regression, one outcome at a time."""

from collections.abc import Mapping, Sequence
from math import exp, pi, sqrt
from operator import mul
from typing import NamedTuple

_FADING = 0.001  # With each outcome, this share of what was learned is open to doubt again: things change.
_FARTHEST = 4.0


class Doubt(NamedTuple):
    """The prior variance of the base log-odds, and of each sign's weight."""

    base: float
    weight: float

    def at(self, place: int) -> float:
        return self.weight if place else self.base


# Cases differ far more in their base rate than in what each sign means. A few dozen outcomes can overturn a default.
USUAL_DOUBT = Doubt(base=0.25, weight=0.05)


class Scale(NamedTuple):
    """A sign's usual value, its standard deviation, and the log-odds that one deviation adds."""

    usual: float
    spread: float
    weight: float


class Defaults(NamedTuple):
    """A model's shipped weights, before it has learned anything.

    `base` is the log-odds of the outcome when every sign has its usual value.
    """

    base: float
    scales: Mapping[str, Scale]

    def vector(self, signs: Mapping[str, float]) -> list[float]:
        """A 1 for the base rate, then each sign in deviations. One that was not recorded counts as usual."""
        scores = ((signs.get(name, usual) - usual) / spread for name, (usual, spread, _) in self.scales.items())
        return [1.0, *(max(-_FARTHEST, min(score, _FARTHEST)) for score in scores)]

    def prior(self, doubt: Doubt = USUAL_DOUBT) -> "Belief":
        mean = [self.base, *(scale.weight for scale in self.scales.values())]
        places = range(len(mean))
        return Belief(mean, [[doubt.at(i) if i == j else 0.0 for j in places] for i in places])


class Belief(NamedTuple):
    """A Gaussian over the weights."""

    mean: Sequence[float]
    covariance: Sequence[Sequence[float]]

    def probability(self, vector: Sequence[float]) -> float:
        """Doubt about the weights draws the answer toward a half (MacKay's probit approximation, 1992)."""
        return self._look(vector)[0]

    def after(self, vector: Sequence[float], success: float, doubt: Doubt = USUAL_DOUBT) -> "Belief":
        """The belief once an outcome is known, by one step of the extended Kalman filter.

        >>> belief = Belief([0.0], [[1.0]])
        >>> belief.probability([1.0]), round(belief.after([1.0], 1.0).probability([1.0]), 2)
        (0.5, 0.59)
        """
        probability, direction, variance = self._look(vector)
        curvature = probability * (1 - probability)
        gain = 1 / (1 + curvature * variance)
        step, shrink, kept = gain * (success - probability), gain * curvature, 1 - _FADING
        covariance = [
            [kept * (value - shrink * one * other) for value, other in zip(row, direction, strict=True)]
            for row, one in zip(self.covariance, direction, strict=True)
        ]
        for place, row in enumerate(covariance):
            row[place] += _FADING * doubt.at(place)
        return Belief([weight + step * one for weight, one in zip(self.mean, direction, strict=True)], covariance)

    def _look(self, vector: Sequence[float]) -> tuple[float, list[float], float]:
        direction = [dot(row, vector) for row in self.covariance]
        variance = max(dot(direction, vector), 0.0)
        log_odds = dot(self.mean, vector) / sqrt(1 + pi * variance / 8)
        return 1 / (1 + exp(-max(log_odds, -30.0))), direction, variance


def dot(one: Sequence[float], other: Sequence[float]) -> float:
    return float(sum(map(mul, one, other)))
