import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eidos.sources.memory.weights import DEFAULTS, named
from eidos.store.log import Store
from tests.support.memories import Clock, memory_of, rate_recalls, recalled


@pytest.fixture
def adapted(store, clock):
    memory = memory_of(store, learning_rate=0.2)
    rate_recalls(memory, 10)
    memory.sleep()
    return memory


def gain(memory):
    return memory.weights["stability"] - 0.2


def test_a_change_says_what_moved_and_why(adapted):
    (change,) = adapted.weight_history()
    assert change.weights == adapted.weights and gain(adapted) > 0.05
    assert change.explanation.startswith("From 100 new ratings, by the count method")
    assert f"stability 0.200 to {adapted.weights['stability']:.3f} (+0.45 over chance" in change.explanation


def test_a_reset_restores_the_defaults_and_does_not_use_old_feedback_again(adapted):
    adapted.reset_weights()
    assert adapted.sleep().adapted == []
    assert adapted.weights == named(DEFAULTS)
    assert [change.reason for change in adapted.weight_history()] == ["adapted", "reset"]


def test_weights_decay_while_the_agent_is_away_and_do_not_jump_back(adapted, clock):
    learned = gain(adapted)
    clock.skip(120)
    assert gain(adapted) == pytest.approx(learned / 2)
    adapted.recall("deploy")
    assert gain(adapted) == pytest.approx(learned / 2)
    assert "after 120 days without activity" in adapted.weight_history()[-1].explanation


def test_sleeping_is_no_activity(adapted, clock):
    learned = gain(adapted)
    for _ in range(6):
        clock.skip(20)
        adapted.sleep()
    assert gain(adapted) == pytest.approx(learned / 2)


def test_weights_stay_while_the_agent_is_active(adapted, clock):
    learned = adapted.weights
    for _ in range(6):
        clock.skip(20)
        adapted.recall("deploy")
    assert adapted.weights == learned


def test_a_domain_uses_its_agents_weights_until_it_has_feedback_enough_for_its_own(adapted, store):
    review, other = (memory_of(store, domain=name) for name in ("review", "other"))
    rate_recalls(review, 9)
    review.sleep()
    assert review.weights == adapted.weights
    rate_recalls(review, 1)
    assert [change.domain for change in review.sleep().adapted] == [None, "review"]
    assert other.weights == adapted.weights != review.weights


def test_a_domain_that_is_reset_has_the_defaults(adapted, store):
    review = memory_of(store, domain="review")
    assert review.reset_weights().weights == review.weights == named(DEFAULTS) != adapted.weights


@settings(max_examples=12)
@given(st.integers(1, 60), st.lists(st.integers(0, 3), max_size=5))
def test_a_sleep_adapts_only_from_the_threshold_and_only_with_new_feedback(threshold, rounds):
    memory, ratings = memory_of(Store(clock=Clock()), threshold=threshold), 0
    for recalls in rounds:
        history = memory.weight_history()
        rate_recalls(memory, recalls)
        ratings += 10 * recalls
        assert memory.weight_history() == history
        assert len(memory.sleep().adapted) == (recalls > 0 and ratings >= threshold)
        assert ratings >= threshold or memory.weights == named(DEFAULTS)


@settings(max_examples=10)
@given(st.sampled_from(["Builder", "builder2", "builder:review", "%", "*"]), st.integers(1, 8))
def test_one_agents_notes_and_feedback_change_nothing_for_another(name, recalls):
    store = Store(clock=lambda: 1.7e9)
    memory, other = memory_of(store, threshold=1), memory_of(store, name, threshold=1, learning_rate=1)
    memory.remember("deploy with `make ship`")
    memory.remember("deploy step 0")
    before = memory.recall("deploy step").results
    rate_recalls(other, recalls)
    for n in range(3):
        other.remember(f"`make ship` {n}")
    assert other.sleep().adapted
    assert memory.sleep() == ("builder", [], 0, 0, 0, 0)
    assert (memory.recall("deploy step").results, memory.weights) == (before, named(DEFAULTS))
    assert recalled(other, "make ship deploy", 99).count("deploy with `make ship`") == 0
