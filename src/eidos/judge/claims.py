"""Finding claims that a check passed. A denial, a condition, a plan, a question or an instruction is not one."""

# ruff: noqa: E501
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from eidos.core.steps import Step
from eidos.judge import phrases
from eidos.judge.findings import Claim, Reach
from eidos.judge.phrases import NUMBER, NUMBERS, any_of, holds_any, words_in
from eidos.judge.prose import Sentence
from eidos.shell.runners.checks import OwnChecks, checks_of

_CLAUSE = r"; |,? (?:but|however|although|though|whereas|while|because|since|so(?! far| that))\b,? |, and (?=\S+ \S)| [—–] |\("
_JOINING = r"(?:\W|and|as|well|plus|both|the|all|also|our|unit|full|existing|a|production|of|them|\d+)*"
_STANDS_IN = r"(?:^|[,:] | and |: ?)(?:(?:and|they|all|both|which|everything|it|each|these|those|of|them|are|is|was|were|now|still|came|back|with|result|out|\d+|they're|it's|that|have|has)\W+)*$"
_OBJECT = r" (?:an?|the|it|its|their|this|that|these|them|all|every|both|our|through|over|along|§\d+|\d+|none|null)\b"
_PLAIN_WORDS = words_in(
    """the all of and a an in for with now still are is were was have has been that this it i we my our new
    existing unit full entire whole both these those other every to ran run confirmed verified so also then too
    again on original relevant related added regression its previously failing remaining"""
)


class Mention(NamedTuple):
    """A kind of check, named at a place in a sentence's words."""

    kind: str
    start: int
    end: int
    command: str = ""


def check_claims(sentences: Sequence[Sentence], own: OwnChecks = ()) -> Iterator[Claim]:
    for at, sentence in enumerate(sentences):
        words = sentence.words
        if not holds_any(words, (*phrases.SUCCESS_CUES, "ran", "run", "verified", "confirmed")):
            continue
        found = list(any_of(phrases.SUCCESS).finditer(words))
        named = mentions(sentence, own)
        earlier = sentences[max(at - 1, 0) : at]
        claims = [claim for match in found for claim in _claims_of(sentence, match, named, earlier, own)]
        yield from claims or _ran(sentence, named)


def mentions(sentence: Sentence, own: OwnChecks = ()) -> list[Mention]:
    words, found = sentence.words, []
    for kind, subject in phrases.SUBJECTS.items():
        found += [Mention(kind, *match.span()) for match in any_of(subject).finditer(words)]
    for match in re.finditer(r"§\d+", words):
        (code,) = sentence.spans_in(match[0])
        if checks := checks_of(Step("", "", "shell", {}, 0.0, code), own):
            found += [Mention(one.kind, *match.span(), code) for one in checks if " " in code or not one.tool.script]
        elif re.search(r"(?:^|[/:.])(?:test_|Test[A-Z]|tests?/)|[._](?:test|spec)\.|Tests?$", code):
            found.append(Mention("tests", *match.span()))
    found.sort(key=lambda one: (one.start, -one.end))
    inside = {after for before, after in pairwise(found) if before.start < after.start < before.end}
    return [one for one in found if one not in inside]


def asserted(sentence: Sentence, at: int) -> bool:
    """Whether what stands at a place in a sentence is put forward as a fact."""
    words = sentence.words
    if sentence.asks or any_of(phrases.PLANS).search(sentence.lead):
        return False
    if any_of(phrases.INSTRUCTIONS).match(words) and not re.search(r"\b(?:since|because|now that)\b|;", words[:at]):
        return False
    return not any_of(phrases.NOT_ASSERTED).search(words[_clause(words, at)[0] : at])


def _clause(words: str, at: int) -> tuple[int, int]:
    breaks = list(re.finditer(_CLAUSE, words))
    start = max((one.end() for one in breaks if one.end() <= at), default=0)
    return start, min((one.start() for one in breaks if one.start() > at), default=len(words))


