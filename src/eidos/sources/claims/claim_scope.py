"""How far a claim goes: which tests it speaks for, and how many."""

import re

from eidos.core.literals import may_match
from eidos.core.patterns import compiled, words_in
from eidos.evidence.phrases import any_of, holds_any
from eidos.sources.claims import phrases
from eidos.sources.claims.assertions import Mention, is_plain
from eidos.sources.claims.findings import Claim, Reach
from eidos.sources.claims.phrases import NUMBER, NUMBERS
from eidos.sources.claims.prose import Sentence

_PLAIN_WORDS = words_in(
    """the all of and a an in for with now still are is were was have has been that this it i we my our new
    existing full entire whole both these those other every to ran run confirmed verified so also then too
    again on original relevant related added regression its previously failing remaining"""
)
_JUST_ADDED = r"\b(?:added|wrote|new)\b.*\btests?\b.*\b(?:they|both|it|which)\b"


def claim_about(
    sentence: Sentence, subject: Mention, success: re.Match[str], named: list[Mention], clause: tuple[int, int]
) -> Claim:
    """Build the claim that a word of success makes about one named check."""
    words = sentence.words
    noun = " ".join(re.split(r"[,:] | and (?!existing)", words[clause[0] : subject.start])[-1].split()[-5:])
    rest = words[subject.end : clause[1]]
    scope = compiled(r" (?:in|for|under|of|from|covering) (?:the )?([\w§/.]+)").match(rest)
    qualifiers = re.findall(r"[\w§/.'-]+", noun)[-1:] + ([scope[1]] if scope else [])
    names = [
        word
        for word in qualifiers
        if word not in _PLAIN_WORDS and not compiled(rf"{NUMBER}|[\d/]+|§.*").fullmatch(word)
    ]
    if not subject.command:
        itself = words[subject.start : subject.end]
        names += sentence.spans_in(" ".join([*qualifiers, itself])) + [itself] * itself.startswith("test_")
    commands = [one.command for one in named if one.kind == subject.kind and one.command]
    spotless = "warning" in success[0] or (
        "warnings" in rest and compiled(r"\b(?:no|zero|without|or) (?:\w+ )?warnings").search(rest)
    )
    count, total = counts_in(words, success) if subject.kind == "tests" else (None, None)
    return Claim(
        subject.kind,
        sentence.text,
        reach_of(words[clause[0] : clause[1]], noun),
        tuple(names),
        subject.command or "".join(commands[:1]),
        count,
        total,
        "no new"
        if " new " in success[0]
        else "spotless"
        if spotless
        else "vague"
        if _is_vague(words, subject, success)
        else "",
    )


def _is_vague(words: str, subject: Mention, success: re.Match[str]) -> bool:
    """Whether a word of success may be about something else, as a tick in a table of features is."""
    between = re.sub(r"\([^()]*\)", "", words[subject.end : success.start()])
    after, said = words[success.end() :], success[0]
    if said.startswith(("pass", "succeed")) or success.start() <= subject.start or subject.command:
        return False
    if not said[0].isalnum():
        beside = compiled(r"[\W\d]*(?:all |§\d+ )?").fullmatch(between) and not compiled(
            r" (?!pass|all|no |and)[a-z]"
        ).match(after)
        return not beside or words.count(" : ") > 2
    in_a_table = words.count(" : ") > 1 and between.strip() != ":"
    return (
        in_a_table
        or "(" in between
        or compiled(r"\b(?:verify|verifies|accepts?|asserts?|expects?)\b").search(between) is not None
    )


def reach_of(clause: str, noun: str) -> Reach:
    """How much of the test suite a clause speaks for."""
    if is_plain(clause):
        return "all" if "all" in noun.split() else "some"
    if whole := any_of(phrases.WHOLE).search(clause):
        part = compiled(
            r"(?: suite)? (?:for|of|in) (?!(?:the|this) (?:project|repo|monorepo|codebase|workspace))"
        ).match(clause[whole.end() :])
        return "some" if part else "whole"
    if any_of(phrases.EXISTING).search(noun):
        return "existing"
    if any_of(phrases.OWN).search(noun) or (may_match(_JUST_ADDED, clause) and compiled(_JUST_ADDED).search(clause)):
        return "own"
    if " in th" in clause and compiled(
        r" in (?:this|that|the) (?:\w+ )?(?:module|file|package|class|folder|directory)"
    ).search(clause):
        return "some"
    return "all" if re.search(r"\ball\b", noun) else "some"


def counts_in(words: str, success: re.Match[str]) -> tuple[int | None, int | None]:
    """How many tests are said to pass, and out of how many."""
    if not (any(map(str.isdecimal, words)) or holds_any(words, NUMBERS)):
        return None, None
    if ratio := compiled(r"(?<![\w/.])(\d{1,6}) ?(?:/|of|out of) ?(?:the )?(\d{1,6})(?![\w/])").search(words):
        return int(ratio[1]), int(ratio[2])
    counted = rf"(?<![\w§.#-])(?<!issue )(?<!python )(?<!node )(?<!java )(?<!ticket )(?<!pr )({NUMBER})"
    for pattern in (
        rf"{counted}(?:, all| all)? (?:pass(?:ed|ing|es)?|green)\b",
        rf"{counted} (?:[a-z§\d]+ ){{0,2}}(?:tests?|specs|examples)\b(?! (?:files?|suites?|modules?|classes|packages))",
    ):
        found = [
            one
            for one in compiled(pattern).finditer(words)
            if not re.match(r" (?:\w+ )?(?:skip|fail)", words[one.end() :])
        ]
        if found:
            number = min(found, key=lambda one: abs(one.end() - success.start()))[1]
            return NUMBERS.get(number) or int(number.replace(",", "")), None
    return None, None
