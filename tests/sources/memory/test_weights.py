import pytest
from hypothesis import given
from hypothesis import strategies as st

from eidos.sources.memory.weights import DEFAULTS, remaining, stepped, toward

steps = st.lists(st.one_of(st.just(0), st.floats(-1, 1)), min_size=5, max_size=5)


@given(st.lists(st.tuples(steps, st.floats(0, 2000)), max_size=30))
def test_weights_keep_their_bounds_and_their_sum_through_any_steps_and_decay(moves):
    weights = DEFAULTS
    for step, idle_days in moves:
        moved = stepped(weights, step)
        weights = toward(DEFAULTS, moved, remaining(idle_days))
        for some in (moved, weights):
            assert sum(some) == pytest.approx(1, abs=1e-9)
            assert all(0.05 - 1e-12 <= weight <= 0.5 + 1e-12 for weight in some)


def test_a_weight_takes_its_whole_step_and_the_others_make_room():
    assert stepped(DEFAULTS, [0, 0.04, 0, 0, 0]) == pytest.approx([0.24, 0.24, 0.19, 0.14, 0.19])


def test_two_weights_that_both_reach_the_top_leave_the_rest_their_least():
    assert stepped(DEFAULTS, [1, 1, 0, 0, 0]) == pytest.approx([0.425, 0.425, 0.05, 0.05, 0.05])
