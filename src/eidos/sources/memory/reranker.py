"""The reranker: a logistic model of which of two recalled memories helps, updated from each rated recall.

It is online Bayesian logistic regression with a diagonal Laplace approximation (Chapelle and Li, 2011). What it learns
is used only while it has been ranking significantly better than the defaults, judged on each recall before learning
from that one. So noisy feedback cannot undo the defaults.
"""

import math
from collections.abc import Iterable, Sequence
from operator import mul, sub
from typing import NamedTuple

from eidos.sources.memory.rated_recalls import RatedRecall, Recalled, preferences
from eidos.sources.memory.signals import PRIOR
from eidos.sources.memory.weights import IMPORTANCE, SIGNIFICANT, Weights, faded, toward

_MOST_PRECISION = 200.0  # The model never becomes too sure to follow a change.


class Reranker(NamedTuple):
    """The learned model. `lead` sums how much better than the defaults it ranked, and `spread` sums the squares."""

    means: tuple[float, ...] = PRIOR
    precisions: tuple[float, ...] = (4.0,) * len(PRIOR)
    lead: float = 0.0
    spread: float = 0.0

    @property
    def proven(self) -> bool:
        return self.lead > SIGNIFICANT * math.sqrt(self.spread)

    @property
    def coefficients(self) -> tuple[float, ...]:
        """The learned coefficients once they are proven, and until then the defaults."""
        return self.means if self.proven else PRIOR

    def decayed(self, left: float) -> "Reranker":
        new = Reranker()
        means, precisions = toward(new.means, self.means, left), toward(new.precisions, self.precisions, left)
        return Reranker(means, precisions, left * self.lead, left * self.spread)


def score(relevance: float, weights: Weights, dimensions: Sequence[float]) -> float:
    return relevance + IMPORTANCE * float(sum(map(mul, weights, dimensions)))


def agreement(recall: RatedRecall, coefficients: Sequence[float], weights: Weights) -> float | None:
    """How often the better rated of two memories scores higher. None where no rating differs from another."""
    leads = [lead for _, _, lead in _leads(recall, coefficients, weights)]
    return sum((lead > 0) + (lead == 0) / 2 for lead in leads) / len(leads) if leads else None


def learn(reranker: Reranker, weights: Weights, recalls: Iterable[RatedRecall]) -> Reranker:
    for recall in recalls:
        ours, defaults = (agreement(recall, one, weights) for one in (reranker.means, PRIOR))
        if ours is not None and defaults is not None:
            gain, kept = ours - defaults, faded(1)
            means, precisions = _updated(reranker, weights, recall)
            reranker = Reranker(means, precisions, kept * reranker.lead + gain, kept**2 * reranker.spread + gain**2)
    return reranker


def _updated(reranker: Reranker, weights: Weights, recall: RatedRecall) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """The means and precisions after one recall, which is one observation however many pairs it holds."""
    pairs = _leads(recall, reranker.means, weights)
    slopes, precisions = [0.0] * len(PRIOR), list(reranker.precisions)
    for better, worse, lead in pairs:
        surprise = (1 - math.tanh(lead / 2)) / 2
        for n, difference in enumerate(map(sub, better.signals, worse.signals)):
            if difference:
                slopes[n] += surprise * difference / len(pairs)
                precisions[n] += surprise * (1 - surprise) * difference**2 / len(pairs)
    capped = tuple(min(one, _MOST_PRECISION) for one in precisions)
    return tuple(mean + slope / one for mean, slope, one in zip(reranker.means, slopes, capped, strict=True)), capped


def _leads(
    recall: RatedRecall, coefficients: Sequence[float], weights: Weights
) -> list[tuple[Recalled, Recalled, float]]:
    scores = {id(one): score(sum(map(mul, coefficients, one.signals)), weights, one.dimensions) for one in recall.shown}
    return [(better, worse, scores[id(better)] - scores[id(worse)]) for better, worse in preferences(recall)]
