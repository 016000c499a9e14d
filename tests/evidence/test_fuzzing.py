"""No text breaks a reader of shell. `python -m benchmarks shell` checks that their time is linear."""

import pytest

from eidos.core.steps import Step
from eidos.evidence.shell.commands import split
from eidos.evidence.writes import writes
from eidos.sources.rewrites.matching import apply_edits, find_edits
from eidos.sources.rewrites.rules import Rule
from tests.support.shell import PIECES, soup

TEXTS = {
    "short": lambda: soup(1, 3000, pieces=(*PIECES, "\0", "\udcff", "²", "[[", "]]", "\u2028")),
    "long": lambda: soup(2, 100, longest=400),
    "repeated": lambda: (f"{piece}{gap}" * 1200 for piece in PIECES for gap in ("", " ")),
}


@pytest.mark.parametrize("kind", TEXTS)
def test_the_tolerant_readers_take_any_text(kind):
    for text in TEXTS[kind]():
        assert all(command.words or command.redirects for command in split(text))
        assert all(isinstance(write.path, str) for write in writes(Step("", "Bash", "shell", {}, 0.0, text)))


@pytest.mark.parametrize("kind", TEXTS)
def test_a_rewrite_of_any_text_changes_only_the_pattern(kind):
    for text in TEXTS[kind]():
        assert apply_edits(text, find_edits(text, [Rule("old", "NEW", "*")])).replace("NEW", "old") == text