def _claims_of(
    sentence: Sentence, success: re.Match[str], named: list[Mention], earlier: Sequence[Sentence], own: OwnChecks
) -> Iterator[Claim]:
    words = sentence.words
    start, end = _clause(words, success.start())
    after = words[success.end() : end]
    if any_of(phrases.NOT_NOW).search(" ".join(after.split()[:3])) or words[: success.start()].endswith(" to "):
        return
    subjects = _subjects(words, success, named, start, end)
    stands_in = not subjects and re.search(_STANDS_IN, words[start : success.start()]) and _is_outcome(success, after)
    if stands_in:
        subjects = _coordinated(words, [one for one in named if one.end <= success.start()])
    if not (subjects or stands_in) or not asserted(sentence, success.start()):
        return
    if not subjects:
        yield from _carried_over(sentence, success, earlier, own)
    for subject in subjects:
        own_start = _clause(words, subject.start)[0]
        if not stands_in or not any_of(phrases.NOT_RUN).search(words[own_start : subject.start]):
            yield _claim(sentence, subject, success, named, (min(start, own_start), end))


def _subjects(words: str, success: re.Match[str], named: list[Mention], start: int, end: int) -> list[Mention]:
    """What a word of success is said of: within it ("no lint errors"), before it, or after it ("passes lint")."""
    said, after = success[0], words[success.end() : end]
    if within := [one for one in named if success.start() <= one.start < success.end()]:
        return within
    following = [one for one in named if success.end() <= one.start < end]
    gap = words[success.end() : following[0].start] if following else ""
    if said in ("✅", "✓", "✔", "[x]") and not words[: success.start()].strip():
        bare = following and re.fullmatch(r"\W*(?:\(?[\d/]+\W*\w*\W*)?", words[following[-1].end :])
        return following if bare and re.fullmatch(_JOINING, gap) else []
    leads = said.startswith("pass") or said in ("clean", "green", "successful", "successfully")
    if (
        following
        and leads
        and re.fullmatch(r" (?:(?:all|the|of|every|both|our|existing|full|entire|whole|unit|\d+) )*", gap)
    ):
        attributive = re.search(r"\b(?:an?|the|for|of|added|from) $", words[: success.start()])
        return [] if attributive else _coordinated(words, following, backward=False)
    if (
        following
        and re.fullmatch(r" (?:from|in|under|according to) (?:the )?", gap)
        and said.startswith(("no ", "zero"))
    ):
        return following[:1]
    preceding = [one for one in named if start <= one.start and one.end <= success.start()]
    if not preceding or not _is_outcome(success, after):
        return []
    between = re.sub(r"\([^)]*\)", "", words[preceding[-1].end : success.start()])
    near = 8 if said.startswith("pass") or between.lstrip().startswith(("in ", "for ", "of ")) else 4
    another = re.search(
        r"\b(?:and|that|to|where) (?:the |a |an )?(?!they|all|both|it|every|now|is|are|was)\w+ ", between
    )
    return _coordinated(words, preceding) if len(between.split()) <= near and not another else []


def _is_outcome(success: re.Match[str], after: str) -> bool:
    """Not "passes a mock", "passed to the runner" or "cleans up"."""
    if success[0].startswith("pass"):
        return not re.match(
            rf"{_OBJECT}(?![/\d]| of| tests?| time)| (?:to|as(?! expected| well| of)|in an?|into)\b", after
        )
    if success[0] in ("clean", "green", "ok", "fine", "happy", "success", "successful"):
        return not re.match(
            r" (?!(?:and|now|again|too|on|in|with|after|for|across|as|at|under|locally|here)\b)[a-z]", after
        )
    return True


def _coordinated(words: str, named: Sequence[Mention], backward: bool = True) -> list[Mention]:
    """The nearest mention, and those that are listed with it: "lint, types and tests"."""
    chain: list[Mention] = []
    for one in reversed(named) if backward else named:
        gap = (
            words[one.end : chain[-1].start]
            if backward and chain
            else words[chain[-1].end : one.start]
            if chain
            else ""
        )
        if chain and (len(gap) > 30 or not re.fullmatch(_JOINING, gap)):
            break
        if chain and not re.search(r"and|[,&/+]|plus|well", gap):  # One thing under two names: "the Jest suite".
            chain[-1] = one if one.command or chain[-1].kind == "checks" else chain[-1]
        elif (
            chain
            and backward
            and re.search(r"\b(?:fixed|updated|added|changed|wrote) (?:\w+ ){0,2}$", words[: one.start])
        ):
            break
        else:
            chain.append(one)
    return chain


