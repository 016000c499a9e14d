"""The five weights of importance, and how they may move."""

from collections.abc import Sequence

Weights = tuple[float, ...]

DIMENSIONS = ("recency", "frequency", "centrality", "reflection", "stability")
DEFAULTS: Weights = (0.25, 0.20, 0.20, 0.15, 0.20)
LEAST, MOST = 0.05, 0.50
IMPORTANCE = 3.0  # log odds for each unit of importance
GRACE_DAYS, HALF_LIFE_DAYS = 30, 90
SIGNIFICANT = 2.58  # as a z-score: 5% over the five dimensions together (Bonferroni)
_HALF_LIFE_RECALLS = 300
_CLOSE = 1e-12


def named(values: Sequence[float]) -> dict[str, float]:
    return dict(zip(DIMENSIONS, values, strict=True))


def contributions(weights: Weights, dimensions: Sequence[float]) -> list[float]:
    """Each dimension times its weight. Their sum is the importance."""
    return [weight * value for weight, value in zip(weights, dimensions, strict=True)]


def stepped(weights: Weights, steps: Sequence[float]) -> Weights:
    """Take the steps, keeping the bounds and a sum of 1. Weights that took no step make room first.

    >>> [round(weight, 3) for weight in stepped(DEFAULTS, [0, 0.04, 0, 0, 0])]
    [0.24, 0.24, 0.19, 0.14, 0.19]
    """
    moved = [_bounded(weight + step) for weight, step in zip(weights, steps, strict=True)]
    _absorb(moved, [n for n, step in enumerate(steps) if not step])
    _absorb(moved, range(len(moved)))
    return tuple(moved)


def remaining(idle_days: float) -> float:
    """The share of what was learned that is left after some days of inactivity."""
    return float(0.5 ** (max(idle_days - GRACE_DAYS, 0) / HALF_LIFE_DAYS))


def toward(defaults: Sequence[float], learned: Sequence[float], left: float) -> tuple[float, ...]:
    """The defaults plus the share `left` of what was learned. Valid weights stay valid."""
    return tuple(default + left * (value - default) for default, value in zip(defaults, learned, strict=True))


def faded(recalls: int) -> float:
    """The share of earlier evidence that still counts after some more rated recalls."""
    return float(0.5 ** (recalls / _HALF_LIFE_RECALLS))


def _absorb(weights: list[float], among: Sequence[int]) -> None:
    """Spread what the sum lacks or exceeds evenly. Each round ends the gap or puts one more weight on a bound."""
    while abs(gap := 1 - sum(weights)) > _CLOSE:
        free = [n for n in among if (weights[n] < MOST if gap > 0 else weights[n] > LEAST)]
        if not free:
            return
        for n in free:
            weights[n] = _bounded(weights[n] + gap / len(free))


def _bounded(weight: float) -> float:
    return min(max(weight, LEAST), MOST)
