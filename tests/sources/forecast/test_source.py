"""The forecast in the loop, and what it learns."""

import pytest

from eidos.config.settings import Config
from eidos.core.moments import Reply
from eidos.core.steps import Prompt, Session, Stop
from eidos.evidence.timeline import Timeline
from eidos.loop import track
from eidos.sessions.feed import Live
from eidos.sessions.replay.feed import Replayed
from eidos.sources.forecast import source
from eidos.sources.forecast.defaults import DEFAULTS
from eidos.sources.forecast.estimate import forecast
from eidos.sources.forecast.learning import learned_by
from eidos.store.log import Store
from eidos.store.records import find_predictions
from tests.support.stores import assert_rebuilds_and_converges, events_of
from tests.support.work import FAILED, PASSED, edit, read, shell

CLEAN = [read(), edit(), shell("pytest", PASSED)]
MESSY = [*(read(f"{n}.py", "x\n" * 90) for n in range(40)), edit(new="y\n" * 99), shell("python app.py", FAILED, 1)]
DONE = Stop("Done.", 0, True)


def run(store, number, succeeded=None, items=(*CLEAN, DONE), agent="builder"):
    """Replay a session at a time given by its number, and return its forecasts."""
    with store.writing():
        feed = Replayed(store, Config(), Session("python", f"s{number}", "shop", agent=agent))
        for place, item in enumerate(items):
            feed.feed(item._replace(at=1_000.0 * number + place))
        feed.end(succeeded)
    return find_predictions(store, "session = ? AND name = 'success'", f"s{number}")


def chance(store, agent="builder", **options):
    with store.reading():
        return forecast(Timeline(CLEAN), "Done.", store=store, agent=agent, **options).probability


def test_clean_work_is_likely_and_messy_work_is_not_and_each_says_why():
    clean, messy = (
        forecast(Timeline(CLEAN), "Done.", finished=True),
        forecast(Timeline(MESSY), "Still failing.", finished=False),
    )
    assert clean.probability > 0.7 > 0.3 > messy.probability
    assert str(clean.reasons[0]) == "for: it had little to read"
    assert "against: it was cut off before it finished" in map(str, messy.reasons)


@pytest.mark.parametrize(("succeeded", "accuracy"), [(True, 1.0), (False, 0.0), (None, None)])
def test_a_stop_is_forecast_before_its_outcome_is_known_and_scored_by_it(store, succeeded, accuracy):
    (made,) = run(store, 1, succeeded)
    assert (made.source, made.name, made.predicted_outcome, made.accuracy) == ("judge", "success", "success", accuracy)
    assert made.confidence == forecast(Timeline(CLEAN), "Done.", finished=True).probability


def test_a_later_stop_closes_the_earlier_forecast_without_a_score(store):
    made = run(store, 1, True, [*CLEAN, DONE, Prompt("Now add a flag.", 0), *CLEAN, DONE])
    assert [one.status(0) for one in made] == ["unscored", "scored"]


def test_a_low_forecast_never_blocks(store):
    feed = Live(store, Config(), Session("python", "s", "shop"), lambda *_: [source])
    assert feed.stop(Stop("I was unable to.", 1.0, False)) == Reply()
    assert find_predictions(store)[0].predicted_outcome in ("success", "failure")


def test_a_subagent_gets_no_forecast(store):
    Live(store, Config(), Session("python", "s", "shop", thread="t"), lambda *_: [source]).stop(DONE)
    assert find_predictions(store) == []


def test_each_agent_learns_from_its_own_outcomes_and_never_from_later_ones(store):
    untaught = chance(store)
    for number in range(1, 11):
        run(store, number, False)
    assert chance(store) < 0.4
    assert chance(store, "another") == chance(store, at=500.0) == untaught
    assert_rebuilds_and_converges(store)


def test_a_backfill_ends_with_the_same_weights(store):
    other = Store()
    for number in (1, 2, 3, 4):
        run(store, number, number % 2 == 0)
        run(other, 5 - number, (5 - number) % 2 == 0)
    assert chance(store) == chance(other)


def test_a_corrected_outcome_is_learned_again(store):
    (made,) = run(store, 1, False)
    assert chance(store) < chance(store, "another")
    track.observe(store, made.id, True)
    assert chance(store) > chance(store, "another")


def test_stored_weights_are_used_until_there_is_more_to_learn(store):
    assert learned_by(store, "builder", 9e9).belief == DEFAULTS.prior()
    run(store, 1, True)
    assert [event.type for event in events_of(store)].count("entry.forecast") == 1
    assert learned_by(store, "builder", 9e9).newer is None


def test_weights_are_stored_seldom_and_a_new_process_arrives_at_the_same(store):
    for number in range(1, 61):
        run(store, number, number % 3 > 0)
    remembered = chance(store)
    store.cache.clear()
    assert learned_by(store, "builder", 9e9).newer is not None
    assert chance(store) == pytest.approx(remembered, abs=1e-4)
    assert [event.type for event in events_of(store)].count("entry.forecast") < 15


def test_the_users_correction_settles_the_forecast_and_a_question_does_not(store):
    (corrected,) = run(store, 1, items=[*CLEAN, DONE, Prompt("It is still failing.", 0)])
    (asked,) = run(store, 2, items=[*CLEAN, DONE, Prompt("Is it still failing?", 0)])
    assert (corrected.accuracy, corrected.observer, asked.observer) == (0.0, "user", None)


def test_corrections_alone_do_not_drive_the_forecast_to_zero(store):
    for number in range(1, 61):
        run(store, number, items=[*CLEAN, DONE, *[Prompt("It is still failing.", 0)] * (number % 3 == 0)])
    assert 0.55 < chance(store) < 0.75
