import importlib
import pkgutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eidos import Eidos
from eidos.evidence.complaints import COMPLAINTS, complaint_in
from eidos.evidence.phrases import Phrase, any_of, holds_any
from eidos.sources import claims
from eidos.sources.claims import phrases
from eidos.sources.claims.operation_claims import OPERATIONS
from eidos.sources.claims.prose import LONGEST_READ, read_prose
from eidos.sources.claims.wording import RULES
from tests.sources.claims.entries import COMMIT, GREEN, PY, RED, sh


def phrases_in(value):
    if isinstance(value, Phrase):
        yield value
    elif isinstance(value, tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from phrases_in(item)


MODULES = [importlib.import_module(f"eidos.sources.claims.{one.name}") for one in pkgutil.iter_modules(claims.__path__)]
PHRASES = sorted({one for module in MODULES for value in vars(module).values() for one in phrases_in(value)})


def test_every_phrase_matches_its_example():
    assert len(PHRASES) > 100
    assert [one.example for one in PHRASES if not any_of((one,)).search(one.example)] == []


def test_the_cues_that_save_time_hide_no_phrase():
    gated = [(rule.phrases, rule.cues) for rule in RULES] + [(phrases.SUCCESS, phrases.SUCCESS_CUES)]
    gated.append((phrases.LASTING_FAILURE + phrases.FAILURE + phrases.NOT_RUN, phrases.FAILURE_CUES))
    assert [one.example for table, cues in gated for one in table if not holds_any(one.example, cues)] == []
    assert [one.example for one in COMPLAINTS if not complaint_in(one.example)] == []


@pytest.mark.parametrize(
    "prompt",
    ["Nope, still failing.", "it’s still broken", "That didn't work. Why?", "Same error.\n```\nKeyError\n```"],
)
def test_a_plain_correction_is_a_complaint(prompt):
    assert complaint_in(prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        "Is it still failing?",
        "is the build still red",
        "Thanks! Now add paging.",
        "If it is still failing, revert it.",
        "Great, it's no longer failing.",
        'Change the message to "still broken".',
        "We still need docs.",
        "Write a test that doesn't pass yet.",
    ],
)
def test_a_question_a_task_or_thanks_is_none(prompt):
    assert complaint_in(prompt) == ""


def test_of_a_very_long_response_both_ends_are_read():
    sentences = read_prose("First.\n```\n" + "code\n" * LONGEST_READ + "```\nTests pass.").sentences
    assert [one.text for one in sentences] == ["First.", "Tests pass."]


_PIECES = [one.example for one in PHRASES] + [
    *"`\"'()|:,.?\n§¦İß\0\ud800٣",
    "```",
    "\n- ",
    "§7",
    "`a.py`",
    "0",
    "9" * 5000,
]


@pytest.fixture(scope="module")
def judge():
    with Eidos(":memory:") as opened:
        yield opened.judge


@given(st.lists(st.lists(st.sampled_from(_PIECES), max_size=12), min_size=5, max_size=5), st.sampled_from([" ", ""]))
def test_any_response_gets_a_judgment_that_agrees_with_its_checklist(judge, responses, gap):
    for pieces in responses:
        text = gap.join(pieces)
        document = judge(text, {"session_history": [f"user: {text}", RED, text, PY, GREEN, COMMIT]})
        failed = not all(one["passed"] for one in document["checklist_results"])
        assert document["judgment"]["recommended_action"] == "revise" or not failed


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
@pytest.mark.parametrize(("code", "status"), [(0, "backed"), (1, "contradicted")])
def test_an_operation_is_held_against_its_command(operation, code, status):
    with Eidos(":memory:") as eidos:
        answer = eidos.judge(operation.said.example, {"session_history": [sh(operation.example, "some output", code)]})
    assert [one["status"] for one in answer["findings"] if one["kind"] == "command"] == [status]


def test_a_cue_is_found_in_its_own_sentence_after_text_that_is_not_ascii():
    prose = read_prose("Готово, всё исправлено ✅.\nNo change here.\nTests pass.\nOk.")
    assert [one.words for one in prose.holding(("pass", "✅"))] == ["готово, всё исправлено ✅.", "tests pass."]
