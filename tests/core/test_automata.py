import sys

from hypothesis import given
from hypothesis import strategies as st

from eidos.core.automata import WordByWord, automaton

LETTERS = "abé "


@given(st.lists(st.text(LETTERS, min_size=1, max_size=3), unique=True), st.text(LETTERS), st.booleans())
def test_either_way_finds_every_match_in_the_order_of_their_ends(words, text, as_bytes):
    if as_bytes and words:
        words, text = [word.encode() for word in words], text.encode()
    spans = [(start, end) for end in range(len(text) + 1) for start in range(end) if text[start:end] in words]
    expected = [(words.index(text[start:end]), start, end) for start, end in spans]
    for finder in (automaton(words), WordByWord(words)):
        assert finder.find_matches_as_indexes(text, overlapping=True) == expected


def test_the_library_is_not_needed(monkeypatch):
    monkeypatch.setitem(sys.modules, "ahocorasick_rs", None)
    assert automaton(["npm"]).find_matches_as_indexes("a npm", overlapping=True) == [(0, 2, 5)]
