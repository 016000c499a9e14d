"""Telling a user's word that the work does not hold ("still failing") from a question, a task or thanks."""

# ruff: noqa: E501

from eidos.core.patterns import compiled
from eidos.evidence.phrases import Phrase, any_of, holds_any

_OPENING = 400  # What follows is a pasted log, or another subject.
_CUES = ("still", "n't", "nt ", "not", "same", "wrong", "broke", "fail", "nope", "no ", "again", "red")
_IT = r"(?:it|^that|this|they|(?:the|your|that|this) (?:fix|change|patch|solution)|(?:the )?(?:tests?|build|ci|lint))"
COMPLAINTS = (
    Phrase(r"still (?:\w+ )?(?:fail\w*|broken|red|crash\w*|error\w*|happen\w*|hang\w*|wrong|throw\w*|time\w* out)", "still failing"),
    Phrase(r"still (?:not|does ?n[o']?t|do ?n[o']?t|won'?t|isn'?t) (?:work|pass|compil|build|run|fix|load|start)\w*", "it still doesn't work"),
    Phrase(r"still (?:get|getting|see|seeing|gives?|shows?) (?:\w+ ){0,3}(?:errors?|failures?|bug|crash|exception|\d+)", "i still get the error"),
    Phrase(r"(?:bug|error|problem|issue|crash) (?:is still there|persists|is back|remains)", "the bug is still there"),
    Phrase(rf"(?:^|{_IT} )(?:did ?n[o']?t|does ?n[o']?t|do ?n[o']?t) (?:work|fix|help|pass|compile|build)", "that didn't work"),
    Phrase(rf"(?:^|{_IT}(?: is| are|'s) )not (?:working|fixed|passing)|{_IT} (?:is|are)n'?t (?:working|fixed|passing)", "not fixed"),
    Phrase(r"^(?:(?:i get |i got |getting )?(?:the )?same (?:error|failure|problem|issue|crash))(?! in| for| with)", "same error"),
    Phrase(r"(?:that|this)(?:'s| is) (?:wrong|incorrect|not true|false)|you broke|(?:that|your \w+) broke", "you broke the build"),
    Phrase(r"^(?:the |\d+ )?(?:tests?|build|ci|it|they) (?:is |are )?(?:fail(?:s|ed|ing)?|red|broken)", "the tests are failing"),
)  # fmt: skip
_NOT_A_REPORT = r"\b(?:if|when|whether|unless|until|should|make sure|ensure|in case|no longer|was|were|expected)\b"


def complaint_in(prompt: str) -> str:
    """The sentence that says so.

    >>> complaint_in("Nope, still failing."), complaint_in("Is it still failing?")
    ('Nope, still failing.', '')
    """
    opening = prompt[:_OPENING].replace("’", "'")
    if not holds_any(opening.lower(), _CUES):
        return ""
    from eidos.evidence.corrections import statements

    for sentence in statements(opening)[:2]:
        words = compiled(r"^(?:(?:no|nope|hmm+|ugh|well|sorry|but|actually|now)\W+)+|`[^`]*`|\"[^\"]*\"").sub(
            "", sentence.lower()
        )
        if (match := any_of(COMPLAINTS).search(words)) and not compiled(_NOT_A_REPORT).search(words[: match.start()]):
            return sentence
    return ""
