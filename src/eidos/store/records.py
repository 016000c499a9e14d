"""Reading predictions and track records."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from eidos.core.confidence import WINDOW, Record, record_of
from eidos.core.predictions import Prediction, Subject
from eidos.store.log import Store
from eidos.store.projections.predictions import COLUMNS, pool_of, subject_pool

_SELECT = f"SELECT {', '.join(Prediction._fields)} FROM predictions"
_DETAILS, _POOL = map(COLUMNS.index, ("details", "pool"))
_WINDOWS = {
    "pool": "pool = ?",
    "source": "source = ? AND base_rate IS NULL",
    "risks": "source = ? AND base_rate IS NOT NULL",
}
FOREVER = float("inf")
_CLOCKS_MAY_DIFFER = 86_400.0


class _Window(NamedTuple):
    scores: list[float]
    base_rate: float | None
    latest: float
    records: dict[float, Record]  # For the prior last asked about. Most steps ask for records that have not changed.


def find_predictions(
    store: Store, where: str = "1", *values: object, order: str = "id", limit: int = -1
) -> list[Prediction]:
    """List the predictions that match a condition.

    For `store/queries/`: `where` and `order` are SQL over the table `predictions`, never a user's text.
    """
    return list(stream_predictions(store, where, *values, order=order, limit=limit))


def stream_predictions(store: Store, where: str, *values: object, order: str, limit: int = -1) -> Iterator[Prediction]:
    query = f"{_SELECT} WHERE {where} ORDER BY {order}"
    if limit < 0:  # To sort under any limit, SQLite makes a temporary table.
        return map(_prediction, store.db.execute(query, values))
    return map(_prediction, store.db.execute(f"{query} LIMIT ?", (*values, limit)))


def prediction_in(row: Sequence[Any]) -> Prediction:
    """The prediction in a whole row of its table, which also holds its pool and whether it counts."""
    return _prediction([*row[:_POOL], *row[_POOL + 1 : -1]])


def _prediction(row: Sequence[Any]) -> Prediction:
    fields = list(row)
    fields[_DETAILS : _DETAILS + 2] = json.loads(f"[{row[_DETAILS] or '{}'},{row[_DETAILS + 1] or '{}'}]")
    return Prediction._make(fields)


def predictions_of(store: Store, subject: Subject, limit: int = -1) -> list[Prediction]:
    """A subject's predictions and its aliases', latest first."""
    return find_predictions(store, "pool = ?", pool_of(store, subject.id), order="+id DESC", limit=limit)


def source_record(store: Store, source: str, at: float = FOREVER) -> Record:
    """A source's record, from what had been observed by `at`.

    Rare risks are left out. A good one is right one time in four, which says nothing about the source's other calls.
    """
    return _record(_window(store, "source", source, at), 0.5)


def risks_record(store: Store, source: str) -> Record:
    """A source's record on rare risks, held against their base rate."""
    window = _read_window(store, "risks", source, _horizon(store))
    return _record(window, 0.5 if window.base_rate is None else window.base_rate)


def subject_record(store: Store, subject: Subject, at: float = FOREVER, prior: float | None = None) -> Record:
    """A subject's record, from what had been observed by `at`.

    The prior is its source's record, or for a rare risk the base rate.
    """
    window = _window(store, "pool", subject_pool(store, subject), at)
    if prior is None:
        prior = source_record(store, subject.source, at).confidence if window.base_rate is None else window.base_rate
    return _record(window, prior)


def _record(window: _Window, prior: float) -> Record:
    if prior not in window.records:
        window.records.clear()
        window.records[prior] = record_of(window.scores, prior, window.base_rate)
    return window.records[prior]


def _window(store: Store, kind: str, value: str, at: float) -> _Window:
    """The latest scores of a source or a pool, as of a time.

    The newest window is cached. A backfill asks about an earlier time, and must not see what came after.
    """
    key, at = ("scores", kind, value), _horizon(store) if at == FOREVER else at
    if (newest := store.cache.get(key)) is None:
        newest = store.cache[key] = _read_window(store, kind, value, FOREVER)
    return newest if newest.latest <= at else _read_window(store, kind, value, at)


def _horizon(store: Store) -> float:
    """What a wrong clock dated later than this would otherwise fill the window until that day came."""
    return store.clock() + _CLOCKS_MAY_DIFFER


def _read_window(store: Store, kind: str, value: str, at: float) -> _Window:
    rows = store.db.execute(
        f"""SELECT accuracy, base_rate, observed_at FROM predictions WHERE counted AND {_WINDOWS[kind]}
        AND observed_at <= ? ORDER BY observed_at DESC, id DESC LIMIT {WINDOW}""",
        (value, at),
    ).fetchall()
    rates = [row[1] for row in rows if row[1] is not None]
    return _Window(
        [row[0] for row in rows], sum(rates) / len(rates) if rates else None, rows[0][2] if rows else 0.0, {}
    )
