"""One cycle of adaptation. Pure: a profile and the feedback that is new give the next profile."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.sources.memory import reranker
from eidos.sources.memory.methods import METHODS, Estimate, Sums
from eidos.sources.memory.profiles import Profile
from eidos.sources.memory.settings import Settings
from eidos.sources.memory.trials import Trial
from eidos.sources.memory.weights import DIMENSIONS, SIGNIFICANT, faded, stepped


class Cycle(NamedTuple):
    """`significant` holds the dimensions that moved by their own evidence."""

    profile: Profile
    significant: dict[str, Estimate]


def is_ready(profile: Profile, trials: Sequence[Trial], settings: Settings) -> bool:
    return bool(trials) and profile.feedback + sum(trial.ratings for trial in trials) >= settings.threshold


def adapt(profile: Profile, trials: Sequence[Trial], settings: Settings) -> Cycle:
    """Move the five weights and the reranker."""
    learned = reranker.learn(profile.reranker, profile.weights, trials)
    tallies = [METHODS[settings.method].tally(trial) for trial in trials]
    return adapt_weights(profile._replace(reranker=learned), trials, tallies, settings)


def adapt_weights(profile: Profile, trials: Sequence[Trial], tallies: Sequence[Sums], settings: Settings) -> Cycle:
    """A dimension whose excess over chance is significant moves by the learning rate times the new excess."""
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
        feedback=profile.feedback + sum(trial.ratings for trial in trials),
        since=max(trial.at for trial in trials),
        method=settings.method,
        sums=running,
    )
    return Cycle(adapted, significant)
