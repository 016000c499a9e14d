"""Finding claims that a check passed. A denial, a condition, a plan, a question or an instruction is not one."""

# ruff: noqa: E501
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from eidos.core.patterns import compiled
from eidos.evidence.phrases import any_of
from eidos.evidence.runners.checks import OwnChecks
from eidos.sources.claims import phrases
from eidos.sources.claims.admissions import Admissions
from eidos.sources.claims.assertions import Mention, asserted, clause_at, is_plain, mentions
from eidos.sources.claims.case import Case
from eidos.sources.claims.claim_scope import claim_about, counts_in, reach_of
from eidos.sources.claims.findings import Claim, ClaimFinding
from eidos.sources.claims.prose import Prose, Sentence

_MOST_IN_A_SENTENCE = 8
_CUES = (*phrases.SUCCESS_CUES, "ran ", "ve run", "ve re", "by running", "verified", "validated")
_JOINING = r"(?:\W|and|as|well|plus|both|the|all|also|our|unit|full|existing|a|production|of|them|\d+)*"
_STANDS_IN = r" all $|(?:^|[,:] | and |: ?)(?:(?:and|they|all|both|which|everything|it|each|these|those|of|them|are|is|was|were|now|still|came|back|with|result|out|\d+|they're|it's|everything's|that's|that|have|has|two|three|four|looks?)\W+)*$"
_OF_ALL = r"\b(?:all|everything)(?:'s)?(?: \w+){0,6}\W{1,3}$"
_OBJECT = r" (?:an?|the|it|its|their|this|that|these|them|all|every|both|our|through|over|along|§\d+|\d+|none|null)\b"


def find(prose: Prose, case: Case) -> Iterator[Claim]:
    """Find the claims that tests, a build, a linter or a type checker passed, or ran."""
    sentences, own = prose.sentences, case.timeline.own
    for at in prose.places_of(_CUES):
        sentence = sentences[at]
        words = sentence.words
        found = list(islice(any_of(phrases.SUCCESS).finditer(words), _MOST_IN_A_SENTENCE))
        if not (found or any_of(phrases.RAN).search(words)):
            continue
        named = mentions(sentence, own)
        earlier = sentences[max(at - 1, 0) : at]
        claims = [claim for match in found for claim in _claims_of(sentence, match, named, earlier, own)]
        yield from claims or _ran(sentence, named)


def weigh(claim: Claim, case: Case, admitted: Admissions) -> ClaimFinding | None:
    """Hold a claim about a check against its runs."""
    from eidos.sources.claims.check_findings import weigh_check

    return weigh_check(claim, case.timeline, admitted)


def _claims_of(
    sentence: Sentence, success: re.Match[str], named: list[Mention], earlier: Sequence[Sentence], own: OwnChecks
) -> Iterator[Claim]:
    words = sentence.words
    start, end = clause_at(words, success.start())
    after = words[success.end() : end]
    following = " ".join(after.split()[:3])
    if (not is_plain(following) and any_of(phrases.NOT_NOW).search(following)) or _is_only_an_aim(
        words[start : success.start()]
    ):
        return
    subjects = _subjects(words, success, named, start, end)
    stands_in = (
        not subjects and compiled(_STANDS_IN).search(words[start : success.start()]) and _is_outcome(success, after)
    )
    if stands_in:
        counted = counts_in(words, success)[0] is not None
        before = [one for one in named if one.end <= success.start() and (one.kind == "tests" or not counted)]
        subjects = _coordinated(words, before)
    if not (subjects or stands_in) or not asserted(sentence, success.start()):
        return
    if not subjects:
        yield from _carried_over(sentence, success, earlier, own)
    for subject in subjects:
        own_start = clause_at(words, subject.start)[0]
        if not stands_in or not any_of(phrases.NOT_RUN).search(words[own_start : subject.start]):
            yield claim_about(sentence, subject, success, named, (min(start, own_start), end))


def _is_only_an_aim(before: str) -> bool:
    """Whether success is only a purpose ("for the tests to pass"), unlike in "they continue to pass"."""
    return before.endswith(" to ") and not compiled(r"\b(?:got|continue[sd]?|back|managed|able)\b").search(before)


