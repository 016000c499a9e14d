"""Replaying into an upgraded store what an earlier release has replayed."""

import pytest

from eidos.loop.track import observe
from eidos.sessions.replay import stamps
from eidos.sources.claims import stopping
from eidos.sources.lessons import known_faults
from eidos.sources.lessons.curation import add_lesson, edit_lesson, mute_lesson
from eidos.store import packs
from eidos.store.lessons.catalog import list_lessons
from eidos.store.log import Store
from eidos.store.migrations import FORMAT_1_ENDED
from eidos.store.queries.events import count_events, events_after
from eidos.store.queries.predictions import session_predictions
from eidos.views.claims import flagged_claims
from tests.support.histories import replay_into
from tests.support.transcripts import START, claude_rows, ran, story, write

IDS = ["a", "b", "c"]


@pytest.fixture
def folder(tmp_path):
    steps = ran("rg total", "bash: rg: command not found", 127), ran("pytest", "1 failed, 2 passed in 0.1s", 1)
    for number, id in enumerate(IDS):
        items = story("Fix the total", *steps, "All tests pass.", start=START + 600 * number)
        write(tmp_path / "runs" / f"{id}.jsonl", claude_rows(id, items))
    return tmp_path / "runs"


@pytest.fixture
def upgraded(folder, monkeypatch):
    """Makes a store as an earlier release left it: its flags name no folder, and it worded a lesson otherwise."""

    def make(**selection):
        store, diagnoses = Store(), known_faults.diagnoses

        def reworded(call):
            return (one._replace(lesson=one.lesson._replace(title="Old words")) for one in diagnoses(call))

        with monkeypatch.context() as earlier:
            earlier.setattr(stamps, "READER_VERSION", 1)
            earlier.setattr(stopping, "folder_key", lambda _: None)
            earlier.setattr(known_faults, "diagnoses", reworded)
            replay_into(store, folder, **selection)
        with store.writing():
            store.set_local(FORMAT_1_ENDED, store.clock())
        assert titles(store) == ["Old words"]
        return store

    return make


def titles(store):
    with store.reading():
        return [one.title for one in list_lessons(store)]


def conclusions(store):
    events = (event for _, event in events_after(store, 0, 10_000))
    return sorted(one[:6] for one in events if one.type.startswith(("prediction", "outcome", "lesson")))


def fresh(folder, **selection):
    replay_into(store := Store(), folder, **selection)
    return store


@pytest.mark.parametrize("packed", [False, True])
def test_the_record_becomes_that_of_a_first_replay_and_then_stays(folder, upgraded, monkeypatch, packed):
    store = upgraded()
    if packed:
        monkeypatch.setattr(packs, "PACKED_AFTER", -60)
        monkeypatch.setattr(packs, "LATEST_KEPT", 1)
        assert list(packs.pack_old_events(store))
    assert replay_into(store, folder).new.sessions == 3
    assert conclusions(store) == conclusions(fresh(folder))
    assert titles(store) == ["`rg` is not installed"]
    assert {flag.session for flag in flagged_claims(store, IDS)} == set(IDS)

    before = count_events(store)
    monkeypatch.setattr(stamps, "READER_VERSION", 99)
    assert replay_into(store, folder).new.sessions == 0
    assert count_events(store) == before


def test_what_the_user_stored_stays(folder, upgraded):
    store = upgraded()
    (lesson,) = list_lessons(store)
    edit_lesson(store, lesson.id, fix="Ask me")
    mute_lesson(store, lesson.id)
    add_lesson(store, lesson.project, "Be brief")
    flag = next(one for one in session_predictions(store, "a") if one.name == "tests.contradicted")
    observe(store, flag.id, 0)
    replay_into(store, folder)
    kept = [(one.state, one.fix, one.calls) for one in list_lessons(store)]
    assert kept == [("yours", "", 0), ("muted", "Ask me", 3)]
    assert {one.session for one in flagged_claims(store, IDS)} == {"b", "c"}


def test_a_session_whose_transcript_is_gone_keeps_its_marks_and_its_fork_does_not_count_them_again(folder, upgraded):
    items = story("Fix the total", ran("rg total", "bash: rg: command not found", 127), start=START)
    write(folder / "fork.jsonl", claude_rows("fork", [*items, *story("Go on", "Later.", start=START + 9e3)], uuids="a"))
    store = upgraded()
    (folder / "a.jsonl").unlink()
    replay_into(store, folder)
    assert [(one.sessions, one.calls) for one in list_lessons(store)] == [(3, 3)]
    assert {flag.session for flag in flagged_claims(store, IDS)} == {"b", "c"}


def test_a_scored_run_waits_for_its_outcome_to_be_given_again(folder, upgraded):
    outcomes = dict.fromkeys(IDS, False)
    store = upgraded(outcomes=outcomes)
    assert replay_into(store, folder).new.sessions == 0
    replay_into(store, folder, outcomes=outcomes)
    assert conclusions(store) == conclusions(fresh(folder, outcomes=outcomes))


def test_a_log_that_a_team_shares_is_left_whole(folder, upgraded):
    store = upgraded()
    with store.writing():
        store.set_local("sync.cursor team", 1)
    before = conclusions(store)
    replay_into(store, folder)
    assert conclusions(store) == before
    assert flagged_claims(store, IDS) == []
