"""Whether the user's own words lift an instruction."""

from collections.abc import Collection, Iterable

from eidos.sources.instructions.book import Instruction
from eidos.sources.instructions.notes import InstructionNotes

_PUBLISHING = ("pr", "prs", "pull", "ship", "publish", "release", "merge", "land", "ci")
_ALSO = {"commit": ("push", *_PUBLISHING), "push": _PUBLISHING, "create": _PUBLISHING, "f": ("force",)}
_NEGATIONS = frozenset(("not", "don't", "dont", "never", "no", "without", "stop", "avoid", "why", "instead", "than"))
_LASTING = frozenset(("each", "every", "always", "whenever", "freely", "regularly"))
_WAIVERS = frozenset((("no", "need"), ("don't", "run"), ("not", "run"), ("without", "running")))
_SHORT_REPLY = 6  # words
_PUNCTUATION = str.maketrans('-/.,:;!?`"()<>*', " " * 15)


def hear_prompt(notes: InstructionNotes, instructions: Collection[Instruction], prompt: str) -> None:
    """Lift what a prompt asks for or waives, for this turn. A short reply agrees to what the agent offered."""
    words = _words(prompt)
    is_short = len(words) <= _SHORT_REPLY and _NEGATIONS.isdisjoint(words)
    agreed = [*notes.offered, *(notes.lifted if "continue" in words else ())] if is_short else []
    lifted = dict.fromkeys(agreed, False) | {id: True for id, lasting in notes.lifted.items() if lasting}
    notes.lifted = (
        dict.fromkeys([*asked_for(instructions, prompt), *_waived(instructions, words)], not _LASTING.isdisjoint(words))
        | lifted
    )
    notes.offered = []


def asked_for(instructions: Iterable[Instruction], text: str) -> list[str]:
    """The bans and preferences whose unwanted deed a text names, other than to forbid it."""
    bans = [
        one for one in instructions if one.obligation.kind in ("never", "prefer") and one.obligation.when != "prefix"
    ]
    if not bans:
        return []
    words = _words(text)
    negated = {at + step for at, word in enumerate(words) if word in _NEGATIONS for step in (1, 2, 3)}
    said = {word for at, word in enumerate(words) if at not in negated}
    said |= {word.removesuffix(ending) for word in said for ending in ("s", "ed", "ted", "ing", "ting")}
    return [
        ban.id for ban in bans if any(_names(said, ban, one) for one in ban.obligation.unwanted or ban.obligation.paths)
    ]


def _waived(instructions: Iterable[Instruction], words: list[str]) -> list[str]:
    """The checks that words such as "skip the tests" or "no need to lint" name."""
    if {"skip", "need", "run", "running"}.isdisjoint(words):
        return []
    padded = ["", *words]
    starts = (
        at
        for at, word in enumerate(words)
        if (word == "skip" and padded[at] not in _NEGATIONS) or (padded[at], word) in _WAIVERS
    )
    named = {word.removesuffix("s") for at in starts for word in words[at + 1 : at + 5]} - {"run", "the", "to"}
    checks = (one for one in instructions if one.obligation.kind == "check") if named else ()
    return [
        one.id
        for one in checks
        if named & {"check", *(word.lstrip("@").removesuffix("s") for word in _words(one.obligation.wanted[0]))}
    ]


def _names(said: set[str], ban: Instruction, deed: str) -> bool:
    """A ban that allows for asking needs only the deed's last word. Any other needs all of it."""
    words = [word for word in _words(deed) if word not in ("git", "run")] or ["git"]
    if ban.obligation.branches and said.isdisjoint(ban.obligation.branches):
        return False
    if ban.obligation.unless_asked:
        return not said.isdisjoint((words[-1], *_ALSO.get(words[-1], ())))
    return (len(words) > 1 or len(deed.split()) < 3) and said.issuperset(words)


def _words(text: str) -> list[str]:
    return text[:20_000].lower().replace("’", "'").translate(_PUNCTUATION).split()
