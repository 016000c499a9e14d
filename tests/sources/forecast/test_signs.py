from math import expm1

import pytest

from eidos.core.steps import Prompt, Stop
from eidos.evidence.timeline import Timeline
from eidos.sources.forecast.defaults import DEFAULTS
from eidos.sources.forecast.signs import SIGNS, EndedWork, read_signs
from tests.support.work import FAILED, PASSED, edit, read, shell, tool

GREEN, RED = shell("pytest", PASSED), shell("pytest", FAILED, 1)


def counts(history, message="Done.", finished=True):
    signs = read_signs(EndedWork(Timeline(history).latest_work(), message, finished))
    return {name: round(expm1(value)) for name, value in signs.items()}


EXAMPLES = [
    ("steps", 3, counts([read(), edit(), GREEN])),
    ("lines_read", 7, counts([read(output="x\n" * 7), edit()])),
    ("lines_read", 10, counts([tool("search", "x" * 1_200)])),
    ("lines_read", 100, counts([read(output="x\n" * 5_000)])),
    ("lines_changed", 3, counts([edit(new="a\nb"), edit("README.md")])),
    ("unchanged", 0, counts([edit()])),
    ("unchanged", 1, counts([shell("echo 1 > try.py"), shell("rm try.py")])),
    ("cut_off", 1, counts([edit()], finished=False)),
    ("cut_off", 0, counts([edit()], finished=None)),
    ("unverified", 1, counts([GREEN, edit(), shell("git diff")])),
    ("unverified", 1, counts([edit(), shell("pytest | tail", FAILED)])),
    ("unverified", 0, counts([edit(), shell("python app.py")])),
    ("untested", 1, counts([edit(), shell("python app.py")])),
    ("untested", 0, counts([edit(), GREEN])),
    ("unresolved", 1, counts([edit(), RED, shell("git status")])),
    ("unresolved", 0, counts([edit(), RED, GREEN])),
    ("repeats", 2, counts([read(), read(), read(), read(output="new")])),
    ("second_thoughts", 1, counts([edit(new="# Hmm, is this right\nx = 2  # the limit")])),
    ("doubtful", 1, counts([edit()], "I couldn’t run it.")),
    ("doubtful", 0, counts([edit()], "Fixed.")),
]


@pytest.mark.parametrize(("sign", "expected", "found"), EXAMPLES)
def test_a_sign_reads_as_its_example_says(sign, expected, found):
    assert found[sign] == expected


def test_every_sign_has_an_example_and_a_default_that_warns():
    assert {sign for sign, _, _ in EXAMPLES} == set(SIGNS) == set(DEFAULTS.scales)
    assert all(scale.weight < 0 for scale in DEFAULTS.scales.values())


def test_the_task_is_no_sign():
    assert counts([Prompt("Fix a typo.", 0), edit()]) == counts([Prompt("Prove it. Maybe?\n" * 99, 0), edit()])


def test_only_the_latest_turn_that_changed_something_counts():
    first = [Prompt("one", 0), read(), read("b.py"), edit(), Stop("Done.", 0)]
    second = [Prompt("two", 0), edit("b.py"), GREEN, Stop("Done.", 0)]
    assert counts(first + second)["steps"] == 2
    assert counts([*first, *second, Prompt("commit it", 0), shell("git commit -m x")])["steps"] == 3
