"""Telling a user's plain correction ("use uv, not pip") from a question or a task."""

import re
from itertools import pairwise
from typing import NamedTuple

from eidos.core.patterns import words_in

LONGEST_PROMPT = 600  # A longer one is a task or a pasted log, and its "do not use" is about that task.
_JOINER = "and|or|to|for|here|in|instead|please|from|when|because|with|on|not|rather"
_NAME = rf"(?:`[^`\n]{{1,60}}`|[\w.@/+-]{{1,40}}(?: (?!(?:{_JOINER})\b)[\w.@/+-]{{1,40}}){{0,2}}?)"
_LEAD = (
    r"(?:(?:no|nope|wait|stop|please|again|remember|also|and|but|actually|always|just|from now on|"
    r"in this (?:repo|project)|(?:we|you)(?: should| must| need to)?|i (?:said|told you)(?: to)?)[,:]? ){0,4}"
)
_RIGHT, _WRONG = f"(?P<right>{_NAME})(?: here)?", f"(?P<wrong>{_NAME})(?: here)?"
_USE = r"(?:use|run|prefer)"
_AVOID = r"(?:don'?t(?: ever)?|do not|never|stop|avoid)(?: (?:use|using|run|running))"
_END = r"(?: instead)?(?:,? (?:here|please|for|in|when|because|to|on|from now on)\b(?:(?![.!] ).){0,120})?"

# Each pattern matches a whole sentence. Beside it is an example.
PATTERNS = (
    (rf"{_USE} {_RIGHT},? (?:and )?(?:not|never|instead of|rather than|over) {_WRONG}", "Use uv, not pip."),
    (rf"{_AVOID} {_WRONG}(?:[,;:.!]| [-–—]+) {_LEAD}{_USE} {_RIGHT}", "Don't use pip; use uv."),
    (rf"instead of {_WRONG},? {_LEAD}{_USE} {_RIGHT}", "Instead of pip, use uv."),
    (rf"(?:this|the|our) (?:project|repo) uses {_RIGHT},? not {_WRONG}", "This repo uses uv, not pip."),
)
_QUESTION_WORDS = words_in(
    """what why how when where which who is are was were does did isn't aren't should shall can could would will may
    has any doesn't didn't shouldn't"""
)
_CONTRASTS = ("not ", "never ", "instead of", "rather than", " over ", "n't ", "n’t ", "dont ", "stop ", "avoid ")
_VAGUE = frozenset(("it", "this", "that", "these", "those", "them", "the", "a", "an", "my", "your", "one", "what"))


class Correction(NamedTuple):
    """The user's `sentence` says to use `right` in place of `wrong`."""

    sentence: str
    right: str
    wrong: str


def is_question(sentence: str) -> bool:
    """Whether a sentence asks something, with or without its question mark."""
    words = sentence.lower().replace("’", "'").replace(",", " ").split()
    while words and words[0] in ("so", "and", "but", "ok", "okay", "hmm", "wait", "also"):
        del words[0]
    inverted = words[:1] in (["do"], ["have"]) and words[1:2] in (["i"], ["we"], ["you"], ["they"])
    return (
        sentence.rstrip(" \t\n!)\"'").endswith(("?", "？")) or inverted or (bool(words) and words[0] in _QUESTION_WORDS)
    )


def statements(prompt: str) -> list[str]:
    """The sentences that the user wrote and that are not questions. Quoted lines and fenced code are left out."""
    lines = [line for part in prompt.split("```")[::2] for line in part.splitlines() if not line.startswith(">")]
    sentences = (sentence.strip() for line in lines for sentence in re.split(r"(?<=[.!?？])\s", line))
    return [sentence for sentence in sentences if sentence and not is_question(sentence)]


def correction_in(prompt: str) -> Correction | None:
    """What a short prompt says to use in place of what.

    >>> correction_in("No, use uv, not pip.")[1:], correction_in("Should we use uv, not pip?")
    (('uv', 'pip'), None)
    """
    if len(prompt) > LONGEST_PROMPT or not any(verb in prompt.lower() for verb in ("use", "usi", "run", "prefer")):
        return None
    if not any(contrast in prompt.lower() for contrast in _CONTRASTS):  # Compiling the patterns costs a hook 5 ms.
        return None
    said = statements(prompt.replace("’", "'"))
    for sentence in (*map(" ".join, pairwise(said)), *said):
        for pattern, _ in PATTERNS:
            if match := re.fullmatch(f"(?i){_LEAD}{pattern}{_END}", sentence.rstrip(".! ")):
                right, wrong = match["right"].strip("`"), match["wrong"].strip("`")
                if right.strip() and wrong.strip() and _VAGUE.isdisjoint(f"{right} {wrong}".lower().split()):
                    return Correction(sentence, right, wrong)
    return None
