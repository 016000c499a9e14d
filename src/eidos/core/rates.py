"""Rates over sessions, with intervals that allow for what happens in one session going together."""

from collections.abc import Sequence
from math import exp, hypot, sqrt
from statistics import NormalDist
from typing import NamedTuple

from eidos.core.confidence import interval

FEWEST_SESSIONS = 5  # With fewer, how much sessions differ cannot be told.
_Z = 1.959964

Counts = Sequence[tuple[float, float]]  # For each session, a count and what it is out of.


class Rate(NamedTuple):
    """A `total` in `n`, over so many `sessions`. `low` and `high` bound `value`, or are None for lack of data."""

    total: float
    n: float
    sessions: int
    value: float | None
    low: float | None
    high: float | None


def caution_for(comparisons: int) -> float:
    """How much wider intervals must be for all of several comparisons to hold at 95% together (Bonferroni).

    >>> round(caution_for(1), 2), round(caution_for(10), 2)
    (1.0, 1.43)
    """
    return NormalDist().inv_cdf(1 - 0.025 / max(comparisons, 1)) / _Z


def share(counts: Counts, caution: float = 1.0) -> Rate:
    """A share, with Wilson's interval at the effective sample size (Kish's design effect).

    Of few sessions, or where it is none or all, the spread between sessions is unknown. Each then counts as one trial.

    >>> [round(share(counts).high, 2) for counts in ([(1, 10)] * 10, [(10, 10)] + [(0, 10)] * 9)]
    [0.17, 0.56]
    """
    rate, variance = _ratio(counts)
    if rate.value is None:
        return rate
    value, size = min(rate.value, 1.0), float(rate.sessions)
    if rate.sessions >= FEWEST_SESSIONS and 0 < value < 1 and rate.n > size:
        size = min(value * (1 - value) / variance, rate.n) if variance else rate.n
    low, high = interval(value * size / caution**2, size / caution**2)
    return rate._replace(low=low, high=high)


def amount(counts: Counts, caution: float = 1.0) -> Rate:
    """An amount for each unit, with an interval on the log scale. It takes several sessions that had any."""
    rate, variance = _ratio(counts)
    if not rate.value or sum(count > 0 for count, n in counts if n) < FEWEST_SESSIONS:
        return rate
    factor = exp(_Z * caution * sqrt(variance) / rate.value)
    return rate._replace(low=rate.value / factor, high=rate.value * factor)


def direction(one: Rate, other: Rate) -> int | None:
    """1 or -1 where `one` is above or below `other` beyond chance, else 0. None with too little to go on.

    The two intervals are added in squares, each by its longer arm, since a few bad sessions skew them.
    """
    arms = []
    for rate in (one, other):
        if rate.value is None or rate.low is None or rate.high is None or rate.sessions < FEWEST_SESSIONS:
            return None
        arms.append(max(rate.value - rate.low, rate.high - rate.value))
    gap = (one.value or 0) - (other.value or 0)
    return 0 if abs(gap) <= hypot(*arms) else 1 if gap > 0 else -1


def student(freedom: float) -> float:
    """Student's t at 97.5%, by the Cornish-Fisher expansion. From 4 degrees of freedom on, it is within 0.01."""
    z = _Z
    terms = z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    return sum(term / freedom**power for power, term in enumerate(terms))


def _ratio(counts: Counts) -> tuple[Rate, float]:
    """The ratio of the sums, and its variance with sessions as clusters, widened where few of them had any."""
    counts = [one for one in counts if one[1]]
    total, n, sessions = sum(one[0] for one in counts), sum(one[1] for one in counts), len(counts)
    if not n:
        return Rate(0, 0, 0, None, None, None), 0.0
    spread = sum((count - total / n * out_of) ** 2 for count, out_of in counts)
    widening = (student(max(sum(one[0] > 0 for one in counts) - 1, FEWEST_SESSIONS - 1)) / _Z) ** 2
    return Rate(total, n, sessions, total / n, None, None), widening * spread / n**2 * sessions / max(sessions - 1, 1)
