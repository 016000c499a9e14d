"""Measuring the base rates that findings are held against."""

from collections import deque
from collections.abc import Collection

from eidos.sources.changes.history.blame import Landing
from eidos.sources.changes.weights import BaseRates

_RECENT = 500
_STRENGTH = 20


class RateCounter:
    """The base rates so far. A change counts once its horizon has passed, since issues show early and quiet late."""

    def __init__(self) -> None:
        self._lines: deque[bool] = deque(maxlen=_RECENT)
        self._changes: deque[bool] = deque(maxlen=_RECENT)

    def __len__(self) -> int:
        return len(self._changes)

    def count(self, landing: Landing) -> None:
        if landing.size:
            self._changes.append(bool(landing.issue))
        controls = (watch for watch in landing.watches if watch.prediction is None)
        self._lines.extend(bool(watch.issue) for watch in controls if watch.issue or not watch.dropped)

    @property
    def current(self) -> BaseRates:
        assumed = BaseRates()
        return BaseRates(_smoothed(self._lines, assumed.line), _smoothed(self._changes, assumed.change))


def _smoothed(seen: Collection[bool], assumed: float) -> float:
    return round((sum(seen) + _STRENGTH * assumed) / (len(seen) + _STRENGTH), 4)
