"""Replay logged feedback under other settings, to see which would have ranked best.

The replay is prequential: each recall is scored with the weights learned before it, and only then learned from.
"""

import math
from collections.abc import Sequence
from itertools import product
from operator import mul
from statistics import fmean, stdev
from typing import NamedTuple

from eidos.sources.memory.adaptation import adapt, adapt_weights, daily_cycles, is_ready
from eidos.sources.memory.estimators import METHODS, Sums
from eidos.sources.memory.files.episodes import MOST_RECALLED
from eidos.sources.memory.profiles import Profile
from eidos.sources.memory.rated_recalls import RatedRecall, Recalled
from eidos.sources.memory.reranker import agreement, score
from eidos.sources.memory.settings import MemorySettings
from eidos.sources.memory.signals import PRIOR
from eidos.sources.memory.weights import DEFAULTS, Weights, named

LEARNING_RATES, THRESHOLDS = (0.005, 0.01, 0.05), (50, 100, 200)
MOST_RECALLS = 2_000
_RECALLS_A_CYCLE = 10
_Z = 1.96


class Comparison(NamedTuple):
    """How one choice of settings would have ranked.

    `agreement` is how often the better rated of two memories ranked higher, averaged over `n` recalls. `gain` is its
    lead over the default weights, which `low` and `high` bound at 95%.
    """

    method: str
    learning_rate: float
    threshold: int
    n: int
    agreement: float
    gain: float
    low: float
    high: float
    weights: dict[str, float]


class FileHits(NamedTuple):
    """Of `n` recalls of files, how many put an opened one among the first five: with learning, and without."""

    n: int
    adapted: int
    fixed: int


def file_hits(recalls: Sequence[RatedRecall], settings: MemorySettings) -> FileHits | None:
    """Rank each recall of files again, with the weights and the reranker that a daily sleep would have had by then."""
    recalls = recalls[-MOST_RECALLS:]
    profile, adapted = Profile(), 0
    waiting: list[RatedRecall] = []
    for day in daily_cycles(recalls):
        adapted += sum(_hit(one, profile) for one in day if one.of_files)
        waiting += day
        if is_ready(profile, waiting, settings):
            profile, waiting = adapt(profile, waiting, settings).profile, []
    files = [one for one in recalls if one.of_files]
    return FileHits(len(files), adapted, sum(_hit(one, Profile()) for one in files)) if files else None


def _hit(recall: RatedRecall, profile: Profile) -> bool:
    def rank(one: Recalled) -> float:
        return -score(sum(map(mul, profile.reranker.coefficients, one.signals)), profile.weights, one.dimensions)

    return any(one.rating > 0 for one in sorted(recall.shown, key=rank)[:MOST_RECALLED])


def compare(recalls: Sequence[RatedRecall]) -> list[Comparison]:
    """Score each choice of settings, best first. Empty until two recalls have had ratings that differ."""
    recalls = recalls[-MOST_RECALLS:]
    fixed = _agreements(recalls, DEFAULTS)
    if len(fixed) < 2:
        return []
    tallies = {name: [method.tally(recall) for recall in recalls] for name, method in METHODS.items()}
    rows = []
    for method, rate, threshold in product(METHODS, LEARNING_RATES, THRESHOLDS):
        agreements, weights = _replay(recalls, tallies[method], MemorySettings(method, rate, threshold))
        gains = [ours - theirs for ours, theirs in zip(agreements, fixed, strict=True)]
        gain, half = fmean(gains), _Z * stdev(gains) / math.sqrt(len(gains))
        figures = len(gains), fmean(agreements), gain, gain - half, gain + half
        rows.append(Comparison(method, rate, threshold, *figures, named(weights)))
    return sorted(rows, key=lambda row: -row.gain)


def _replay(
    recalls: Sequence[RatedRecall], tallies: Sequence[Sums], settings: MemorySettings
) -> tuple[list[float], Weights]:
    profile, used, agreements = Profile(), 0, []
    for start in range(0, len(recalls), _RECALLS_A_CYCLE):
        end = start + _RECALLS_A_CYCLE
        agreements += _agreements(recalls[start:end], profile.weights)
        if is_ready(profile, recalls[used:end], settings):
            profile, used = adapt_weights(profile, recalls[used:end], tallies[used:end], settings).profile, end
    return agreements, profile.weights


def _agreements(recalls: Sequence[RatedRecall], weights: Weights) -> list[float]:
    return [one for recall in recalls if (one := agreement(recall, PRIOR, weights)) is not None]
