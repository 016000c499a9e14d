import pytest

from eidos.core.confidence import record_of
from eidos.core.events import key_of, ulid


@pytest.mark.parametrize(
    ("scores", "standing"),
    [
        ([], "new"),
        ([1] * 9, "new"),
        ([1] * 9 + [0], "trusted"),
        ([1] * 8 + [0] * 2, "steady"),
        ([0.8] * 30, "steady"),
        ([1] * 5 + [0] * 5, "steady"),
        ([1] * 4 + [0] * 6, "review"),
    ],
)
def test_standing_is_above_or_below_its_bounds_over_ten_scores(scores, standing):
    assert record_of(scores).standing == standing


@pytest.mark.parametrize(("right", "standing"), [(5, "trusted"), (2, "steady"), (1, "review"), (0, "review")])
def test_a_rare_risk_is_held_against_its_base_rate(right, standing):
    assert record_of([1] * right + [0] * (20 - right), base_rate=0.05).standing == standing


def test_confidence_moves_from_the_prior_to_the_scores():
    assert record_of([], prior=0.7).confidence == 0.7
    assert record_of([1, 1], prior=0.5).confidence == 0.75


def test_keys_and_ids_are_derived_as_stored_logs_expect():
    key = key_of("claude", "s1", "c1", "before")
    assert key == "e5cddf3fe72d76d8fa6d86e5a569828f"
    assert ulid(1469918176.385, key) == "01ARYZ6S41WQ6XYFZ75NVDHYKD"
