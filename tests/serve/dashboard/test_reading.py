"""The figures on the pages, and the work that reading them takes."""

import doctest

import pytest

from eidos.core.predictions import Subject
from eidos.loop import track
from eidos.serve.dashboard import axes, pages, wording
from eidos.serve.dashboard.reading import bounds, sessions
from eidos.sessions.replay.examples import replay_examples
from tests.serve.dashboard.growing import History
from tests.serve.dashboard.records import fill_every_page, view_of, work


@pytest.mark.parametrize("module", [axes, bounds, wording])
def test_the_examples_in_docstrings_hold(module):
    assert doctest.testmod(module).failed == 0


def test_a_call_that_met_two_lessons_is_lost_once_and_listed_once(store):
    replay_examples(store)
    view = view_of(store)
    (twin,) = [one for one in view.repeats if one not in view.costliest]
    assert twin.title.startswith("Commands are killed")
    assert view.loss[:2] == (sum(one.calls for one in view.costliest), sum(one.seconds for one in view.costliest))


def test_each_chart_ends_at_the_record_that_accuracy_reports(store):
    fill_every_page(store)
    charted = {
        one.source: (one.history[-1].n, pytest.approx(one.history[-1].accuracy)) for one in view_of(store).sources
    }
    assert charted == {one.source: (one.n, one.accuracy) for one in track.accuracy(store) if one.name is None}


@pytest.mark.parametrize(
    ("confidence", "happened", "result"), [(0.9, 1, "right"), (0.9, 0, "wrong"), (0.02, 0, "unlikely")]
)
def test_a_small_chance_that_did_not_come_true_is_not_called_wrong(store, confidence, happened, result):
    made = track.predict(store, "it rains", Subject("agent", "weather"), confidence, None, None)
    assert wording.result(made) == "unscored"
    assert wording.result(track.observe(store, made.id, happened)[0]) == result


@pytest.mark.parametrize("length", [0, 0.5, 100, 300, 4e3, 9e4, 1e6, 3e7, 1e9])
def test_a_time_axis_of_any_length_has_a_few_distinct_ticks_on_it(length):
    axis = axes.time_axis([1.7e9, 1.7e9 + length])
    assert 1 <= len({label for _, label in axis.ticks}) == len(axis.ticks) <= 5
    assert all(axis.low <= at <= axis.high for at, _ in axis.ticks)


def test_older_sessions_are_on_later_pages(store):
    for number in range(sessions.PER_PAGE + 1):
        work(store, id=f"number-{number:02}")
    first, second = (pages.render_page(view_of(store), "sessions", page) for page in (1, 2))
    assert "number-00" not in first and "?page=2" in first
    assert "number-00" in second and "number-01" not in second


def test_three_times_the_log_takes_few_more_of_sqlites_steps(store, monkeypatch):
    """The bounds are drawn in, so that a short log is already past them."""
    for name in ("SESSIONS", "SCORES", "TURNS", "VERSIONS", "CHANGES"):
        monkeypatch.setattr(bounds, name, 20)
    history, costs = History(), []
    for more in (10 * len(history), 20 * len(history)):
        history.grow(store, more)
        costs.append({name: steps_to_render(store, name) for name in pages.PAGES})
    assert [name for name in pages.PAGES if costs[1][name] > 1.5 * costs[0][name]] == [], costs


def steps_to_render(store, name):
    steps = []
    store.cache.clear()
    store.db.set_progress_handler(lambda: steps.append(1), 100)
    pages.render_page(view_of(store), name)
    store.db.set_progress_handler(None, 0)
    return len(steps)
