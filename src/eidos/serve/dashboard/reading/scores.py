"""Each source's record, with the points of its two charts."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from eidos.core.confidence import ENOUGH, WINDOW, interval
from eidos.serve.dashboard.axes import thinned
from eidos.store.log import Store
from eidos.store.queries.dashboard import latest_scores
from eidos.views.accuracy import SOURCES, TrackRecord

_MOST_SCORES = 2_000
_POINTS = 60


class Point(NamedTuple):
    """The rolling window as it stood at a time."""

    at: float
    n: int
    accuracy: float
    low: float
    high: float
    confidence: float


class SourceScores(NamedTuple):
    whole: TrackRecord
    history: list[Point]


def source_scores(store: Store, records: Sequence[TrackRecord]) -> list[SourceScores]:
    """The sources that have a score, Eidos's own first."""
    wholes = {one.record.source: one for one in records if one.record.name is None and one.record.n}
    ordered = (wholes[source] for source in dict.fromkeys((*SOURCES, *wholes)) if source in wholes)
    return [SourceScores(one, _history(store, one)) for one in ordered]


def _history(store: Store, whole: TrackRecord) -> list[Point]:
    """A source's rolling accuracy over time.

    It starts where there are enough scores to mean something, and ends at the source's record.
    """
    scores = latest_scores(store, whole.record.source, whole.record.base_rate is not None, _MOST_SCORES)
    first = min(max(ENOUGH // 2, len(scores) // 10), WINDOW, len(scores))
    points = []
    for end in thinned(range(first, len(scores) + 1), _POINTS):
        window = scores[max(end - WINDOW, 0) : end]
        n, right = len(window), sum(one.accuracy for one in window)
        points.append(Point(window[-1].at, n, right / n, *interval(right, n), fmean(one.confidence for one in window)))
    return points