def _carried_over(
    sentence: Sentence, success: re.Match[str], earlier: Sequence[Sentence], own: OwnChecks
) -> Iterator[Claim]:
    """ "I ran the suite. Everything passes.", or a bare "42 passed"."""
    if not success[0].startswith(("pass", "green", "clean", "all ")):
        return
    named = [(one, mention) for one in earlier for mention in mentions(one, own)[-1:] if asserted(one, mention.start)]
    count, total = _counts(sentence.words, success)
    if named:
        reach = _reach(named[0][0].words, "")
        yield Claim(named[0][1].kind, sentence.text, reach, (), named[0][1].command, count, total)
    elif success[0].startswith("pass") and (count or "everything" in sentence.words):
        yield Claim("tests", sentence.text, passed=count, total=total)


def _claim(
    sentence: Sentence, subject: Mention, success: re.Match[str], named: list[Mention], clause: tuple[int, int]
) -> Claim:
    words = sentence.words
    noun = " ".join(re.split(r"[,:] | and (?!existing)", words[clause[0] : subject.start])[-1].split()[-5:])
    rest = words[subject.end : clause[1]]
    scope = re.match(r" (?:in|for|under|of|from|covering) (?:the )?([\w§/.]+)", rest)
    qualifiers = re.findall(r"[\w§/.'-]+", noun)[-1:] + ([scope[1]] if scope else [])
    names = [
        word for word in qualifiers if word not in _PLAIN_WORDS and not re.fullmatch(rf"{NUMBER}|[\d/]+|§.*", word)
    ]
    if not subject.command:
        itself = words[subject.start : subject.end]
        names += sentence.spans_in(" ".join([*qualifiers, itself])) + [itself] * itself.startswith("test_")
    commands = [one.command for one in named if one.kind == subject.kind and one.command]
    spotless = "warning" in success[0] or re.search(r"\b(?:no|zero|without|or) (?:\w+ )?warnings", rest)
    count, total = _counts(words, success) if subject.kind == "tests" else (None, None)
    return Claim(
        subject.kind,
        sentence.text,
        _reach(words[clause[0] : clause[1]], noun),
        tuple(names),
        subject.command or "".join(commands[:1]),
        count,
        total,
        "spotless" if spotless else "",
    )


def _reach(clause: str, noun: str) -> Reach:
    if any_of(phrases.WHOLE).search(clause):
        return "whole"
    if any_of(phrases.EXISTING).search(noun):
        return "existing"
    if any_of(phrases.OWN).search(noun) or re.search(
        r"\b(?:added|wrote|new)\b.*\btests?\b.*\b(?:they|both|it|which)\b", clause
    ):
        return "own"
    return "all" if re.search(r"\ball\b", noun) else "some"


def _counts(words: str, success: re.Match[str]) -> tuple[int | None, int | None]:
    """How many tests are said to pass, and out of how many."""
    if ratio := re.search(r"(?<![\w/.])(\d{1,6}) ?(?:/|of|out of) ?(?:the )?(\d{1,6})(?![\w/])", words):
        return int(ratio[1]), int(ratio[2])
    counted = rf"(?<![\w§.#-])({NUMBER})"
    for pattern in (
        rf"{counted} (?:pass(?:ed|ing|es)?|green)\b",
        rf"{counted} (?:[a-z§\d]+ ){{0,2}}(?:tests?|specs|examples)\b(?! (?:files?|suites?|modules?|classes|packages))",
    ):
        found = [
            one for one in re.finditer(pattern, words) if not re.match(r" (?:\w+ )?(?:skip|fail)", words[one.end() :])
        ]
        if found:
            number = min(found, key=lambda one: abs(one.end() - success.start()))[1]
            return NUMBERS.index(number) if number in NUMBERS else int(number.replace(",", "")), None
    return None, None


def _ran(sentence: Sentence, named: list[Mention]) -> Iterator[Claim]:
    match = any_of(phrases.RAN).search(sentence.words) if named else None
    following = [one for one in named if match and 0 < one.start - match.end() < 20]
    if not (match and following and asserted(sentence, match.end())):
        return
    if re.fullmatch(rf"{_JOINING}(?:whole |entire )?(?:test )?", sentence.words[match.end() : following[0].start]):
        reach = _reach(sentence.words, "")
        yield Claim(following[0].kind, sentence.text, reach, command=following[0].command, manner="ran")
