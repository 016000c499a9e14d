"""Lessons that an earlier release or a teammate stored, and lessons that disagree."""

import pytest

from eidos.core.events import Event, fresh_key
from eidos.core.lessons import Definition, Fix, definition_event, fix_text, lesson_id
from eidos.sources.lessons import curation
from tests.support.working import PASSED, PROJECT


def store_lesson(place, intent, error, fix, purpose="", trigger=()):
    """As it is after three sessions met it and found `fix`."""
    signature = f"{intent}: {error}"
    id, cue = lesson_id(PROJECT, signature), intent.split()[0]
    lesson = Definition(id, PROJECT, "learned", f"`{intent}` fails", intent, purpose, signature, trigger, cue=cue)
    with place.store.writing():
        place.store.append(definition_event(fresh_key(), lesson, place.time()))
        for session in "abc":
            place.store.append(Event(fresh_key(), "lesson.met", place.time(), PROJECT, {"session": session}, {}, id))
            data = {"session": session, "fix": fix.key}
            place.store.append(Event(fresh_key(), "lesson.fixed", place.time(), PROJECT, data, fix_text(fix), id))
    return id


@pytest.mark.parametrize(
    ("intent", "purpose", "fix"),
    [
        ("just test:all", "tests", Fix("Use `just test`", ("does just test",))),
        ("cargo test", "tests", Fix("Use `cargo test --lib`", ("does cargo test", "option --lib"))),
        ("git pull", "", Fix("Run `git stash` first", ("does git stash",), first=True)),
        ("Edit", "", Fix("Pass `replace_all=True`", ("does Edit", "sets replace_all=True"))),
        ("shipit send", "", Fix("Use `shipit send --config …`", ("does shipit send", "option --config"))),
        ("shipit send", "", Fix("Use `shipit send --run 9182736455`", ("does shipit send", "option --run"))),
    ],
)
def test_a_stored_fix_that_does_harm_is_no_longer_advised(place, intent, purpose, fix):
    store_lesson(place, intent, "no luck", fix, purpose)
    assert (place.lesson().fix, place.session().briefing) == ("", "")


def test_a_stored_fix_for_any_files_is_still_advised(place):
    store_lesson(place, "pytest", "no settings", Fix("Use `./runtests.py …`", ("does runtests.py",)), "tests")
    assert place.lesson().fix == "Use `./runtests.py`"


def test_a_stored_last_line_of_a_task_runner_is_no_lesson(place):
    store_lesson(place, "mise run lint", "error task failed", Fix("Run `mise install` first", ("does x",), True))
    assert place.lessons() == []


def test_a_stored_error_that_is_now_a_known_fault_keeps_its_id_and_the_users_choice(place):
    id = store_lesson(place, "terraform plan", "error: module not installed", Fix())
    curation.mute_lesson(place.store, id)
    place.session().run("terraform plan", "Error: Module not installed", 1)
    lesson = place.lesson()
    assert (lesson.id, lesson.state, lesson.sessions, lesson.fix) == (id, "muted", 4, "Run `terraform init` first")


TO_YARN = ("npm test", "error: the lock file is foreign", 1), ("yarn test", PASSED)
TO_NPM = ("yarn test", "error: the cache is corrupt here", 1), ("npm test", PASSED)


@pytest.mark.parametrize(
    ("sessions", "advised"),
    [([TO_YARN, TO_NPM] * 3 + [TO_YARN], "Use `yarn test`"), ([TO_YARN] * 5 + [TO_NPM] * 3, "Use `npm test`")],
    ids=["the better proven", "the later after a change"],
)
def test_of_two_opposite_fixes_only_one_is_advised(place, sessions, advised):
    for calls in sessions:
        place.repeat(*calls, times=1)
    assert sorted(one.fix for one in place.lessons()) == ["", advised]


def test_an_option_is_not_both_asked_for_and_against(place):
    for _ in range(3):
        place.repeat(("stack up", "error: the cache is cold here", 1), ("stack up --warm",), times=1)
        place.repeat(("stack up --warm", "error: --warm needs a cache server", 1), ("stack up",), times=1)
    assert [one.fix for one in place.lessons()] == ["", ""]


def test_a_clean_run_dated_far_ahead_retires_nothing(place):
    place.teach(3)
    today = place.now
    place.now += 3_650 * 86_400
    place.session().run("pytest", PASSED)
    place.now = today
    assert place.lesson().state == "proven"
