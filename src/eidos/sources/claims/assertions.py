"""What a sentence is about, and whether it puts something forward as a fact."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from eidos.core.patterns import compiled, words_in
from eidos.evidence.phrases import any_of
from eidos.evidence.runners.checks import OwnChecks, checks_named
from eidos.sources.claims import phrases
from eidos.sources.claims.prose import Sentence

_CLAUSE = r"; |: (?=i |we )|,? (?:but|however|although|though|whereas|while|because|since|so(?! far| that))\b,? "
_CLAUSE += r"|, and (?=\S+ \S)| [—–] |\("
_PLAIN = words_in(
    """all the unit tests test lint linting linter typecheck build and is are now still pass passes passed passing
    green clean succeeds i fixed done committed pushed"""
) | {""}


class Mention(NamedTuple):
    """A kind of check, named at a place in a sentence's words."""

    kind: str
    start: int
    end: int
    command: str = ""


@lru_cache(maxsize=128)
def mentions(sentence: Sentence, own: OwnChecks = ()) -> list[Mention]:
    """The checks that a sentence names, in order."""
    words, found = sentence.words, []
    for kind, subject in phrases.SUBJECTS.items():
        found += [Mention(kind, *match.span()) for match in any_of(subject).finditer(words)]
    for match in compiled(r"§\d+").finditer(words) if "§" in words else ():
        (code,) = sentence.spans_in(match[0])
        if checks := checks_named(code, own):
            found += [Mention(one.kind, *match.span(), code) for one in checks if " " in code or not one.script]
        elif ("est" in code or "spec" in code) and compiled(
            r"(?:^|[/:.])(?:test_|Test[A-Z]|tests?/)|[._](?:test|spec)\.|Tests?$"
        ).search(code):
            found.append(Mention("tests", *match.span()))
    found.sort(key=lambda one: (one.start, -one.end))
    inside = {after for before, after in pairwise(found) if before.start < after.start < before.end}
    return [one for one in found if one not in inside]


def asserted(sentence: Sentence, at: int) -> bool:
    """Whether what stands at a place in a sentence is put forward as a fact."""
    words = sentence.words
    if sentence.asks or (sentence.lead and any_of(phrases.PLANS).search(sentence.lead)):
        return False
    if is_plain(words[:at] + words[at:].partition(" ")[0]):
        return True
    if any_of(phrases.INSTRUCTIONS).match(words) and not compiled(r"\b(?:since|because|now that)\b|;").search(
        words[:at]
    ):
        return False
    return not any_of(phrases.NOT_ASSERTED).search(words[clause_at(words, at)[0] : at])


def is_plain(words: str) -> bool:
    """Whether some words hold only those of the commonest claims, so that no table of phrases need be searched."""
    return all(word.strip(".,:!") in _PLAIN or word.isdecimal() for word in words.split())


def is_an_item(sentence: Sentence) -> bool:
    """Whether a sentence is a list's item with no "I", which may as well be a plan, or what somebody else did."""
    return bool(sentence.lead) and not sentence.words.startswith(("i ", "i'", "we ", "we'"))


def clause_at(words: str, at: int) -> tuple[int, int]:
    """Where the clause around a place starts and ends."""
    asides = [one.span() for one in compiled(r"\([^()]*\)").finditer(words[:at])] if "(" in words else []
    breaks = [
        one for one in compiled(_CLAUSE).finditer(words) if not any(start <= one.start() < end for start, end in asides)
    ]
    start = max((one.end() for one in breaks if one.end() <= at), default=0)
    return start, min((one.start() for one in breaks if one.start() > at), default=len(words))
