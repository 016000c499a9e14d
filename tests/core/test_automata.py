import sys
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from eidos.core import automata
from eidos.core.automata import Automaton

LETTERS = "abé "
LONG = "x" * 3_000_000


@given(st.lists(st.text(LETTERS, min_size=1, max_size=3), unique=True), st.text(LETTERS), st.booleans())
def test_every_match_is_found_in_the_order_of_their_ends_before_and_after_it_is_built(words, text, as_bytes):
    if as_bytes and words:
        words, text = [word.encode() for word in words], text.encode()
    spans = [(start, end) for end in range(len(text) + 1) for start in range(end) if text[start:end] in words]
    expected = [(words.index(text[start:end]), start, end) for start, end in spans]
    finder = Automaton(words)
    assert finder.matches(text) == expected
    assert finder.matches(LONG.encode() if isinstance(text, bytes) else LONG) == []
    assert finder.matches(text) == expected
    for threshold in (float("inf"), 0):  # As a small automaton, and as a DFA.
        with patch.object(automata, "_WORTH_A_DFA", threshold), patch.object(finder, "_next_build", 1):
            assert finder.matches(text) == expected


def test_the_library_is_loaded_only_for_much_text(monkeypatch):
    monkeypatch.delitem(sys.modules, "ahocorasick_rs", raising=False)
    finder = Automaton(["npm"])
    finder.matches("a npm")
    assert "ahocorasick_rs" not in sys.modules
    finder.matches(LONG)
    assert ("ahocorasick_rs" in sys.modules) == (sys.version_info < (3, 15))


def test_the_library_is_not_needed(monkeypatch):
    monkeypatch.setitem(sys.modules, "ahocorasick_rs", None)
    assert Automaton(["npm"]).matches(f"a npm{LONG}") == [(0, 2, 5)]
