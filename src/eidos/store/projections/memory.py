"""Memories as they stand now. Each is folded anew from its changes, so their order of arrival cannot matter."""

import json
import time
from typing import Any, NamedTuple

from eidos.core.events import Event, key_of
from eidos.store import search
from eidos.store.log import Store, to_json

TABLES = {
    "memories": (
        """CREATE TABLE memories (
            id TEXT PRIMARY KEY, scope TEXT NOT NULL, text TEXT NOT NULL, thread TEXT, created_at REAL NOT NULL,
            position INTEGER NOT NULL, written_at REAL NOT NULL, expires_at REAL, state TEXT NOT NULL,
            revisions INTEGER NOT NULL, fingerprint TEXT NOT NULL, terms TEXT NOT NULL, entities TEXT NOT NULL,
            project TEXT NOT NULL, kind TEXT NOT NULL)""",
        "CREATE INDEX memories_by_age ON memories (scope, written_at)",
        "CREATE INDEX memories_by_fingerprint ON memories (fingerprint, id)",
        "CREATE INDEX memories_by_thread ON memories (scope, thread, created_at, position, id) WHERE thread NOT NULL",
        """CREATE INDEX memories_in_force ON memories (project, kind, written_at)
            WHERE project != '' AND state = 'active'""",
    ),
    "memory_changes": (
        """CREATE TABLE memory_changes (
            id TEXT NOT NULL, at REAL NOT NULL, key TEXT NOT NULL, change TEXT NOT NULL, scope TEXT NOT NULL,
            facts TEXT NOT NULL, PRIMARY KEY (id, at, key)) WITHOUT ROWID""",
    ),
    "memory_entities": (
        """CREATE TABLE memory_entities (
            scope TEXT NOT NULL, entity TEXT NOT NULL, memory TEXT NOT NULL,
            PRIMARY KEY (scope, entity, memory)) WITHOUT ROWID""",
    ),
    **search.TABLES,
}

NOTE, PREFERENCE = "note", "preference"
FINDABLE = ("active", "archived")
_STATES = {
    "archived": "archived",
    "expired": "expired",
    "merged": "merged",
    "restored": "active",
    "revised": "active",
    "superseded": "superseded",
}
_FEWEST_WORDS = 4


class Stored(NamedTuple):
    """A row of `memories`. `terms` are joined by spaces and `entities` by newlines.

    `project` is a project's id, "*" for everywhere, or empty for a note that was stored without one.
    """

    id: str
    scope: str
    text: str
    thread: str | None
    created_at: float
    position: int
    written_at: float
    expires_at: float | None
    state: str
    revisions: int
    fingerprint: str
    terms: str
    entities: str
    project: str = ""
    kind: str = NOTE

    def findable(self, now: float) -> bool:
        return self.state in FINDABLE and (self.expires_at is None or now < self.expires_at)


class MemoryChange(NamedTuple):
    """One event in a memory's life. `facts` are the event's data and text together."""

    change: str
    at: float
    scope: str
    facts: dict[str, Any]


def changes_of(store: Store, id: str) -> list[MemoryChange]:
    rows = store.db.execute(
        "SELECT change, at, scope, facts FROM memory_changes WHERE id = ? ORDER BY change != 'added', at, key", [id]
    )
    return [MemoryChange(change, at, scope, json.loads(facts)) for change, at, scope, facts in rows]


def fingerprint(scope: str, text: str, thread: str | None, project: str = "") -> str:
    """A hash that duplicates share: the same words in the same order. A short reply ("Yes.") also needs its thread.

    Only a plain word is the same in any letter case: `-d` is not `-D`, nor one path another.
    """
    words = [word.rstrip(".,;!") or word for word in text.split()]
    words = [word.casefold() if word.replace("'", "").isalpha() else word for word in words]
    return key_of(scope + project, *words, thread if len(words) < _FEWEST_WORDS else None)[:16]


