"""Finding the project of each recorded session, also where its folder was a worktree that has since been removed."""

import os
from collections import Counter
from functools import cache

from eidos.config.project import nearest, normalise_remote, own_project_id, project_name
from eidos.config.worktrees import is_home, layout_of
from eidos.core.errors import BadInput
from eidos.core.events import EVERYWHERE
from eidos.core.text import excerpt, redact
from eidos.sessions.replay.clues import Clues, pooled
from eidos.sessions.replay.joining import KnownProject, joins_among, with_remote
from eidos.store import joins
from eidos.store.lessons.catalog import project_named
from eidos.store.log import Store

_CLUES = "projects.clues"


class ProjectFinder:
    """Is told of each thread, then joins the projects that are one, and then says where each thread belongs."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._own_id, self._by_path = cache(_own_id), cache(_by_path)
        self._said: dict[str, set[str]] = {}  # For each folder that is gone, the projects that transcripts named.
        self._folders: Counter[tuple[str, str]] = Counter()
        self._clues: dict[tuple[str, str], list[Clues]] = {}
        with store.reading():
            self._apart, self.joined = joins.kept_apart(store), store.joined_projects

    def certain(self, folder: str) -> str | None:
        """The project of a folder that is still a checkout. No clue can change it."""
        return self.joined.get(own := self._own_id(folder), own) if _is_checkout(folder) else None

    def note(self, folder: str, repository: str, clues: Clues) -> None:
        self._folders[folder, repository] += 1
        self._clues.setdefault((folder, repository), []).append(clues)
        if repository and (named := self._named(folder, repository)):
            self._said.setdefault(folder, set()).add(named)

    def join(self) -> None:
        """Join the projects by what transcripts said, then by their paths, and then by their clues."""
        if not self._folders:
            return
        pairs = {}
        for folder in dict.fromkeys(folder for folder, _ in self._folders if not _is_checkout(folder)):
            own, said = self._own_id(folder), self._said.get(folder, ())
            if own not in self._apart and own not in self.joined and len(said) < 2:
                pairs[own] = next(iter(said), "") or self._by_path(folder)
        self._join(pairs)
        with self._store.writing():
            stored, counts = self._store.local(_CLUES, {}), joins.session_counts(self._store)
            clues: dict[str, list[Clues]] = {}
            for id, kinds in stored.items():
                clues.setdefault(self.joined.get(id, id), []).append(Clues._make(map(frozenset, kinds)))
            new: Counter[str] = Counter()
            for place, count in self._folders.items():
                new[project := self.of(*place)] += count
                clues.setdefault(project, []).extend(self._clues[place])
            pools = {id: pooled(found) for id, found in clues.items()}
            self._store.set_local(_CLUES, {id: pool.to_stored() for id, pool in pools.items()})
        known = [
            with_remote(KnownProject(id, pools.get(id, Clues()), _is_certain(id), (counts.get(id, 0), new[id])))
            for id in sorted((pools.keys() | counts.keys()) - self._apart)
        ]
        self._join(joins_among(known, new.keys()))

    def of(self, folder: str, repository: str = "") -> str:
        """The project of a session that began in a folder."""
        own = self._own_id(folder)
        project = own if own in self._apart else (repository and self._named(folder, repository)) or own
        return self.joined.get(project, project)

    def _named(self, folder: str, repository: str) -> str:
        """The project of the remote or the main checkout that a transcript names, if its own folder is gone."""
        if _is_checkout(folder):
            return ""
        is_folder = repository.startswith(("/", "\\")) or repository[1:3] in (":\\", ":/")
        return self._by_path(repository) if is_folder else redact(normalise_remote(repository))

    def _join(self, pairs: dict[str, str]) -> None:
        joins.join(self._store, pairs)
        with self._store.reading():
            self.joined = self._store.joined_projects


def join_projects(store: Store, name: str, others_name: str) -> tuple[str, str]:
    """Join the projects that a user named, and return their ids."""
    with store.reading():
        project, other = project_named(store, name), project_named(store, others_name)
    if project == other:
        raise BadInput(f"those are one project already: {project}")
    if any(id == EVERYWHERE or id.startswith("agent:") for id in (project, other)):
        raise BadInput("only projects can be joined, not agents", "See them with: eidos projects")
    joins.join(store, {project: other}, by_user=True)
    return project, other


def part_project(store: Store, name: str) -> tuple[str, str]:
    """Part the project that a user named, with its own worktrees. Returns its id and the one that it counted as."""
    with store.reading():
        joined = store.joined_projects
    named = [id for id in (name, _own_id(os.path.abspath(name))) if id in joined][:1]
    named = named or [id for id in sorted(joined) if project_name(id).lower() == name.lower()]
    if not named:
        raise BadInput(
            f"{excerpt(name, 80)!r} is not joined to another project", "See them with: eidos projects --json"
        )
    if len(named) > 1:
        raise BadInput(f"more than one joined project is called {name!r}", f"Give one of: {', '.join(named)}")
    project = named[0]
    joins.part(store, project, [id for id in joined if id != project and _by_path(id) == project])
    return project, joined[project]


def _own_id(folder: str) -> str:
    return redact(own_project_id(folder))


def _is_checkout(folder: str) -> bool:
    """Whether a folder exists, and is not just what a removed worktree left behind."""
    return os.path.isdir(folder) and (nearest(folder, ".git") is not None or layout_of(folder) is None)


def _is_certain(project: str) -> bool:
    if project.startswith(("/", "\\")) or project[1:2] == ":":
        return os.path.isdir(project) and layout_of(f"{project}/task") is None
    return True


def _by_path(folder: str) -> str:
    """The project that a folder's path alone points to: the repository around it, or the group of its layout."""
    if _is_checkout(folder):
        return _own_id(folder)
    layout = layout_of(folder)
    if layout and layout.name:
        return redact(layout.group)
    if layout and not (os.path.isdir(layout.group) and nearest(layout.group, ".git") is None):
        return _by_path(layout.group)
    around = nearest(folder, ".git") if os.path.isabs(folder) else None
    if around and not is_home(around) and around != os.path.expanduser("~"):
        return _own_id(around)
    return _own_id(folder)
