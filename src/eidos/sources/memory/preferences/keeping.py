"""Keeping a stated preference: as a memory that supersedes those it contradicts, and as a rule where it is one."""

from collections.abc import Iterator

from eidos.core.events import EVERYWHERE, Event, key_of
from eidos.core.moments import Moment
from eidos.core.text import redact
from eidos.evidence.obligations.stated import stating, superseding, withdrawing
from eidos.loop.scene import Scene
from eidos.sources.memory.keywords import keywords
from eidos.sources.memory.notes import addition
from eidos.sources.memory.owner import DEFAULT_AGENT, TICK, Owner
from eidos.sources.memory.preferences.contradiction import contradicts
from eidos.sources.memory.preferences.detection import holds_everywhere
from eidos.sources.memory.scratch import MemoryNotes, mark_of
from eidos.store.log import Store
from eidos.store.projections.memory import PREFERENCE, Stored, fingerprint
from eidos.store.queries.memory import preferences_in_force


def keep(scene: Scene, moment: Moment, sentence: str) -> Iterator[Event]:
    """The events that keep a sentence. There are none if it is in force already, or was forgotten."""
    sentence, store = redact(sentence), scene.store
    scene.notes(MemoryNotes).stated_words += map(mark_of, keywords(sentence))
    project = EVERYWHERE if holds_everywhere(sentence) else scene.session.project
    owner, id = Owner(store, DEFAULT_AGENT, project=project), key_of(moment.key, PREFERENCE, sentence)[:16]
    others = preferences_in_force(store, project, float("inf"))  # A replay may come after later statements.
    if store.forgotten(id) or any(_repeats(sentence, other) and other.created_at <= moment.at for other in others):
        return
    scene.notes(MemoryNotes).kept[id] = sentence
    yield addition(owner, id, sentence, moment.at, PREFERENCE)
    yield from rule_events(id, project, sentence, moment.at)
    for other in others:
        if other.project == project and contradicts(sentence, other.text):
            old, new = (other.id, id) if other.created_at <= moment.at else (id, other.id)
            at = max(moment.at, other.written_at) + TICK
            yield Event(key_of(old, "superseded", new), "memory.superseded", at, owner.scope, {"by": new}, about=old)
            said, since = (sentence, moment.at) if old == id else (other.text, other.created_at)
            yield superseding(old, project, said, since, at)


def rule_events(id: str, project: str, sentence: str, at: float) -> list[Event]:
    """The event that holds the agent to a preference, if a call can break it."""
    event = stating(id, project, sentence, at, "memory")
    return [event] if event else []


def sync_rule(store: Store, memory: Stored) -> None:
    """Make a preference's rule follow a change that the user made to it."""
    if memory.kind == PREFERENCE:
        now = max(store.clock(), memory.written_at) + TICK
        rule = rule_events(memory.id, memory.project, memory.text, now) if memory.findable(now) else []
        store.append(rule[0] if rule else withdrawing(memory.id, memory.project, now))


def _repeats(sentence: str, memory: Stored) -> bool:
    return memory.fingerprint == fingerprint(memory.scope, sentence, None, memory.project)
