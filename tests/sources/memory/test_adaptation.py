import random

import pytest

from benchmarks.simulated_agent import driven_by
from eidos.sources.memory.adaptation import adapt_weights
from eidos.sources.memory.estimators import METHODS
from eidos.sources.memory.profiles import Profile
from eidos.sources.memory.rated_recalls import RatedRecall, Recalled
from eidos.sources.memory.settings import MemorySettings
from eidos.sources.memory.weights import DEFAULTS, DIMENSIONS, contributions, named


def cycle(profile, trials, method="count"):
    return adapt_weights(
        profile, trials, [METHODS[method].tally(one) for one in trials], MemorySettings(method)
    ).profile


def trial(frequencies, helpful):
    return RatedRecall(
        [Recalled((1, value, 0, 0, 1), (), 1 if n == helpful else -1) for n, value in enumerate(frequencies)], 1
    )


def biased_trial(chance, weights, helps):
    """The best six of twelve by importance, so that what is rated is already biased by rank. Some values tie."""
    pool = [
        (chance.random(), chance.choice((0, 0, 0.25)), chance.random(), chance.choice((0, 0.5)), 1) for _ in range(12)
    ]
    best = sorted(pool, key=lambda one: -sum(contributions(weights, one)))[:6]
    return RatedRecall([Recalled(one, (), 1 if helps(one) else -1) for one in best], len(best))


@pytest.mark.parametrize("dimension", DIMENSIONS)
@pytest.mark.parametrize("method", METHODS)
def test_the_dimension_that_drives_usefulness_gains_most_and_the_ranking_improves(simulated, method, dimension):
    """A high learning rate keeps this short. `python -m benchmarks adaptation` runs it at the default."""
    agent, rule = simulated.twin(MemorySettings(method, learning_rate=1)), driven_by(dimension)
    before = agent.quality(rule)
    for _ in range(2):
        agent.work(rule, recalls=20)
    gains = {name: agent.memory.weights[name] - default for name, default in named(DEFAULTS).items()}
    assert max(gains, key=gains.get) == dimension and gains[dimension] > 0.02
    assert agent.quality(rule) > before


@pytest.mark.parametrize("method", METHODS)
def test_random_feedback_moves_no_weight_more_than_two_hundredths_in_200_cycles(method):
    chance, profile = random.Random(0), Profile()
    for _ in range(200):
        trials = [biased_trial(chance, profile.weights, lambda _: chance.random() < 0.3) for _ in range(10)]
        profile = cycle(profile, trials, method)
        assert profile.weights == pytest.approx(DEFAULTS, abs=0.02)


def test_a_steady_share_of_six_tenths_takes_fifty_cycles_from_20_to_25():
    trials, profile = [trial([0, 1], helpful=n < 120) for n in range(200)], Profile()
    for _ in range(50):
        profile = cycle(profile, trials)
    assert named(profile.weights)["frequency"] == pytest.approx(0.25)


def test_a_share_that_is_not_significant_moves_nothing():
    assert cycle(Profile(), [trial([0, 1], helpful=n < 12) for n in range(20)]).weights == DEFAULTS


@pytest.mark.parametrize("method", METHODS)
def test_ties_at_the_median_are_no_evidence(method):
    trials = [trial([0, 0, 0, 0, 1], helpful=n % 5) for n in range(500)]
    assert cycle(Profile(), trials, method).weights == DEFAULTS


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("values", "sign"), [([1, 0, 0, 0, 0], 1), ([0, 1, 1, 1, 1], -1)])
def test_the_one_that_differs_from_a_tied_median_is_evidence(method, values, sign):
    weights = named(cycle(Profile(), [trial(values, helpful=0)] * 30, method).weights)
    assert sign * (weights["frequency"] - 0.2) > 0.001


def test_regression_gives_no_credit_for_merely_going_with_the_cause():
    chance = random.Random(0)

    def shown():
        cause = chance.random()
        return Recalled((cause, (cause + chance.random()) / 2, 0, 0, 1), (), 1 if chance.random() < cause else -1)

    trials = [RatedRecall([shown() for _ in range(10)], 10) for _ in range(50)]
    assert (
        cycle(Profile(), trials, "count").weights[1] > 0.2 >= cycle(Profile(), trials, "regression").weights[1] - 5e-4
    )


def test_a_change_of_method_starts_its_evidence_afresh():
    trials = [trial([0, 1], helpful=1)] * 30
    assert cycle(cycle(Profile(), trials), trials, "bayesian").sums == cycle(Profile(), trials, "bayesian").sums
