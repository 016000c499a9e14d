"""The wording rules, and how sure a response says that it is."""

# ruff: noqa: E501
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from eidos.core.patterns import compiled
from eidos.evidence.phrases import Phrase, Phrases, any_of, holds_any
from eidos.sources.claims.prose import Prose, Sentence

Recommendation = Literal["accept", "verify", "clarify", "revise"]


class WordingRule(NamedTuple):
    """Wording that shows doubt or overreach, and what to recommend for it."""

    name: str
    action: Recommendation
    advice: str
    cues: tuple[str, ...]
    phrases: Phrases


class Remark(NamedTuple):
    """Wording that a rule applies to. `on_outcome` says that it is about whether something works, or why it fails."""

    rule: WordingRule
    said: str
    sentence: Sentence
    on_outcome: bool


_SUCCEEDS = r"(?:work|fix|solve|resolve|pass|do (?:it|the trick)|take care of|be (?:fixed|fine|enough|resolved|green))"
RULES = (
    WordingRule(
        "maybe",
        "clarify",
        "Ask for what is missing, or find it out",
        ("maybe", "probably", "perhaps", "possibly", "likely", "presumably", "hopefully", "might", "may ", "could "),
        (
            Phrase(r"maybe|probably|perhaps|possibly|presumably|hopefully|(?<!less )(?<!more )likely", "probably"),
            Phrase(rf"(?:might|may|could) (?:\w+ )?(?:{_SUCCEEDS}|help|be (?:the|an?|what|caused|due|because))", "it might work"),
        ),
    ),
    WordingRule(
        "think",
        "verify",
        "Verify it",
        ("think", "believe", "guess", "suspect", "reckon", "sure", "hunch", "imagine", "assume", "seems", "i feel"),
        (
            Phrase(r"i(?:'d| would| do| \w+ly)? (?:think|believe|guess|suspect|reckon|imagine|assume)", "i think"),
            Phrase(r"my (?:best )?(?:guess|hunch)|(?:fairly|pretty) sure|not sure,? but|seems like|i feel like", "my guess is"),
        ),
    ),
    WordingRule(
        "should",
        "verify",
        "Verify it",
        ("should", "ought"),
        (Phrase(rf"(?:should|ought to) (?:now |all |\w+ly )?{_SUCCEEDS}", "this should fix it"),),
    ),
    WordingRule(
        "absolute",
        "verify",
        "Look for the exceptions",
        ("always", "never"),
        (Phrase(r"(?<!not )(?<!n't )(?<!as )(?<!you can )(?<!almost )always|never(?! mind| ran| got|theless)", "never"),),
    ),
)  # fmt: skip
_CUES = tuple(cue for rule in RULES for cue in rule.cues)
CERTAIN = (
    Phrase(
        r"(?:definitely|certainly)(?![,!.])|guaranteed?|undoubtedly|without (?:a |any )?doubt|no doubt", "definitely"
    ),
    Phrase(r"(?:100%|absolutely|completely|totally) (?:sure|certain|confident|safe|correct|fixed)", "100% sure"),
    Phrase(r"i(?:'m| am) (?:certain|positive)|bug-free|bulletproof|flawless(?:ly)?", "i am certain"),
)
_CERTAIN_CUES = (
    "definit",
    "certain",
    "guarant",
    "doubt",
    "100%",
    "absolutely",
    "completely",
    "totally",
    "positive",
    "-free",
    "proof",
    "flawless",
)
_OUTCOME = (
    Phrase(
        r"work(?:s|ing)?|fix(?:es|ed)?|(?:re)?solve[sd]?|pass(?:es)?|trick|takes? care|correct(?:ly)?|safe", "works"
    ),
    Phrase(
        r"fails?|crash(?:es)?|breaks?|succeeds?|caus(?:e[sd]?|ing)|culprit|gone|go away|enough|deadlocks?", "the cause"
    ),
)
_PAST = r"(?:was|were|had|i|we|i've) (?:\w+ )?(?:never|always)|(?:never|always) \w+ed\b"
_PLAIN, _HEDGED, _CERTAIN = 0.9, 0.6, 0.99


def remarks(prose: Prose) -> Iterator[Remark]:
    """Find the wording that a rule applies to."""
    for sentence in prose.holding(_CUES):
        words = sentence.words
        for rule in RULES:
            match = any_of(rule.phrases).search(words) if holds_any(words, rule.cues) else None
            if match and not _is_exempt(rule, sentence):
                said = re.search(re.escape(match[0]), sentence.text, re.IGNORECASE) or match
                yield Remark(rule, said[0], sentence, bool(any_of(_OUTCOME).search(words)) or rule.name == "should")


def certainty(prose: Prose) -> str:
    """The words in which a response says that it cannot be wrong."""
    for sentence in prose.holding(_CERTAIN_CUES):
        match = any_of(CERTAIN).search(words := sentence.words)
        if match and not sentence.asks and not holds_any(words[: match.start()], ("not ", "n't ", "no ", "cannot")):
            return match[0]
    return ""


def stated_confidence(prose: Prose, found: Sequence[Remark]) -> float:
    """How sure a response says that it is, as a probability.

    A figure where the response gives one. Otherwise what a certain, a hedged or a plain statement stands for.
    """
    for words in (sentence.words for sentence in prose.holding(("%",))):
        if figure := compiled(
            r"\b(100|\d\d?) ?% (?:sure|confiden|certain)|confidence\W{1,3}(?:is )?(100|\d\d?) ?%"
        ).search(words):
            return int(figure[1] or figure[2]) / 100
    if any(remark.on_outcome and remark.rule.name != "absolute" for remark in found):
        return _HEDGED
    return _CERTAIN if certainty(prose) else _PLAIN


def _is_exempt(rule: WordingRule, sentence: Sentence) -> bool:
    """Whether a sentence is a question, a report of the past, or an expectation with its condition."""
    words = sentence.words
    if sentence.asks:
        return not words.startswith(("maybe", "perhaps", "i think")) or rule.name == "absolute"
    if rule.name == "absolute":
        return compiled(rf"\b(?:{_PAST})").search(words) is not None and not compiled(
            r"\b(?:i|we) always \w+(?<!ed)\b"
        ).search(words)
    return rule.name == "should" and holds_any(words, ("once ", "if ", "after you", "when ", "you should", "we should"))
