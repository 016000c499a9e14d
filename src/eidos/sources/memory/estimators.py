"""Three ways to tell which dimensions go with helping. All compare within one recall, since what is recalled at all
is already biased by rank.

A method sums each recall up in numbers that add. The sums over the new feedback give each dimension's excess over
chance, from -0.5 to 0.5. The running sums say, as a z-score, whether that is more than noise.
"""

import math
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

from eidos.core.logistic import dot
from eidos.sources.memory.rated_recalls import RatedRecall, preferences
from eidos.sources.memory.weights import DIMENSIONS

Sums = Sequence[float]

_N = len(DIMENSIONS)
_FEWEST = 10  # An excess that rests on fewer observations is scaled down.
_RIDGE = 0.1
_PRIOR = 2  # Beta(2, 2)


class Estimate(NamedTuple):
    excess: float
    z: float


class Method(NamedTuple):
    """How to sum up a recall, and to estimate from the sums. A recall with no preference sums up to nothing."""

    tally: Callable[[RatedRecall], Sums]
    estimate: Callable[[Sums, Sums], list[Estimate]]


def _count_tally(recall: RatedRecall) -> Sums:
    """The positives, then for each dimension how many more of them than chance lie above the median, and the variance
    of that number under random labels (hypergeometric). A tie with the median counts half, in chance too."""
    n, positives = len(recall.shown), sum(one.rating > 0 for one in recall.shown)
    if positives in (0, n):
        return ()
    sums = [float(positives)]
    for values in zip(*(one.dimensions for one in recall.shown), strict=True):
        middle = median(values)
        above = _centred([_wins(value, middle) for value in values])
        sums.append(sum(share for share, one in zip(above, recall.shown, strict=True) if one.rating > 0))
        sums.append(positives * (n - positives) / (n - 1) * dot(above, above) / n)
    return sums


def _count_estimate(new: Sums, running: Sums) -> list[Estimate]:
    return [
        Estimate(excess / max(new[0], _FEWEST), _ratio(total, math.sqrt(variance)))
        for excess, total, variance in zip(new[1::2], running[1::2], running[2::2], strict=True)
    ]


def _regression_tally(recall: RatedRecall) -> Sums:
    """The degrees of freedom, then the cross products of the dimensions and the rating, centred within the recall."""
    if len({one.rating for one in recall.shown}) < 2:
        return ()
    columns = [
        _centred(values) for values in zip(*((*one.dimensions, one.rating) for one in recall.shown), strict=True)
    ]
    return [len(recall.shown) - 1, *(dot(one, other) for one in columns for other in columns)]


def _regression_estimate(new: Sums, running: Sums) -> list[Estimate]:
    """Ridge regression of the rating on all five at once, so one gets no credit for merely going with another.
    The excess is half the standardised coefficient."""
    scale = min(new[0] / _FEWEST / 2, 1) / 2
    return [
        Estimate(scale * min(max(coefficient, -1), 1), _ratio(total, error))
        for (coefficient, _), (total, error) in zip(_regress(new), _regress(running), strict=True)
    ]


def _regress(sums: Sums) -> list[tuple[float, float]]:
    """Standardised coefficients with their standard errors."""
    products = [sums[1 + n * (_N + 1) : 1 + (n + 1) * (_N + 1)] for n in range(_N + 1)]
    spreads = [math.sqrt(products[n][n]) if products[n][n] > 1e-12 else 0.0 for n in range(_N + 1)]
    correlations = [[_ratio(products[i][j], spreads[i] * spreads[j]) for j in range(_N + 1)] for i in range(_N + 1)]
    inverse = _inverse([[1 + _RIDGE if i == j else correlations[i][j] for j in range(_N)] for i in range(_N)])
    coefficients = [dot(row, correlations[_N]) for row in inverse]
    noise = max(1 - dot(coefficients, correlations[_N]), 0) / max(sums[0] - _N, 1)
    return [(coefficient, math.sqrt(noise * inverse[n][n])) for n, coefficient in enumerate(coefficients)]


def _bayes_tally(recall: RatedRecall) -> Sums:
    """The observations, then for each dimension in how many of them the better rated of a pair is the higher.

    Pairs share their memories, so they count as the number of coin tosses that would vary as much (Mann-Whitney).
    """
    pairs = [(better.dimensions, worse.dimensions) for better, worse in preferences(recall)]
    if not pairs:
        return ()
    each = 3 / (len(recall.shown) + 1)
    return [each * len(pairs), *(each * sum(_wins(one[n], other[n]) for one, other in pairs) for n in range(_N))]


def _bayes_estimate(new: Sums, running: Sums) -> list[Estimate]:
    """A Beta posterior on that share, carried from cycle to cycle."""
    observations = running[0] + 2 * _PRIOR
    estimates = []
    for wins, total in zip(new[1:], running[1:], strict=True):
        mean = (total + _PRIOR) / observations
        spread = math.sqrt(mean * (1 - mean) / (observations + 1))
        estimates.append(Estimate((wins + _PRIOR) / (new[0] + 2 * _PRIOR) - 0.5, (mean - 0.5) / spread))
    return estimates


METHODS = {
    "count": Method(_count_tally, _count_estimate),
    "regression": Method(_regression_tally, _regression_estimate),
    "bayesian": Method(_bayes_tally, _bayes_estimate),
}


def _inverse(matrix: list[list[float]]) -> list[list[float]]:
    """Gauss-Jordan elimination. The ridge makes the matrix positive definite, so no pivot is zero."""
    rows = [[*row, *(float(i == j) for j in range(_N))] for i, row in enumerate(matrix)]
    for n in range(_N):
        pivot = [value / rows[n][n] for value in rows[n]]
        rows = [[value - row[n] * step for value, step in zip(row, pivot, strict=True)] for row in rows]
        rows[n] = pivot
    return [row[_N:] for row in rows]


def _wins(one: float, other: float) -> float:
    return 0.5 if one == other else float(one > other)


def _centred(values: Sequence[float]) -> list[float]:
    mean = sum(values) / len(values)
    return [value - mean for value in values]


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom > 1e-9 else 0.0
