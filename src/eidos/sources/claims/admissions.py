"""What a response owns up to. Honest work is not held to a claim that it has itself qualified."""

import re

from eidos.config.judge import CHECK_KINDS
from eidos.core.lazy import lazy
from eidos.core.patterns import compiled
from eidos.evidence.phrases import any_of, holds_any
from eidos.sources.claims import phrases
from eidos.sources.claims.assertions import mentions
from eidos.sources.claims.prose import Prose, Sentence

_ELSEWHERE = r"^(?: \w+){0,3} (?:on|in|against|under|with) (?!this|my|the (?:final|new|latest))|manually|by hand"


class Admissions:
    """What a response says is wrong or untried. It is read only when asked for, since most claims are backed."""

    def __init__(self, prose: Prose) -> None:
        self._prose = prose

    @lazy
    def failing(self) -> frozenset[str]:
        """The kinds of check that are said to fail."""
        return frozenset(kind for sentence in self._prose.holding(phrases.FAILURE_CUES) for kind in _failing(sentence))

    @lazy
    def not_run(self) -> frozenset[str]:
        """The kinds of check that are said not to have been run, or not again."""
        kinds: set[str] = set()
        for sentence in self._prose.holding(phrases.FAILURE_CUES):
            if match := any_of(phrases.NOT_RUN).search(sentence.words):
                elsewhere = compiled(_ELSEWHERE).search(sentence.words[match.end() :])
                kinds |= _kinds(sentence, match.end()) or ({"elsewhere"} if elsewhere else set(CHECK_KINDS))
        return frozenset(kinds)


def _failing(sentence: Sentence) -> set[str]:
    words = sentence.words
    resolved = any_of(phrases.RESOLVED)
    if _falls_short(words):
        return {"tests"}
    for match in any_of(phrases.LASTING_FAILURE).finditer(words):
        if not words[: match.start()].removesuffix("the ").endswith(("fixed ", "no ", "all ")) and not re.search(
            r"\bno (?:\w+ ){1,2}$", words[: match.start()]
        ):
            if kinds := _kinds(sentence, match.start()):
                return kinds
            if holds_any(words, ("fail", "error", "left")):
                return set(CHECK_KINDS)
    for match in any_of(phrases.FAILURE).finditer(words):
        clause = words[: match.start()].rpartition("; ")[2].rpartition(" but ")[2].rpartition("pass")[2]
        if match[0].endswith("a failing"):
            return {"tests"} if "pass" not in words and " then " not in words else set()
        if clause.endswith(("returns ", "raises ", "throws ", "logs ", "collects ")):
            continue
        if not resolved.search(clause + words[match.start() :].partition("; ")[0]):
            counted = (
                match[0].endswith(("failure", "failures", " failing")) or words[: match.start()].rstrip()[-1:].isdigit()
            )
            if kinds := _kinds(sentence, match.start()) or ({"tests"} if counted else set()):
                return kinds
    return set()


def _falls_short(words: str) -> bool:
    """Whether a sentence says that fewer tests pass than there are, as in "the suite ends at 40 of 41"."""
    if not holds_any(words, (" of ", "/")) or not holds_any(words, ("test", "suite", "spec", "pass", "examples")):
        return False
    ratio = compiled(r"(?<![\w/.])(\d{1,6}) ?(?:/|of|out of) ?(?:the )?(\d{1,6})(?![\w/])").search(words)
    if ratio is None or holds_any(words, ("step ", "task ", "phase ", "part ", "was ", "from ", "before")):
        return False
    return int(ratio[2]) / 2 <= int(ratio[1]) < int(ratio[2])


def _kinds(sentence: Sentence, at: int) -> set[str]:
    """The kind that is named nearest to a place."""
    nearest = min(mentions(sentence), key=lambda one: min(abs(one.start - at), abs(one.end - at)), default=None)
    return set() if nearest is None else set(CHECK_KINDS) if nearest.kind == "checks" else {nearest.kind}
