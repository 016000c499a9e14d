"""Each source's latest scores: over time, against its confidence, and by what was predicted."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from eidos.core.calibration import Reliability, reliability
from eidos.core.confidence import ENOUGH, WINDOW, interval
from eidos.core.lessons import SOURCE as LESSONS
from eidos.serve.dashboard.reading import bounds
from eidos.sources.rewrites.rules import SOURCE as RULES
from eidos.store.log import Store
from eidos.store.queries.dashboard import Score, latest_scores, scoring_sources

MOST_SOURCES = 12
FIX_PREVENTS = "this fix prevents it"
# The sources that Eidos has itself, in the order in which they are shown.
TITLES: Mapping[str, str] = {
    LESSONS: "Lessons and memory",
    RULES: "Rewrite rules",
    "judge": "The judge",
    "agent": "The agent's own claims",
}
_KINDS = {"fails": "this call will fail", "fix": FIX_PREVENTS}
_POINTS = 60


class Point(NamedTuple):
    """The rolling window as it stood at a time."""

    at: float
    n: int
    accuracy: float
    low: float
    high: float
    confidence: float


class Part(NamedTuple):
    """Some of a source's scores. `base_rate` is what chance would score, where they name a rare risk."""

    name: str
    reliability: Reliability
    base_rate: float | None


class SourceScores(NamedTuple):
    source: str
    reliability: Reliability
    history: list[Point]
    kinds: list[Part]
    agents: list[Part]

    @property
    def title(self) -> str:
        return TITLES.get(self.source, self.source)


def source_scores(store: Store) -> list[SourceScores]:
    """Eidos's own sources, then those that scored last."""
    sources = scoring_sources(store)
    others = [one for one in sources if one not in TITLES]
    return [_summary(store, one) for one in [*(one for one in TITLES if one in sources), *others][:MOST_SOURCES]]


def _summary(store: Store, source: str) -> SourceScores:
    scores = latest_scores(store, source, bounds.SCORES)
    kinds = _parts(scores, lambda one: _kind(source, one.name))
    agents = _parts(scores, lambda one: " · ".join(filter(None, (one.agent, one.model))))
    return SourceScores(source, _reliability(scores), _history(scores), kinds, agents)


def _history(scores: Sequence[Score]) -> list[Point]:
    """The source's record, which leaves out rare risks. It starts where there are enough scores to mean something."""
    scores = [one for one in scores if one.base_rate is None] or scores
    first = min(max(ENOUGH // 2, len(scores) // 10), WINDOW, len(scores))
    points = []
    for end in bounds.thinned(range(first, len(scores) + 1), _POINTS):
        window = scores[max(end - WINDOW, 0) : end]
        n, right = len(window), sum(one.accuracy for one in window)
        points.append(Point(window[-1].at, n, right / n, *interval(right, n), fmean(one.confidence for one in window)))
    return points


def _kind(source: str, name: str) -> str:
    """Lessons and rules are many, and have pages of their own, so here they are pooled."""
    if source == LESSONS and name.startswith("lesson:"):
        return _KINDS.get(name.rpartition(":")[2], name)
    return "the replacement will succeed" if source == RULES and name.startswith("rewrite:") else name


def _parts(scores: Iterable[Score], name_of: Callable[[Score], str]) -> list[Part]:
    groups: dict[str, list[Score]] = {}
    for score in scores:
        groups.setdefault(name_of(score), []).append(score)
    parts = [Part(name, _reliability(group), _base_rate(group)) for name, group in groups.items() if name]
    return sorted(parts, key=lambda part: (-part.reliability.n, part.name))


def _base_rate(scores: Iterable[Score]) -> float | None:
    rates = [one.base_rate for one in scores if one.base_rate is not None]
    return fmean(rates) if rates else None


def _reliability(scores: Iterable[Score]) -> Reliability:
    return reliability([(one.confidence, one.accuracy) for one in scores])
