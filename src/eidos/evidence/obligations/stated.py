"""Instructions that the user stated outside any file: a kept preference, or a lesson of their own."""

from typing import Literal

from eidos.core.events import EVERYWHERE, Event, key_of
from eidos.core.text import excerpt
from eidos.store.log import Store
from eidos.store.projections.entries import Entry, entry_event, find_entries

STATED = "instruction"
_LONGEST = 600


def stated_entries(store: Store, project: str) -> list[Entry]:
    """What the user stated on this machine. A teammate's words never stop a call."""
    kept = store.cache.setdefault(("entries", STATED), {})
    if project not in kept:
        entries = (one for one in find_entries(store, STATED) if one.scope in (project, EVERYWHERE))
        kept[project] = [one for one in entries if one.text.get("obligations") and one.origin == store.origin]
    return list(kept[project])


def stating(id: str, scope: str, sentence: str, at: float, by: Literal["memory", "lesson"]) -> Event | None:
    """The event that holds the agent to a sentence from now on. None where no call can break it.

    Forgetting `id` erases it.
    """
    from eidos.evidence.obligations.reading import obligations_in

    sentence = excerpt(sentence, _LONGEST)
    if not (obligations := obligations_in(sentence)):
        return None
    text = {"sentence": sentence, "obligations": obligations, "cues": [[one.id, one.cues] for one in obligations]}
    entry = Entry(STATED, scope, id, {"by": by}, text)
    return entry_event(key_of(STATED, scope, id, at, sentence), entry, at)


def superseding(id: str, scope: str, sentence: str, since: float, at: float) -> Event:
    """The event that ends a preference at a time. It keeps when it held, for sessions that are replayed later."""
    if (stated := stating(id, scope, sentence, at, "memory")) is None:
        return withdrawing(id, scope, at)
    entry = Entry(STATED, scope, id, {"by": "memory", "held_since": since}, stated.text or {})
    return entry_event(key_of(STATED, scope, id, at), entry, at)


def withdrawing(id: str, scope: str, at: float) -> Event:
    """The event that ends what `stating` began."""
    return entry_event(key_of(STATED, scope, id, at), Entry(STATED, scope, id, {}), at)
