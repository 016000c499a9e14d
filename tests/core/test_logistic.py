import random
from math import exp

from hypothesis import given
from hypothesis import strategies as st

from eidos.core.logistic import Defaults, Scale

ONE_SIGN = Defaults(0.0, {"size": Scale(0.0, 1.0, -0.4)})


def taught(base, weight, runs, belief=None):
    belief, chance = belief or ONE_SIGN.prior(), random.Random(1)
    for _ in range(runs):
        size = chance.gauss(0, 1)
        belief = belief.after([1.0, size], float(chance.random() < 1 / (1 + exp(-base - weight * size))))
    return belief


def test_it_finds_the_true_weights():
    """Old outcomes fade, which leaves a standard error of about 0.1."""
    base, weight = taught(1.0, -1.0, 3_000).mean
    assert abs(base - 1.0) < 0.3
    assert abs(weight + 1.0) < 0.3


def test_a_default_that_is_wrong_for_this_work_is_overturned():
    assert taught(0.0, 1.5, 100).mean[1] > 0


def test_it_follows_an_agent_that_changes():
    assert taught(-1.5, 0.0, 1_500, taught(1.5, 0.0, 5_000)).probability([1.0, 0.0]) < 0.35


def test_an_absent_sign_is_usual_and_an_extreme_one_is_bounded():
    assert ONE_SIGN.vector({}) == [1.0, 0.0]
    assert ONE_SIGN.vector({"size": 1e9}) == [1.0, 4.0]


@given(st.lists(st.tuples(st.floats(-4, 4), st.booleans()), max_size=60))
def test_each_outcome_moves_the_forecast_its_own_way(runs):
    belief = ONE_SIGN.prior()
    for size, succeeded in runs:
        before, belief = belief.probability([1.0, size]), belief.after([1.0, size], float(succeeded))
        assert 0 < belief.probability([1.0, size]) < 1
        assert (belief.probability([1.0, size]) > before) == succeeded
