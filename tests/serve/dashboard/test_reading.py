"""Charts and wording."""

import doctest

import pytest

from eidos.core.predictions import Subject
from eidos.loop import track
from eidos.serve.dashboard import axes, wording
from tests.serve.dashboard.records import fill_every_page, view_of


@pytest.mark.parametrize("module", [axes, wording])
def test_the_examples_in_docstrings_hold(module):
    assert doctest.testmod(module).failed == 0


def test_each_chart_ends_at_the_record_that_accuracy_reports(store):
    fill_every_page(store)
    charted = {
        one.whole.record.source: (one.history[-1].n, pytest.approx(one.history[-1].accuracy))
        for one in view_of(store).sources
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
