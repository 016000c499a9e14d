"""Text as the terms that it is searched by. A change here needs a migration, so that the index is rebuilt."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from eidos.core.stop_words import STOP

# What no suffix rule can join: each group is a word and its irregular forms.
_IRREGULAR = """become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, child children, choose chose chosen, come came, draw drew drawn, drive drove driven, eat ate eaten,
    feel felt, find found, fly flew flown, forget forgot forgotten, freeze froze frozen, get got gotten,
    give gave given, go went gone goes, grow grew grown, hang hung, hear heard, hide hid hidden, hold held,
    index indices, keep kept, know knew known, leave left, lose lost, make made, meet met, pay paid, person people,
    run ran, say said, see saw seen, sell sold, send sent, sing sang sung, speak spoke spoken, spend spent,
    take took taken, teach taught, tell told, think thought, throw threw thrown, win won, write wrote written"""
_BASE_FORMS = {form: group.split()[0] for group in _IRREGULAR.split(",") for form in group.split()}

_HAN = "\u3400-\u9fff\U00020000-\U0003134f"
_UNSPACED = f"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc\uac00-\ud7a3{_HAN}"
_LETTER = f"(?:[^\\W_{_UNSPACED}]|[\u0900-\u0963\u0981-\u0dff])"  # Indic vowel signs are not letters to `re`.
_WORD = r"({0}++(?:(?:[-./\\]|_++|::)_*+{0}++)*+)"
_TOKEN = f"([{_UNSPACED}]+)|{_WORD.format(_LETTER)}"
_ASCII_TOKEN = "()" + _WORD.format("[A-Za-z0-9]")  # The wide ranges take a hook 5 ms to compile.
_HUMP = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+"
_ARTICLE = "^(?:[\u0648\u0628\u0643\u0641]?\u0627\u0644|\u05d5?\u05d4)(?=...)"  # of Arabic and Hebrew
_LONGEST = 64
_ROOT = 5
_idle_stemmers: list[sqlite3.Connection] = []  # A thread takes one out while it uses it.


def terms_of(text: str) -> list[str]:
    """Stems without stop words. An identifier gives its whole and its parts; unspaced scripts give character pairs.

    >>> terms_of("We ran parseHTTPHeader")
    ['run', 'parsehttphead', 'pars', 'http', 'header']
    """
    if not text.isascii():
        text = re.sub("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f]", "", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", text)
    text = re.sub(r"\b([CcFf])#", r"\1sharp", text.replace("++", "pp"))
    tokens = re.findall(_ASCII_TOKEN if text.isascii() else _TOKEN, text)
    terms = [term for run, word in tokens for term in (_pairs(run) if run else _word_terms(word))]
    return terms or [word.lower() for _, word in tokens]


def _pairs(run: str) -> Iterator[str]:
    """Overlapping pairs, the usual unit where words have no spaces. One Han character is often a word as well."""
    yield from (run[n : n + 2] for n in range(max(len(run) - 1, 1)))
    if len(run) > 1:
        yield from re.findall(f"[{_HAN}]", run)


@lru_cache(maxsize=1 << 16)
def _word_terms(word: str) -> tuple[str, ...]:
    if len(word) > 1 and word.isupper() and word.lower() in STOP:  # An acronym, such as WHO or IT.
        return (word.lower(),)
    pieces = [word]
    for separator in (r"[/\\]", r"\.|::", r"[-_]"):
        pieces += [part for piece in pieces for part in re.split(separator, piece)]
        pieces = list(dict.fromkeys(pieces))
    pieces += [part for piece in pieces if piece.isascii() and piece.isalnum() for part in re.findall(_HUMP, piece)]
    plain = dict.fromkeys(re.sub(r"[-./\\_:]", "", piece).casefold()[:_LONGEST] for piece in pieces)
    return tuple(dict.fromkeys(stem for piece in plain if piece and piece not in STOP for stem in _stems(piece)))


@lru_cache(maxsize=1 << 16)
def _stems(word: str) -> tuple[str, ...]:
    if not word.isascii():  # With no stemmer for its language, a word's first letters stand for its root.
        bare = re.sub(_ARTICLE, "", word)
        return word, bare, bare[:_ROOT]
    return (_porter(_BASE_FORMS.get(word, word)) if word.isalpha() else word,)


def _porter(word: str) -> str:
    """Porter's (1980) stemmer, borrowed from SQLite by indexing the word and reading it back."""
    try:
        db = _idle_stemmers.pop()
    except IndexError:
        db = _new_stemmer()
    db.execute("INSERT INTO words (rowid, word) VALUES (1, ?)", [word])
    (stem,) = db.execute("SELECT term FROM stems").fetchone()
    db.rollback()
    _idle_stemmers.append(db)
    return str(stem)


def _new_stemmer() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", check_same_thread=False)
    db.execute("CREATE VIRTUAL TABLE words USING fts5(word, tokenize='porter ascii', content='', columnsize=0)")
    db.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, row)")
    return db
