import re
from pathlib import Path

import pytest

from eidos.sources.memory.preferences.detection import preferences_in
from eidos.sources.memory.preferences.forms import FORMS, VETOES


def wrong_in(name):
    lines = Path(__file__).with_name(name).read_text().splitlines()[1:]
    return [line for line in lines if bool(preferences_in(line[2:])) != line.startswith("+")]


def test_the_phrasings_that_shaped_the_matcher_are_told_apart():
    assert wrong_in("phrasings.txt") == [
        "+ Avoid using any in TypeScript.",
        "+ Remember to use British spelling in the docs.",
        "- Keep in mind that the meeting is at three.",
    ]


def test_of_thirty_fresh_phrasings_of_each_kind_few_are_missed_and_fewer_wrongly_kept():
    marks = [line[0] for line in wrong_in("held_out.txt")]
    assert marks.count("+") <= 5
    assert marks.count("-") <= 1


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.example)
def test_each_form_keeps_its_example(form):
    assert form.fits(form.example.lower().rstrip("."))
    assert preferences_in(form.example) == [form.example]


@pytest.mark.parametrize(("veto", "example"), VETOES.items())
def test_each_veto_stops_its_example(veto, example):
    assert re.search(veto, example.lower())
    assert preferences_in(example) == []


def test_only_the_sentences_themselves_are_kept():
    prompt = "The build is red. Two rules:\r\n- Never amend a pushed commit.\r\n- ALWAYS SIGN COMMITS\r\nCan you look?"
    assert preferences_in(prompt) == ["Never amend a pushed commit.", "ALWAYS SIGN COMMITS"]


@pytest.mark.parametrize(
    "prompt",
    [
        "The reviewer wrote:\nNever use globals.",
        "Its output: Done. Always run the installer twice.",
        'The guide has "Be careful. Never use globals. Be kind." in it.',
        "> Never use globals.",
        "~~~\nNever use globals.\n~~~",
        "See\n```\nNever use globals.\n```",
        "09:14:02 INFO Started. Never use globals.",
        "[warn] Deprecated. Always use the new client.",
        "# Plan\n\nNever use globals.",
        "You are a careful reviewer. Always cite the line.",
        "Eidos, from this project's track record:\n- Never use globals.",
        "Rewrite the importer. " * 30 + "Never use globals.",
    ],
)
def test_pasted_text_and_a_briefs_constraints_are_not_kept(prompt):
    assert preferences_in(prompt) == []


def test_an_explicit_form_is_kept_from_a_long_prompt():
    assert preferences_in("Rewrite the importer. " * 30 + "From now on, avoid globals.") == [
        "From now on, avoid globals."
    ]
