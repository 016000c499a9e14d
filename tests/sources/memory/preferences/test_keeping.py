from eidos.core.steps import Prompt
from eidos.evidence.obligations.stated import STATED
from eidos.store.projections.entries import find_entries
from eidos.store.queries.memory import preferences_in_force
from tests.support.memories import memory_of
from tests.support.stores import assert_rebuilds_and_converges
from tests.support.transcripts import START


def in_force(desk):
    return [one.text for one in preferences_in_force(desk.store, desk.project, desk.now)]


def rules(store):
    return [one.text["sentence"] for one in find_entries(store, STATED) if one.text and "held_since" not in one.data]


def test_the_user_is_told_once_what_was_kept_and_how_to_undo_it(desk, store):
    notice = desk.turn("Fix the build. Never amend a commit.").notice
    memory = memory_of(store, "default")
    (note,) = memory.notes()
    assert (note.text, note.kind, note.project) == ("Never amend a commit.", "preference", "shop")
    assert notice == f"Eidos will remember `Never amend a commit.` (to undo: eidos memory forget {note.id})"
    assert desk.turn("never amend a commit").notice == ""
    memory.forget(note.id)
    assert desk.turn("Amend the commit").context == ""


def test_a_later_statement_supersedes_the_one_that_it_contradicts(desk, store):
    for prompt in ("Use yarn, not npm.", "Never amend a commit.", "Use npm, not yarn."):
        desk.turn(prompt)
    assert in_force(desk) == ["Use npm, not yarn.", "Never amend a commit."]
    assert "Use yarn, not npm." not in rules(store)
    assert "Use npm, not yarn." in rules(store)
    assert_rebuilds_and_converges(store)


def test_an_older_statement_that_is_replayed_later_does_not_win(desk):
    desk.turn("Use npm, not yarn.")
    desk.replay("Use yarn, not npm.", "Done.", start=START - 9_000)
    assert in_force(desk) == ["Use npm, not yarn."]


def test_a_rule_follows_what_the_user_does_to_its_preference(desk, store):
    desk.turn("Use yarn, not npm.")
    memory = memory_of(store, "default")
    note = memory.revise(memory.notes()[0].id, "Use pnpm, not npm.")
    assert rules(store) == ["Use pnpm, not npm."]
    note = memory.supersede(note.id, "Use bun, not npm.")
    desk.now += 1
    assert rules(store) == in_force(desk) == ["Use bun, not npm."]
    desk.now += 1
    memory.expire(note.id)
    assert rules(store) == in_force(desk) == []


def test_a_subagents_prompt_and_one_that_a_harness_wrote_are_not_the_users(desk):
    desk.session().prompt(Prompt("Never amend a commit.", desk.now, typed=False))
    desk.turn("Never amend a commit.", session=desk.session(thread="helper"))
    assert in_force(desk) == []


def test_a_programs_own_agent_neither_keeps_nor_hears_preferences(desk):
    desk.turn("Never amend a commit.")
    desk.turn("I prefer aisle seats.", session=desk.session(agent="booking"))
    assert in_force(desk) == ["Never amend a commit."]
    assert desk.turn("Amend my booking", session=desk.session(agent="booking")).context == ""