def date_terms(at: float) -> tuple[str, str]:
    """The terms by which a memory is found from its month and its day. No text gives a term with a "§"."""
    day = time.gmtime(at)
    return f"§{day.tm_mon}", f"§{day.tm_mon}§{day.tm_mday}"


def apply(store: Store, event: Event) -> None:
    facts = to_json({**event.data, **(event.text or {})})
    row = event.about, event.occurred_at, event.key, event.type.partition(".")[2], event.scope, facts
    store.db.execute("INSERT INTO memory_changes VALUES (?, ?, ?, ?, ?, ?)", row)
    old = _row(store, event.about)
    _replace(store, event.about, old, _fold(event.about, changes_of(store, event.about), old))


def forget(store: Store, about: str) -> None:
    if store.db.execute("DELETE FROM memory_changes WHERE id = ?", [about]).rowcount:
        _replace(store, about, _row(store, about), None)
        search.compact(store)


def _row(store: Store, id: str) -> Stored | None:
    row = store.db.execute("SELECT * FROM memories WHERE id = ?", [id]).fetchone()
    return Stored._make(row) if row else None


def _fold(id: str, changes: list[MemoryChange], old: Stored | None) -> Stored | None:
    """A memory as its changes leave it. None until its first event has come, and while its text is elsewhere."""
    from eidos.store.terms import terms_of

    first = changes[0]
    wordings = [one for one in changes if one.change in ("added", "revised") and "text" in one.facts]
    if first.change != "added" or not wordings:
        return None
    state, expires_at = "active", first.facts.get("expires_at")
    for one in changes[1:]:
        if one.change == "expiring" and state == "expired":  # A later time to expire brings it back until then.
            state = "active"
        state, expires_at = _STATES.get(one.change, state), one.facts.get("expires_at", expires_at)
    latest, thread = wordings[-1], first.facts.get("thread")
    text, revisions = latest.facts["text"], sum(one.change == "revised" for one in changes)
    project = first.facts.get("project", "")
    return Stored(
        *(id, first.scope, text, thread, first.at, first.facts.get("position", 0), latest.at, expires_at, state),
        revisions=revisions,
        fingerprint=fingerprint(first.scope, text, thread, project),
        terms=old.terms if old and old.text == text else " ".join(terms_of(text)),
        entities="\n".join(latest.facts.get("entities", ())),
        project=project,
        kind=first.facts.get("kind", NOTE),
    )


def _replace(store: Store, id: str, old: Stored | None, new: Stored | None) -> None:
    before, after = _indexed(old), _indexed(new)
    if before and before != after:
        scope, terms, entities = before
        search.remove(store, scope, id, terms)
        store.db.executemany("DELETE FROM memory_entities WHERE (scope, entity, memory) = (?, ?, ?)", entities)
    if after and before != after:
        scope, terms, entities = after
        search.add(store, scope, id, terms)
        store.db.executemany("INSERT OR IGNORE INTO memory_entities VALUES (?, ?, ?)", entities)
    _write_row(store, old, new)


def _write_row(store: Store, old: Stored | None, new: Stored | None) -> None:
    """Write only the columns that differ: a sleep changes the state of thousands, whose indexes can stay."""
    if old and new:
        if changed := [name for name in Stored._fields if getattr(old, name) != getattr(new, name)]:
            columns = ", ".join(f"{name} = :{name}" for name in changed)
            store.db.execute(f"UPDATE memories SET {columns} WHERE id = :id", new._asdict())
    elif old:
        store.db.execute("DELETE FROM memories WHERE id = ?", [old.id])
    elif new:
        store.db.execute(f"INSERT INTO memories VALUES ({', '.join('?' * len(new))})", new)


def _indexed(memory: Stored | None) -> tuple[str, list[str], list[tuple[str, str, str]]] | None:
    if memory is None or memory.state not in FINDABLE:
        return None
    entities = [(memory.scope, entity, memory.id) for entity in memory.entities.splitlines()]
    return memory.scope, [*memory.terms.split(), *date_terms(memory.created_at)], entities
