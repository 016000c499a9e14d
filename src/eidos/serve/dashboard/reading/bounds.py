"""How far back the dashboard looks, and two ways to stay within that."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from eidos.store.log import Store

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
    query = "SELECT occurred_at FROM events WHERE type = ? ORDER BY occurred_at DESC LIMIT 2 OFFSET ?"
    rows = store.db.execute(query, (event_type, count - 1)).fetchall()
    return float(rows[0][0]) - _JUST_BEFORE if len(rows) == 2 else ALL_TIME


def distinct(store: Store, table: str, column: str, where: str = "1") -> Iterator[str]:
    """An indexed column's values, by one seek for each: SQLite's own DISTINCT would read every row."""
    query, value = f"SELECT {column} FROM {table} WHERE {where} AND {column} > ? ORDER BY {column} LIMIT 1", ""
    while row := store.db.execute(query, [value]).fetchone():
        yield (value := row[0])


def thinned(items: Sequence[T], most: int) -> list[T]:
    """Evenly spaced items, the first and the last among them.

    >>> thinned(range(9), 3)
    [0, 4, 8]
    """
    if len(items) <= most:
        return list(items)
    return [items[place * (len(items) - 1) // (most - 1)] for place in range(most)]
