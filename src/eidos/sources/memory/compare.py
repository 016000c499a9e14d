"""Replay logged feedback under other settings, to see which would have ranked best.

The replay is prequential: each recall is scored with the weights learned before it, and only then learned from.
"""

import math
from collections.abc import Sequence
from itertools import product
from statistics import fmean, stdev
from typing import NamedTuple

from eidos.sources.memory.adaptation import adapt_weights, is_ready
from eidos.sources.memory.methods import METHODS, Sums
from eidos.sources.memory.profiles import Profile
from eidos.sources.memory.reranker import agreement
from eidos.sources.memory.settings import Settings
from eidos.sources.memory.signals import PRIOR
from eidos.sources.memory.trials import Trial
from eidos.sources.memory.weights import DEFAULTS, Weights, named

LEARNING_RATES, THRESHOLDS = (0.005, 0.01, 0.05), (50, 100, 200)
MOST_RECALLS = 2_000
_RECALLS_A_CYCLE = 10
_Z = 1.96


class Comparison(NamedTuple):
    """`agreement` is how often the better rated of two memories ranked higher, averaged over `n` recalls. `gain` is
    its lead over the default weights, which `low` and `high` bound at 95%."""

    method: str
    learning_rate: float
    threshold: int
    n: int
    agreement: float
    gain: float
    low: float
    high: float
    weights: dict[str, float]


def compare(trials: Sequence[Trial]) -> list[Comparison]:
    """The best first. Empty until two recalls have had ratings that differ."""
    trials = trials[-MOST_RECALLS:]
    fixed = _agreements(trials, DEFAULTS)
    if len(fixed) < 2:
        return []
    tallies = {name: [method.tally(trial) for trial in trials] for name, method in METHODS.items()}
    rows = []
    for method, rate, threshold in product(METHODS, LEARNING_RATES, THRESHOLDS):
        agreements, weights = _replay(trials, tallies[method], Settings(method, rate, threshold))
        gains = [ours - theirs for ours, theirs in zip(agreements, fixed, strict=True)]
        gain, half = fmean(gains), _Z * stdev(gains) / math.sqrt(len(gains))
        figures = len(gains), fmean(agreements), gain, gain - half, gain + half
        rows.append(Comparison(method, rate, threshold, *figures, named(weights)))
    return sorted(rows, key=lambda row: -row.gain)


def _replay(trials: Sequence[Trial], tallies: Sequence[Sums], settings: Settings) -> tuple[list[float], Weights]:
    profile, used, agreements = Profile(), 0, []
    for start in range(0, len(trials), _RECALLS_A_CYCLE):
        end = start + _RECALLS_A_CYCLE
        agreements += _agreements(trials[start:end], profile.weights)
        if is_ready(profile, trials[used:end], settings):
            profile, used = adapt_weights(profile, trials[used:end], tallies[used:end], settings).profile, end
    return agreements, profile.weights


def _agreements(trials: Sequence[Trial], weights: Weights) -> list[float]:
    return [one for trial in trials if (one := agreement(trial, PRIOR, weights)) is not None]
