"""What is remembered: kept preferences, agents' notes and recalled files, as one list."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.sources.memory.notes import Note
from eidos.sources.memory.owner import PREFIX
from eidos.store.log import Store
from eidos.store.queries.dashboard import memory_scopes, times_helped
from eidos.views.memory import list_notes
from eidos.views.recalled_files import ProjectFiles


class MemoryRow(NamedTuple):
    """A note or a preference, with the recalls in which it `helped`, or a file, with the `recalls` that named it."""

    kind: str
    text: str
    project: str
    agent: str = ""
    note: Note | None = None
    helped: int = 0
    recalls: int = 0


def agents_with_memories(store: Store) -> list[str]:
    return [scope.removeprefix(PREFIX) for scope in memory_scopes(store)]


def remembered(store: Store, projects: Sequence[ProjectFiles]) -> list[MemoryRow]:
    """Preferences, then notes, each the latest first, then files."""
    helped = times_helped(store)
    notes = [
        MemoryRow(note.kind, note.text, note.project or "", agent, note, helped.get(note.id, 0))
        for agent in agents_with_memories(store)
        for note in list_notes(store, agent, -1)
    ]
    files = [MemoryRow("file", one.path, own.project, recalls=one.recalls) for own in projects for one in own.files]
    return sorted(notes, key=lambda one: one.kind != "preference") + files
