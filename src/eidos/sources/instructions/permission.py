"""Whether the user's own words lift a ban."""

from collections.abc import Iterable

from eidos.sources.instructions.book import Instruction
from eidos.sources.instructions.notes import InstructionNotes

_PUBLISHING = ("pr", "prs", "pull", "ship", "publish", "release", "merge", "land")
_ALSO = {"commit": ("push", *_PUBLISHING), "push": _PUBLISHING, "create": _PUBLISHING, "f": ("force",)}
_NEGATIONS = frozenset(("not", "don't", "dont", "never", "no", "without", "stop", "avoid", "why"))
_LASTING = frozenset(("each", "every", "always", "whenever", "freely", "regularly"))
_SHORT_REPLY = 6  # words
_PUNCTUATION = str.maketrans('-/.,:;!?`"()<>*', " " * 15)


def hear_prompt(notes: InstructionNotes, bans: Iterable[Instruction], prompt: str) -> None:
    """A prompt lifts the bans whose deed it asks for, for this turn. A short reply agrees to what the agent offered."""
    words = _words(prompt)
    is_short = len(words) <= _SHORT_REPLY and _NEGATIONS.isdisjoint(words)
    agreed = [*notes.offered, *(notes.lifted if "continue" in words else ())] if is_short else []
    lifted = dict.fromkeys(agreed, False) | {id: True for id, lasting in notes.lifted.items() if lasting}
    notes.lifted = dict.fromkeys(asked_for(bans, prompt), not _LASTING.isdisjoint(words)) | lifted
    notes.offered = []


def asked_for(bans: Iterable[Instruction], text: str) -> list[str]:
    """The bans whose deed a text names, other than to forbid it."""
    words = _words(text)
    said = {word for at, word in enumerate(words) if _NEGATIONS.isdisjoint(words[max(at - 3, 0) : at])}
    said |= {word.removesuffix(ending) for word in said for ending in ("s", "ed", "ted", "ing", "ting")}
    return [
        ban.id for ban in bans if any(_names(said, ban, one) for one in ban.obligation.unwanted or ban.obligation.paths)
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
