"""The reranker: a logistic model of which of two recalled memories helps, updated from each rated recall.

It is online Bayesian logistic regression with a diagonal Laplace approximation (Chapelle and Li, 2011). The prior
keeps a little noisy feedback from undoing the defaults.
"""

import math
from collections.abc import Iterable, Sequence
from operator import mul, sub

from eidos.memory.signals import PRIOR
from eidos.memory.trials import Shown, Trial, preferences
from eidos.memory.weights import Weights

IMPORTANCE = 3.0  # log odds for each unit of importance
PRIOR_PRECISION = (4.0,) * len(PRIOR)
_MOST_PRECISION = 200.0  # The model never becomes too sure to follow a change.


def score(relevance: float, weights: Weights, dimensions: Sequence[float]) -> float:
    return relevance + IMPORTANCE * float(sum(map(mul, weights, dimensions)))


def score_of(shown: Shown, reranker: Sequence[float], weights: Weights) -> float:
    return score(sum(map(mul, reranker, shown.signals)), weights, shown.dimensions)


def learn(
    reranker: Sequence[float], precision: Sequence[float], weights: Weights, trials: Iterable[Trial]
) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """The new coefficients and their precisions. A recall counts as one observation, however many pairs it holds."""
    means, precisions = list(reranker), list(precision)
    for trial in trials:
        pairs = list(preferences(trial))
        scores = {id(one): score_of(one, means, weights) for one in trial.shown}
        slopes = [0.0] * len(means)
        for better, worse in pairs:
            surprise = (1 - math.tanh((scores[id(better)] - scores[id(worse)]) / 2)) / 2
            for n, difference in enumerate(map(sub, better.signals, worse.signals)):
                slopes[n] += surprise * difference / len(pairs)
                precisions[n] += surprise * (1 - surprise) * difference**2 / len(pairs)
        precisions = [min(one, _MOST_PRECISION) for one in precisions]
        means = [mean + slope / one for mean, slope, one in zip(means, slopes, precisions, strict=True)]
    return tuple(means), tuple(precisions)
