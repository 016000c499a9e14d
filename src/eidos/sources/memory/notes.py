"""Notes: remember, revise, supersede, expire, forget and list. The caller holds the transaction."""

from typing import Any, NamedTuple

from eidos.core.arguments import check_text
from eidos.core.errors import BadInput
from eidos.core.events import Event, forgetting, key_of
from eidos.core.text import excerpt, redact
from eidos.sources.memory.entities import entities_of
from eidos.sources.memory.owner import TICK, Owner
from eidos.store.projections.memory import NOTE, Stored, changes_of, fingerprint
from eidos.store.queries.memory import latest_memories, memories_named, next_position, with_fingerprint

LONGEST = 20_000


class Note(NamedTuple):
    """A memory. Its `state` is active, archived, merged, superseded or expired. Times are seconds since the epoch.

    `kind` is note, or preference for a sentence kept from a prompt. `project` is its project's id, "*" for
    everywhere, or None.
    """

    id: str
    text: str
    thread: str | None
    created_at: float
    expires_at: float | None
    state: str
    revisions: int
    entities: tuple[str, ...]
    kind: str
    project: str | None


class Revision(NamedTuple):
    text: str
    at: float


def note_of(memory: Stored, now: float) -> Note:
    state = "expired" if memory.expires_at is not None and memory.expires_at <= now else memory.state
    entities = tuple(memory.entities.splitlines())
    head = memory.id, memory.text, memory.thread, memory.created_at, memory.expires_at
    return Note(*head, state, memory.revisions, entities, memory.kind, memory.project or None)


def clean(text: str) -> str:
    """Check and redact a note's text. Entities, ids and terms derive from the result, so none can hold a secret."""
    return redact(check_text("the memory", text, LONGEST))


def add(owner: Owner, text: str, thread: str | None, at: float, expires_at: float | None, kind: str = NOTE) -> Stored:
    """Store a note in the owner's project.

    Its id derives from what was said and when, so loading the same notes twice adds nothing.
    """
    store, unbound = owner.store, key_of("memory", owner.scope, thread, at, text)[:16]
    id = key_of(unbound, owner.project)[:16] if owner.project else unbound
    if store.forgotten(id) or store.forgotten(unbound):
        raise BadInput("this memory was forgotten, and stays so", "To store it anew, give it another time.")
    if known := memories_named(store, owner.scope, [id, unbound]):
        return known[0]
    # A conversation often comes with one time for all its turns. Their order is then part of what happened.
    position = next_position(store, owner.scope, thread, at)
    store.append(addition(owner, id, text, at, kind, thread, position, expires_at))
    return find(owner, id)


def addition(
    owner: Owner,
    id: str,
    text: str,
    at: float,
    kind: str,
    thread: str | None = None,
    position: int = 0,
    expires_at: float | None = None,
) -> Event:
    """The event that adds a memory."""
    facts = {"position": position, "expires_at": expires_at, "project": owner.project}
    data = {name: value for name, value in facts.items() if value is not None} | (
        {} if kind == NOTE else {"kind": kind}
    )
    words = _wording(text) | ({"thread": thread} if thread else {})
    return Event(key_of(id, position, expires_at), "memory.added", at, owner.scope, data, words, id)


def revise(owner: Owner, id: str, text: str) -> Stored:
    """Give a note a new wording. This also brings back one that was archived, merged, superseded or expired."""
    memory, now = find(owner, id), owner.store.clock()
    if text != memory.text or not memory.findable(now):
        for twin in _with_duplicates(owner, memory)[1:]:
            if twin.findable(now):  # It would go on giving the old wording.
                change(owner, twin.id, "merged")
        expired = memory.expires_at is not None and memory.expires_at <= now
        change(owner, memory.id, "revised", {"expires_at": None} if expired else {}, _wording(text))
    return find(owner, id)


def supersede(owner: Owner, id: str, text: str) -> Stored:
    """Store a note in place of another, in the same project."""
    old = find(owner, id)
    at = max(owner.store.clock(), old.created_at + TICK)
    new = add(owner._replace(project=old.project or None), text, old.thread, at, None, old.kind)
    for one in _with_duplicates(owner, old):
        if one.id != new.id:
            change(owner, one.id, "superseded", {"by": new.id})
    return new


def expire(owner: Owner, id: str, at: float) -> Stored:
    for one in _with_duplicates(owner, find(owner, id)):
        change(owner, one.id, "expiring", {"expires_at": at})
    return find(owner, id)


def forget(owner: Owner, id: str) -> list[str]:
    """Erase a memory with its duplicates, and those that were merged into an earlier wording. Returns their ids."""
    memory = find(owner, id)
    doomed = _with_duplicates(owner, memory)
    for revision in revisions_of(owner, memory.id)[:-1]:
        earlier = fingerprint(owner.scope, revision.text, memory.thread, memory.project)
        doomed += [one for one in with_fingerprint(owner.store, earlier) if one.state == "merged"]
    ids = list(dict.fromkeys(one.id for one in doomed))
    for one in ids:
        owner.store.append(forgetting(one, owner.store.clock()))
    return ids


def change(
    owner: Owner, id: str, what: str, data: dict[str, Any] | None = None, text: dict[str, Any] | None = None
) -> None:
    """Log a change to a memory. It is dated after the earlier ones, even if the clock was set back."""
    at = max(owner.store.clock(), changes_of(owner.store, id)[-1].at + TICK)
    owner.store.append(Event(key_of(id, what, at, data, text), f"memory.{what}", at, owner.scope, data or {}, text, id))


def find(owner: Owner, id: str) -> Stored:
    id = redact(check_text("the memory's id", id)).lower()
    if found := memories_named(owner.store, owner.scope, [id]):
        return found[0]
    raise BadInput(f"{owner.agent} has no memory {excerpt(id, 40)!r}", "List them with: eidos memory list")


def latest_notes(owner: Owner, limit: int) -> list[Note]:
    """The notes that were written last, in any state."""
    return [
        note_of(one, owner.store.clock()) for one in latest_memories(owner.store, owner.scope, limit, owner.project)
    ]


def revisions_of(owner: Owner, id: str) -> list[Revision]:
    """Every wording, oldest first."""
    return [Revision(one.facts["text"], one.at) for one in changes_of(owner.store, id) if "text" in one.facts]


def _with_duplicates(owner: Owner, memory: Stored) -> list[Stored]:
    """A memory, followed by its duplicates, merged yet or not."""
    return [memory, *(one for one in with_fingerprint(owner.store, memory.fingerprint) if one.id != memory.id)]


def _wording(text: str) -> dict[str, Any]:
    entities = entities_of(text)
    return {"text": text, "entities": entities} if entities else {"text": text}
