"""Finding the sentences of a prompt that state a lasting preference. A wrong one costs more than a missed one."""

import re
from collections.abc import Iterator

from eidos.core.moments import Moment
from eidos.evidence.corrections import is_question
from eidos.loop.scene import ThreadSoFar

_SHORT_PROMPT, _LONGEST_PROMPT = 600, 4_000
_LONGEST_SENTENCE = 240
_MOST_A_PROMPT = 5
_EVERYWHERE = ("all my projects", "all projects", "every project", "any project", "all my repos", "every repo")
_INTRODUCES_A_QUOTATION = (
    r"(?i)\b(?:log|logs|print\w*|output|error|says?|said|wrote|got|comments?|review\w*|feedback|following|message"
    r"|prompt|text|readme|docs?|file|add|write|translate|example|spec|requirements?|this)\b[^:]{0,60}:$"
)


def stated_at(thread: ThreadSoFar, moment: Moment) -> list[str]:
    """The preferences in a moment's prompt.

    A subagent's prompt holds none, nor does one that a harness wrote. Nor does a named agent's: a program's own agent
    may serve many people, and one's wishes must not be told in another's session.
    """
    session = thread.session
    return preferences_in(moment.text) if moment.typed and not session.thread and not session.agent else []


def preferences_in(prompt: str) -> list[str]:
    """The sentences, as the user wrote them.

    >>> preferences_in("Fix the total. And from now on, sign your commits. Is CI green?")
    ['From now on, sign your commits.']
    """
    if len(prompt) > _LONGEST_PROMPT:
        return []
    from eidos.core.literals import search
    from eidos.sources.memory.preferences.forms import FORMS, LEAD_IN, VETOES

    lower, found = " ".join(prompt.lower().split()), []
    forms = [form for form in FORMS if (form.explicit or len(prompt) <= _SHORT_PROMPT) and form.is_cued_by(lower)]
    for sentence in _own_sentences(prompt) if forms else ():
        plain = " ".join(sentence.lower().replace("’", "'").replace("**", "").split()).rstrip(".!")
        plain = re.sub(f"^{LEAD_IN}", "", plain)
        if any(form.fits(plain) for form in forms) and not any(search(veto, plain) for veto in VETOES):
            found.append(_without_joiner(sentence))
    return list(dict.fromkeys(found))[:_MOST_A_PROMPT]


def holds_everywhere(sentence: str) -> bool:
    """Whether the user said that it is for all their projects."""
    return any(phrase in sentence.lower() for phrase in _EVERYWHERE)


def _own_sentences(prompt: str) -> Iterator[str]:
    """The statements that the user wrote, up to where a pasted text begins. Code and quoted lines are left out."""
    for line in (line for part in prompt.replace("~~~", "```").split("```")[::2] for line in part.splitlines()):
        if line.startswith(("#", "<", "---", "Eidos", "You are ")):
            return
        if line.startswith((">", "\t", "    ", "[", "$ ", "//")) or (line[:2].isdigit() and line[2:3] not in ".)"):
            continue
        line = line.strip()
        for sentence in re.split(
            r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<=[.!?])\s+", re.sub(r"^(?:[-*•]|\d\d?[.)]) +", "", line)
        ):
            if sentence.count('"') % 2 or sentence.count("“") != sentence.count("”"):
                return
            is_condition = sentence.lower().startswith("when ") and "?" not in sentence
            if 0 < len(sentence) <= _LONGEST_SENTENCE and (is_condition or not is_question(sentence)):
                yield sentence
            if ": " in sentence and re.search(_INTRODUCES_A_QUOTATION, sentence.partition(": ")[0] + ":"):
                return
        if line.endswith(":") and re.search(_INTRODUCES_A_QUOTATION, line):
            return


def _without_joiner(sentence: str) -> str:
    """Drop a first word that only joined the sentence to the one before."""
    first, _, rest = sentence.partition(" ")
    return rest[:1].upper() + rest[1:] if first.lower().rstrip(",") in ("and", "also", "but", "so", "btw") else sentence
