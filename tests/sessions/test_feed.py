"""Calls with no id, whose identity must survive refusals, rewrites and delays."""

import pytest

from eidos.core.predictions import OfferedAdvice
from eidos.core.steps import Stop
from eidos.sessions.keys import content_key
from eidos.store import working
from eidos.store.records import find_predictions
from tests.loop.test_stages import Doomsayer, live, replay, run, session, step
from tests.support.stores import events_of

MAKE = step("")


def calls(source):
    return [moment.call for moment, _ in source.moments]


def test_a_denied_call_and_its_retry_count_once_when_replayed(store):
    live(store, Doomsayer(OfferedAdvice("deny", "no")), guard=True).before(MAKE)
    run(live(store, Doomsayer()), MAKE)
    assert replay(store, Doomsayer(), [MAKE._replace(status="denied"), MAKE]) == [False, False]


def test_a_call_that_the_user_refused_keeps_its_number(store):
    source = Doomsayer()
    live(store, source).before(MAKE)
    run(live(store, source), MAKE)
    refused, retried, result = calls(source)
    assert refused != retried == result
    assert replay(store, Doomsayer(), [MAKE._replace(status="denied"), MAKE]) == [True, False]
    assert len(find_predictions(store)) == 2


def test_identical_calls_in_parallel_each_get_a_result(store):
    source = Doomsayer()
    feed = live(store, source)
    for turn in (feed.before, feed.before, feed.after, feed.after):
        turn(MAKE)
    assert len(set(calls(source))) == 2
    assert set(calls(source)[:2]) == set(calls(source)[2:])


def test_a_rewritten_call_keeps_its_identity_and_counts_once_under_either_command(store):
    source, as_run = (
        Doomsayer(OfferedAdvice("rewrite", "ran just", False, command="just")),
        MAKE._replace(command="just"),
    )
    for _ in range(2):
        live(store, source).before(MAKE)
        live(store, source).after(as_run)
    first, its_result, second, other_result = calls(source)
    assert first == its_result != second == other_result
    assert replay(store, Doomsayer(), [as_run, as_run]) == replay(store, Doomsayer(), [MAKE, MAKE]) == [False, False]


def test_held_context_comes_with_the_result_once(store):
    feed = live(store, Doomsayer())
    assert feed.before(MAKE, hold_context=True).context == ""
    assert [feed.after(MAKE).context, feed.after(MAKE).context] == ["careful", ""]


def test_a_late_moment_is_unheard_and_keeps_the_identity_of_its_full_text(store):
    stop = Stop("done, at great length", 5)
    feed = live(store, Doomsayer())
    feed.catch_up("before", MAKE.unfinished(), content_key(session(), MAKE))
    feed.catch_up("stop", stop._replace(text="done…"), content_key(session(), stop))
    assert [one.exposure for one in find_predictions(store)] == ["replay"]
    assert "advice" not in {event.type for event in events_of(store)}
    assert replay(store, Doomsayer(), [stop]) == [False]


@pytest.mark.parametrize("call", [step(), MAKE, step()._replace(kind="edit", command="")], ids=["id", "no id", "edit"])
def test_a_finished_call_keeps_no_mark_of_its_announcement_and_is_still_predicted_once(store, call):
    run(live(store, source := Doomsayer()), call)
    (before, _), (after, _) = source.moments
    assert (working.was_seen(store, before.key), working.was_seen(store, after.key)) == (False, True)
    assert replay(store, Doomsayer(), [call]) == [False]
    assert len(find_predictions(store)) == 1
