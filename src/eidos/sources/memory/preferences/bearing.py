"""Which preferences and notes bear on a prompt."""

from collections.abc import Sequence

from eidos.sources.memory.keywords import keywords
from eidos.sources.memory.preferences.topics import MANNER, TOPICS
from eidos.store.projections.memory import PREFERENCE, Stored

_LONGEST_READ = 4_000
# Words that any preference or request may hold, and so tell nothing of its matter.
_EMPTY = """add after all always anymore ask avoid before change code convention directly don each ever every file fix
    forward future going here instead keep let like make mind must need never new next no not now one only please
    prefer project put remember repo rule run stop sure time under up use want when work write"""
_NOTE_WORDS, _NOTE_SHARE = 2, 0.25


def bearing_on(prompt: str, memories: Sequence[Stored]) -> list[Stored]:
    """The memories that bear on a prompt, best first.

    A preference needs one shared word or topic, and a note a good share of its words.
    """
    said = set(keywords(prompt[:_LONGEST_READ]))
    words = said - set(keywords(_EMPTY))
    topics = [keywords(about) for about, cues in TOPICS.items() if said.intersection(keywords(cues))]
    related = {*keywords(MANNER), *(word for topic in topics for word in topic)}
    scores = {}
    for memory in memories:
        own = set(keywords(memory.text[:_LONGEST_READ]))
        shared = len(own & words)
        if memory.kind == PREFERENCE:
            scores[memory.id] = 2 * shared + len(own & related)
        elif shared >= _NOTE_WORDS and shared >= _NOTE_SHARE * min(len(own), len(words)):
            scores[memory.id] = shared
    return sorted((one for one in memories if scores.get(one.id)), key=lambda one: -scores[one.id])
