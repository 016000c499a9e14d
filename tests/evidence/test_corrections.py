import random

import pytest

from eidos.evidence.corrections import PATTERNS, correction_in, is_question, statements


@pytest.mark.parametrize("example", [example for _, example in PATTERNS])
def test_each_pattern_reads_its_example(example):
    assert correction_in(example)[1:] == ("uv", "pip")


@pytest.mark.parametrize(
    ("prompt", "right", "wrong"),
    [
        ("no, we use pnpm here, not npm", "pnpm", "npm"),
        ("Please use `uv add` instead of `pip install` in this repo!", "uv add", "pip install"),
        ("That broke. Don’t use npm. Use bun instead.", "bun", "npm"),
        ("Why did that fail? Always run make test rather than go test.", "make test", "go test"),
    ],
)
def test_a_plain_correction_names_what_to_use(prompt, right, wrong):
    assert correction_in(prompt)[1:] == (right, wrong)


@pytest.mark.parametrize(
    "prompt",
    [
        "Should we use uv, not pip?",
        "why use uv instead of pip",
        "use uv, not pip?",
        "Use the first one, not the second.",
        "The docs say to use uv, not pip, but I doubt it.",
        "> use uv, not pip\nthat is what the README says",
        "```\nuse uv, not pip\n```",
        "Use uv, not pip. " + "Then write the report. " * 40,
    ],
)
def test_a_question_a_quotation_or_a_task_is_no_correction(prompt):
    assert correction_in(prompt) is None


def test_questions_are_told_from_statements():
    assert statements("Still failing. Did you run it? do we need this\nDo it again") == [
        "Still failing.",
        "Do it again",
    ]
    assert is_question("ok, is it fixed")


def test_any_prompt_is_read_without_an_error():
    chance, pieces = (
        random.Random(0),
        ["use", "not", "uv", "`", ",", ".", "?", "don't", "instead of", "\n", "no", "```"],
    )
    found = [correction_in(" ".join(chance.choices(pieces, k=chance.randrange(12)))) for _ in range(2_000)]
    assert all(one.right and one.wrong for one in found if one)


def test_a_correction_ends_with_its_sentence():
    assert (
        correction_in("Use bun, not npm, for scripts. Then call the bank.").sentence == "Use bun, not npm, for scripts."
    )
