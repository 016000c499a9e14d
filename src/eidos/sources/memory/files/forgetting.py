"""Forgetting one recalled file, or all of a project's episodes."""

from eidos.core.events import forgetting
from eidos.sources.memory.files.episodes import file_id
from eidos.store.log import Store
from eidos.store.queries.episodes import episode_sessions


def forget_file(store: Store, project: str, path: str) -> None:
    """Never recall a file again. `path` is from the project's root."""
    with store.writing():
        store.append(forgetting(file_id(project, path), store.clock()))


def erase_episodes(store: Store, project: str) -> int:
    """Erase a project's episodes and recalls of files for good, and return of how many sessions they were."""
    with store.writing():
        sessions = episode_sessions(store, project)
        for id in sessions:
            store.append(forgetting(id, store.clock()))
    return len(sessions)
