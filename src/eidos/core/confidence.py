"""From scored predictions to a track record."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.core.predictions import Standing

WINDOW = 50
ENOUGH = 10
TRUSTED_ABOVE = 0.8
REVIEW_BELOW = 0.5
PRIOR_STRENGTH = 2.0
_Z = 1.96


class Record(NamedTuple):
    """A rolling track record. `low` and `high` bound `accuracy` at 95%."""

    n: int
    accuracy: float | None
    confidence: float
    standing: Standing
    low: float
    high: float
    base_rate: float | None = None


def interval(right: float, n: float) -> tuple[float, float]:
    """The Wilson (1927) score interval at 95%.

    >>> [round(bound, 2) for bound in interval(8, 10)]
    [0.49, 0.94]
    """
    if n <= 0:
        return 0.0, 1.0
    centre = (right + _Z**2 / 2) / (n + _Z**2)
    half = _Z / (n + _Z**2) * (max(right * (n - right), 0.0) / n + _Z**2 / 4) ** 0.5
    return max(centre - half, 0.0), min(centre + half, 1.0)


def record_of(scores: Sequence[float], prior: float = 0.5, base_rate: float | None = None) -> Record:
    """Summarise the scores of a window. Confidence is the mean of a Beta posterior centred on `prior`.

    >>> record_of([1.0] * 9 + [0.0]).standing
    'trusted'
    """
    n, right = len(scores), sum(scores)
    low, high = interval(right, n)
    accuracy = round(right / n, 12) if n else None  # Rounded, so that ten scores of 0.8 are not above 0.8.
    confidence = (right + PRIOR_STRENGTH * prior) / (n + PRIOR_STRENGTH)
    standing = "new" if accuracy is None or n < ENOUGH else _standing(accuracy, low, base_rate)
    return Record(n, accuracy, confidence, standing, low, high, base_rate)


def _standing(accuracy: float, low: float, base_rate: float | None) -> Standing:
    if base_rate is None:
        return "trusted" if accuracy > TRUSTED_ABOVE else "review" if accuracy < REVIEW_BELOW else "steady"
    # A rare risk is held against chance: naming it is useful when that surely beats chance, and by a margin.
    if low > base_rate and accuracy >= min(2 * base_rate, TRUSTED_ABOVE):
        return "trusted"
    return "review" if accuracy <= base_rate else "steady"
