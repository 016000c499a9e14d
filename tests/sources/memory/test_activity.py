import pytest

from tests.support.memories import rate_recalls

ONE, OTHER = "Staging needs the VPN.", "Staging resets every night."


@pytest.mark.parametrize("echo", [ONE, ONE.upper(), f"- {ONE}\n- {OTHER}", f"1. {OTHER}\n2. {ONE}"])
def test_text_that_was_just_recalled_is_not_stored_again(memory, echo):
    ids = {memory.remember(text).id for text in (ONE, OTHER)}
    memory.recall("staging")
    assert memory.remember(echo).id in ids
    assert len(memory.notes()) == 2


def test_recalled_text_with_something_new_is_stored(memory):
    memory.remember(ONE)
    memory.recall("staging")
    assert memory.remember(f"{ONE} So does production.").text.endswith("production.")


def test_the_same_words_a_day_later_are_a_repetition(memory, clock):
    memory.remember(ONE)
    memory.recall("staging")
    clock.skip(1)
    memory.remember(ONE)
    assert len(memory.notes()) == 2


def test_a_sleep_that_is_due_runs_at_the_next_write_and_not_at_a_recall(memory, clock):
    rate_recalls(memory, 10)
    memory.remember("Not due yet.")
    clock.skip(1)
    memory.recall("deploy")
    assert memory.weight_history() == []
    memory.remember("Due now.")
    assert [change.reason for change in memory.weight_history()] == ["adapted"]
