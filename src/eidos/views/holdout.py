"""Does advice help? Failures per session with it, against those in the holdout."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, variance
from typing import Any, NamedTuple

from eidos.core.rates import student
from eidos.store.log import Store
from eidos.store.queries.events import events_of_type

FEWEST_SESSIONS = 5  # on each side; with fewer, the interval would promise more than it can keep


class Side(NamedTuple):
    sessions: int
    failures: int
    failures_per_session: float | None


class HoldoutComparison(NamedTuple):
    """Failures in advised sessions against those in held-out ones.

    `difference` is in failures per session, advised less held out, so below zero is good.

    `low` and `high` bound it at 95%, and are None until there is enough to go on.
    """

    advised: Side
    held_out: Side
    difference: float | None
    low: float | None
    high: float | None

    def document(self) -> dict[str, Any]:
        """As JSON data."""
        return {**self._asdict(), "advised": self.advised._asdict(), "held_out": self.held_out._asdict()}


def compare_holdout(store: Store, project: str | None = None, since: float = -1) -> HoldoutComparison | None:
    """Compare advised sessions with held-out ones. None if no session has run under a holdout."""
    failures: dict[bool, Counter[tuple[str, str]]] = {True: Counter(), False: Counter()}
    with store.reading():
        for event in events_of_type(store, "tally", since, project):
            tally = event.data
            failures[bool(tally["advised"])][tally["harness"], tally["session"]] += tally["failures"]
    advised, held_out = list(failures[True].values()), list(failures[False].values())
    return compare(advised, held_out) if advised or held_out else None


def compare(advised: Sequence[int], held_out: Sequence[int]) -> HoldoutComparison:
    """The difference of two means, with Welch's (1947) interval.

    >>> [round(figure, 2) for figure in compare([0, 1, 0, 2, 1], [3, 2, 4, 1, 5])[2:]]
    [-2.2, -4.15, -0.25]
    """
    sides = [Side(len(side), sum(side), fmean(side) if side else None) for side in (advised, held_out)]
    difference = fmean(advised) - fmean(held_out) if advised and held_out else None
    half = _half_width(advised, held_out)
    if difference is None or half is None:
        return HoldoutComparison(sides[0], sides[1], difference, None, None)
    return HoldoutComparison(sides[0], sides[1], difference, difference - half, difference + half)


def _half_width(*sides: Sequence[int]) -> float | None:
    if min(map(len, sides)) < FEWEST_SESSIONS:
        return None
    errors = [variance(side) / len(side) for side in sides]
    if not any(errors):
        return None
    freedom = sum(errors) ** 2 / sum(error**2 / (len(side) - 1) for error, side in zip(errors, sides, strict=True))
    return float(student(freedom) * sum(errors) ** 0.5)
