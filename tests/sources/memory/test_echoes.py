import json

import pytest

from eidos.views.memory import describe
from tests.support.memories import memory_of

ONE, OTHER = "Staging needs the VPN.", "Staging resets every night."


@pytest.mark.parametrize(
    "echo",
    [
        ONE,
        ONE.upper(),
        f"- {ONE}\n- {OTHER}",
        f"1. {OTHER}\n2. {ONE}",
        f"As noted earlier: '{ONE}'",
        f"<memory>{ONE}</memory>",
        "staging requires a VPN",
        "Every night, staging resets.",
    ],
)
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


@pytest.mark.parametrize(
    ("recalled", "text"),
    [
        ("The proxy calls the gateway.", "The gateway calls the proxy."),
        ("Clean up with git branch -d old", "Clean up with git branch -D old"),
        ("The proxy waits 30 seconds.", "The proxy waits 60 seconds."),
        ("Restart the proxy before a deploy.", "Restart the proxy after a deploy."),
        ("The proxy needs a token.", "No: the proxy needs a token."),
        ("The proxy cache is on.", "The proxy cache is off."),
    ],
)
def test_a_small_change_of_meaning_is_no_echo(memory, recalled, text):
    memory.remember(recalled)
    memory.recall(recalled)
    assert memory.remember(text).text == text


def test_a_recall_as_json_is_an_echo(memory):
    note = memory.remember(ONE)
    assert memory.remember(json.dumps(describe(memory.recall("staging")))).id == note.id


def test_what_a_hook_told_the_agent_is_not_stored_again(desk, store):
    desk.turn("Never amend a pushed commit.")
    memory = memory_of(store, "default", project="shop")
    memory.remember(desk.turn("Commit it").context)
    assert len(memory.notes()) == 1
