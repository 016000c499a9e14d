"""Stated confidence against real accuracy."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from eidos.core.confidence import interval

BINS = 10


class Bin(NamedTuple):
    """The predictions whose confidence lay from `start` to `end`. `low` and `high` bound `accuracy` at 95%."""

    start: float
    end: float
    n: int
    confidence: float
    accuracy: float
    low: float
    high: float


class Reliability(NamedTuple):
    """How well stated confidence matches accuracy.

    `error` is the expected calibration error over ten equal bins, and `brier` the mean squared error.
    """

    n: int
    confidence: float
    accuracy: float
    low: float
    high: float
    error: float
    brier: float
    bins: tuple[Bin, ...]


def reliability(pairs: Sequence[tuple[float, float]]) -> Reliability:
    """Summarise one or more (confidence, accuracy) pairs. Empty bins are left out.

    >>> round(reliability([(0.9, 1.0), (0.9, 0.0)]).error, 2)
    0.4
    """
    groups: dict[int, list[tuple[float, float]]] = {}
    for pair in pairs:
        groups.setdefault(min(int(pair[0] * BINS), BINS - 1), []).append(pair)
    bins = tuple(Bin(at / BINS, (at + 1) / BINS, *_means(groups[at])) for at in sorted(groups))
    error = sum(one.n * abs(one.confidence - one.accuracy) for one in bins) / len(pairs)
    brier = sum((confidence - accuracy) ** 2 for confidence, accuracy in pairs) / len(pairs)
    return Reliability(*_means(pairs), error, brier, bins)


def _means(pairs: Sequence[tuple[float, float]]) -> tuple[int, float, float, float, float]:
    n, right = len(pairs), sum(accuracy for _, accuracy in pairs)
    return n, sum(confidence for confidence, _ in pairs) / n, right / n, *interval(right, n)


def auc(scored: Sequence[tuple[float, bool]]) -> float | None:
    """The chance that a case which happened outranks one which did not (Mann and Whitney, 1947). Ties count half.

    >>> auc([(0.9, True), (0.4, True), (0.4, False), (0.1, False)])
    0.875
    """
    others = sorted(score for score, happened in scored if not happened)
    wins = [bisect_left(others, score) + bisect_right(others, score) for score, happened in scored if happened]
    return sum(wins) / (2 * len(wins) * len(others)) if wins and others else None
