"""One cycle of adaptation. Pure: a profile and the feedback that is new give the next profile."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.core.times import DAY
from eidos.sources.memory import reranker
from eidos.sources.memory.estimators import METHODS, Estimate, Sums
from eidos.sources.memory.profiles import Profile
from eidos.sources.memory.rated_recalls import RatedRecall
from eidos.sources.memory.settings import MemorySettings
from eidos.sources.memory.weights import DIMENSIONS, SIGNIFICANT, faded, stepped


class Cycle(NamedTuple):
    """The adapted profile, and the dimensions that moved by their own evidence."""

    profile: Profile
    significant: dict[str, Estimate]


def is_ready(profile: Profile, recalls: Sequence[RatedRecall], settings: MemorySettings) -> bool:
    return bool(recalls) and profile.feedback + sum(recall.ratings for recall in recalls) >= settings.threshold


def daily_cycles(recalls: Sequence[RatedRecall]) -> list[list[RatedRecall]]:
    """Split a backlog, such as a replayed history's, into the cycles that a daily sleep would have had."""
    cycles: list[list[RatedRecall]] = []
    for recall in recalls:
        if not cycles or recall.at - cycles[-1][0].at >= DAY:
            cycles.append([])
        cycles[-1].append(recall)
    return cycles


def adapt(profile: Profile, recalls: Sequence[RatedRecall], settings: MemorySettings) -> Cycle:
    """Move the five weights and the reranker."""
    learned = reranker.learn(profile.reranker, profile.weights, recalls)
    tallies = [METHODS[settings.method].tally(recall) for recall in recalls]
    return adapt_weights(profile._replace(reranker=learned), recalls, tallies, settings)


def adapt_weights(
    profile: Profile, recalls: Sequence[RatedRecall], tallies: Sequence[Sums], settings: MemorySettings
) -> Cycle:
    """Move each weight whose excess over chance is significant, by the learning rate times the new excess."""
    running = profile.sums if profile.method == settings.method else ()
    significant = {}
    if tallies := [tally for tally in tallies if tally]:
        new, kept = [sum(column) for column in zip(*tallies, strict=True)], faded(len(tallies))
        running = tuple(kept * old + more for old, more in zip(running or [0.0] * len(new), new, strict=True))
        estimates = zip(DIMENSIONS, METHODS[settings.method].estimate(new, running), strict=True)
        significant = {name: estimate for name, estimate in estimates if abs(estimate.z) >= SIGNIFICANT}
    steps = [settings.learning_rate * significant[name].excess if name in significant else 0 for name in DIMENSIONS]
    adapted = profile._replace(
        weights=stepped(profile.weights, steps),
        cycles=profile.cycles + 1,
        feedback=profile.feedback + sum(recall.ratings for recall in recalls),
        since=max(recall.at for recall in recalls),
        method=settings.method,
        sums=running,
    )
    return Cycle(adapted, significant)
