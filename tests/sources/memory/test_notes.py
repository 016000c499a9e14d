import random

import pytest

from eidos import BadInput, Eidos
from eidos.store.log import Store
from tests.support.memories import bytes_in, memory_of, recalled
from tests.support.stores import events_of


def test_a_revision_keeps_the_id_and_the_earlier_wording(memory):
    note = memory.remember("The proxy listens on alpha.")
    revised = memory.revise(note.id.upper(), "The proxy listens on bravo.")
    assert (revised.id, revised.revisions) == (note.id, 1)
    assert [one.text for one in memory.revisions(note.id)] == [note.text, revised.text]
    assert (recalled(memory, "alpha"), recalled(memory, "bravo")) == ([], [revised.text])


def test_a_revision_leaves_no_duplicate_to_give_the_old_wording(memory):
    note, _ = (memory.remember("The proxy listens on alpha.") for _ in range(2))
    memory.revise(note.id, "The proxy listens on bravo.")
    assert recalled(memory, "proxy") == ["The proxy listens on bravo."]


def test_a_revision_to_the_same_words_changes_nothing(memory):
    note = memory.remember("The proxy is slow.")
    assert memory.revise(note.id, note.text) == note


def test_the_latest_revision_wins_after_the_clock_was_set_back(memory, clock):
    note = memory.remember("The proxy listens on alpha.")
    clock.skip(-3)
    memory.revise(note.id, "The proxy listens on bravo.")
    assert recalled(memory, "proxy") == ["The proxy listens on bravo."]


def test_a_superseded_note_and_its_duplicates_are_kept_but_not_recalled(memory):
    old = memory.remember("Staging needs the VPN.", thread="ops")
    memory.remember("staging needs the VPN")
    new = memory.supersede(old.id, "Staging is public now.")
    assert new.thread == "ops"
    assert recalled(memory, "staging VPN") == [new.text]
    assert [note.state for note in memory.notes()] == ["active", "superseded", "superseded"]


def test_a_note_is_recalled_until_it_expires(memory, clock):
    note = memory.remember("The freeze lasts a week.", expires_at="2025-03-08")
    assert recalled(memory, "freeze") == [note.text]
    clock.skip(7)
    assert (recalled(memory, "freeze"), memory.notes()[0].state) == ([], "expired")


@pytest.mark.parametrize("slept", [False, True])
def test_an_expiry_can_be_put_off_after_it_has_passed(memory, slept):
    note = memory.remember("The freeze lasts a week.")
    assert memory.expire(note.id).state == "expired"
    if slept:
        memory.sleep()
    assert memory.expire(note.id, "2026-01-01").state == "active"
    assert recalled(memory, "freeze") == [note.text]


def test_a_revision_brings_an_expired_note_back(memory):
    note = memory.expire(memory.remember("The freeze lasts a week.").id)
    memory.sleep()
    assert memory.revise(note.id, "The freeze is for good.").state == "active"
    assert recalled(memory, "freeze") == ["The freeze is for good."]


def test_forgetting_leaves_no_bytes_of_any_wording_on_the_disk(home):
    with Eidos() as eidos:
        memory = eidos.memory("builder")
        memory.remember("The rest of it stays.")
        for _ in range(3):
            note = memory.remember("Ask about `zqxjkv` in src/wvbnmk.py", thread="pqzzrt")
        memory.sleep()
        memory.revise(note.id, "Ask 東京都 about Hjkkqw")
        memory.feedback(memory.recall("zqxjkv hjkkqw").id, {note.id: "positive"})
        words = [word.encode() for word in ("zqxjkv", "wvbnmk", "pqzzrt", "hjkkqw", "東京")]
        assert all(word in bytes_in(home) for word in words)
        assert len(memory.forget(note.id)) == 3
        assert not [word for word in words if word in bytes_in(home).lower()]
        assert (recalled(memory, "rest hjkkqw"), memory.reflections()) == (["The rest of it stays."], [])


def test_forgetting_leaves_no_copy_in_pages_that_were_split(home):
    chance, store = random.Random(1), Store(str(home / "store.db"))
    memory, words = memory_of(store), {}
    with store.writing():
        for _ in range(1500):
            word = "".join(chance.choices("bcdfghjkmpqvwxz", k=12))
            text = f"deploy `{word}` to " + "host " * chance.randint(1, 60)
            words[memory.remember(text, created_at=chance.random() * 1e9).id] = word.encode()
    kept, *forgotten = words
    with store.writing():
        for id in forgotten[::2]:
            memory.forget(id)
    stored = bytes_in(home)
    store.close()
    assert words[kept] in stored
    assert not [id for id in forgotten[::2] if words[id] in stored]


def test_a_forgotten_note_does_not_come_back_from_a_copy(memory, store):
    note = memory.remember("The door code is on the fridge.", created_at="2025-01-01")
    copied = events_of(store)
    memory.forget(note.id)
    other = Store()
    with other.writing():
        for event in [*events_of(store)[::-1], *copied]:
            other.append(event)
    assert memory_of(other).notes() == []
    with pytest.raises(BadInput, match="was forgotten"):
        memory.remember(note.text, created_at="2025-01-01")


def test_one_agent_cannot_change_another_agents_note(memory, store):
    note = memory.remember("Staging needs the VPN.")
    with pytest.raises(BadInput, match="tester has no memory"):
        memory_of(store, "tester").forget(note.id)


def test_a_projects_notes_never_appear_in_another(store, clock):
    shop, blog = (memory_of(store, project=name) for name in ("shop", "blog"))
    for n in range(3):
        shop.remember(f"Shop deploy {n} runs `deploy.sh`.")
    shop.remember("Every deploy needs a ticket.", everywhere=True)
    memory_of(store).remember("An old deploy note.")
    shop.sleep()
    seen = {"Every deploy needs a ticket.", "An old deploy note."}
    assert {one.text for one in blog.recall("deploy").results} == {one.text for one in blog.notes()} == seen
    assert (len(shop.recall("deploy").results), len(shop.reflections()), blog.reflections()) == (5, 1, [])


def test_the_same_note_in_two_projects_is_kept_in_both(store, clock):
    shop, blog = (memory_of(store, project=name) for name in ("shop", "blog"))
    first, second = (one.remember("Staging needs the VPN.", created_at=5) for one in (shop, blog))
    assert shop.sleep().merged == 0
    assert shop.forget(first.id) == [first.id]
    assert [one.id for one in blog.notes()] == [second.id]
