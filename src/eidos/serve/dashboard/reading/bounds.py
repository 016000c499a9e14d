"""How far back the dashboard looks, and how it stays within that."""

from collections.abc import Sequence
from typing import TypeVar

from eidos.store.log import Store
from eidos.store.queries.events import start_of_latest

SESSIONS = 1_000
SCORES = 2_000  # of each source
TURNS = 3_000  # under a holdout
VERSIONS = 1_000  # of the forecast's weights
CHANGES = 200  # of memory's weights, which are all decoded before some are drawn
ALL_TIME = -1.0
_JUST_BEFORE = 1e-3

T = TypeVar("T")


def since_latest(store: Store, event_type: str, count: int) -> float:
    """The time after which the latest `count` events of a type lie, or ALL_TIME where there are no more than that."""
    start = start_of_latest(store, event_type, count)
    return ALL_TIME if start is None else start - _JUST_BEFORE


def thinned(items: Sequence[T], most: int) -> list[T]:
    """Evenly spaced items, the first and the last among them.

    >>> thinned(range(9), 3)
    [0, 4, 8]
    """
    if len(items) <= most:
        return list(items)
    return [items[place * (len(items) - 1) // (most - 1)] for place in range(most)]