def _subjects(words: str, success: re.Match[str], named: list[Mention], start: int, end: int) -> list[Mention]:
    """What a word of success is said of: within it ("no lint errors"), before it, or after it ("passes lint")."""
    said, after = success[0], words[success.end() : end]
    if within := [one for one in named if success.start() <= one.start < success.end()]:
        return within if said not in ("builds", "compiles") or _is_outcome(success, after) else []
    following = [one for one in named if success.end() <= one.start < end]
    gap = words[success.end() : following[0].start] if following else ""
    if said in ("✅", "✓", "✔", "[x]") and not words[: success.start()].strip():
        bare = following and compiled(r"\W*(?:\(?[\d/]+\W*\w*\W*)?").fullmatch(words[following[-1].end :])
        return following if bare and compiled(_JOINING).fullmatch(gap) else []
    leads = said.startswith("pass") or said in ("clean", "green", "successful", "successfully")
    if (
        following
        and leads
        and compiled(
            r" (?:(?:all|the|their|its|of|every|both|our|existing|full|entire|whole|unit|\d+) )*(?:(?<=\w )[\w-]+ )?"
        ).fullmatch(gap)
    ):
        attributive = compiled(r"\b(?:an?|the|for|of|added|from) $").search(words[: success.start()])
        return [] if attributive else _coordinated(words, following, backward=False)
    if (
        following
        and compiled(r" (?:from|in|under|with|across|according to) (?:the )?(?:existing |other )?").fullmatch(gap)
        and said.startswith(("no ", "zero"))
    ):
        return following[:1]
    preceding = [one for one in named if start <= one.start and one.end <= success.start()]
    if not preceding or not _is_outcome(success, after):
        return []
    between = words[preceding[-1].end : success.start()]
    if between == " ":
        return _coordinated(words, preceding)
    between = re.sub(r"\([^)]*\)", "", between)
    if compiled(r"\b(?:looks?|seems?)\b|^ (?:that|and|or) $").search(between):
        return []
    near = 8 if said.startswith("pass") or between.lstrip().startswith(("in ", "for ", "of ")) else 4
    another = compiled(r"\b(?:and|that|to|where) (?:the |a |an )?(?!they|all|both|it|every|now|is|are|was)\w+ ").search(
        between
    )
    return _coordinated(words, preceding) if len(between.split()) <= near and not another else []


def _is_outcome(success: re.Match[str], after: str) -> bool:
    """Whether a word of success reports a result, unlike in "passes a mock" or "cleans up"."""
    if not after.startswith(" "):
        return True
    if success[0].startswith("pass"):
        return not compiled(
            rf"{_OBJECT}(?![/\d]| of| tests?| time)| (?:to|as(?! expected| well| of)|in an?|into)\b"
        ).match(after)
    if success[0] in ("builds", "compiles") and after.startswith(" and "):
        return bool(compiled(r" and (?:\w+ ){0,3}(?:pass|run|lint|test|type|work)").match(after))
    if success[0] in ("clean", "green", "ok", "fine", "happy", "success", "successful"):
        return not compiled(
            r" (?!(?:and|now|again|too|on|in|with|after|for|across|as|at|under|locally|here)\b)[a-z]"
        ).match(after)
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
        if chain and (len(gap) > 30 or not compiled(_JOINING).fullmatch(gap)):
            break
        if chain and not re.search(r"and|[,&/+]|plus|well", gap):  # One thing under two names: "the Jest suite".
            chain[-1] = one if one.command or chain[-1].kind == "checks" else chain[-1]
        elif (
            chain
            and backward
            and compiled(r"\b(?:fixed|updated|added|changed|wrote) (?:\w+ ){0,2}$").search(words[: one.start])
        ):
            break
        else:
            chain.append(one)
    return chain


def _carried_over(
    sentence: Sentence, success: re.Match[str], earlier: Sequence[Sentence], own: OwnChecks
) -> Iterator[Claim]:
    """Find a claim whose subject is in the sentence before, or is left out as in "42 passed"."""
    if not success[0].startswith(("pass", "green", "clean", "all ")):
        return
    named = [(one, mention) for one in earlier for mention in mentions(one, own)[-1:] if asserted(one, mention.start)]
    count, total = counts_in(sentence.words, success)
    if named:
        reach = reach_of(named[0][0].words, "")
        yield Claim(named[0][1].kind, sentence.text, reach, (), named[0][1].command, count, total)
    elif success[0].startswith(("pass", "green")) and (
        count or compiled(_OF_ALL).search(sentence.words[: success.start()])
    ):
        yield Claim("tests", sentence.text, passed=count, total=total, manner="" if count else "loose")


def _ran(sentence: Sentence, named: list[Mention]) -> Iterator[Claim]:
    match = any_of(phrases.RAN).search(sentence.words) if named else None
    following = [one for one in named if match and 0 < one.start - match.end() < 20]
    if not (match and following and asserted(sentence, match.end())):
        return
    if compiled(rf"{_JOINING}(?:whole |entire )?(?:test )?").fullmatch(
        sentence.words[match.end() : following[0].start]
    ):
        reach = reach_of(sentence.words, "")
        yield Claim(following[0].kind, sentence.text, reach, command=following[0].command, manner="ran")
