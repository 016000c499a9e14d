"""Projects that count as one. The log keeps each event's own scope, and the projections file it under the joined one.

Joins belong to this machine, as the folders that they name do, so a teammate can never move a rule into a project.
"""

import os
from collections.abc import Iterable, Mapping

from eidos.config.home import replace_file
from eidos.config.project import JOINED_FILE
from eidos.core.errors import StoreError
from eidos.store.database import IN_MEMORY
from eidos.store.log import JOINED, UNFINISHED, Store, to_json

_APART = "projects.apart"


def kept_apart(store: Store) -> set[str]:
    """The projects that the user parted, which replay never joins again."""
    return set(store.local(_APART, []))


def join(store: Store, pairs: Mapping[str, str], by_user: bool = False) -> None:
    """Make each project count as the one that it maps to, with all that is stored under its id."""
    with store.writing():
        before = store.joined_projects
        joined = dict(before)
        for one, other in pairs.items():
            one, other = joined.get(one, one), joined.get(other, other)
            if one != other:
                joined = {old: other if into == one else into for old, into in joined.items()} | {one: other}
        if by_user:
            store.set_local(_APART, sorted(kept_apart(store) - pairs.keys()))
        moved = [old for old in joined if joined[old] != before.get(old)]
        _save(store, joined, rebuild=by_user or any(_has_sessions(store, old) for old in moved))
    store.finish_upkeep()


def part(store: Store, project: str, its_own: Iterable[str] = ()) -> None:
    """Make a project its own again, with what was stored under its id and under the ids that are `its_own`."""
    with store.writing():
        store.set_local(_APART, sorted({project, *kept_apart(store)}))
        joined = {old: into for old, into in store.joined_projects.items() if old != project}
        _save(store, joined | dict.fromkeys(its_own, project), rebuild=True)
    store.finish_upkeep()


def session_counts(store: Store) -> dict[str, int]:
    """How many sessions each project has."""
    return dict(store.db.execute("SELECT project, count(*) FROM sessions GROUP BY project"))


def _has_sessions(store: Store, project: str) -> bool:
    return bool(store.db.execute("SELECT 1 FROM sessions WHERE project = ? LIMIT 1", [project]).fetchone())


def _save(store: Store, joined: Mapping[str, str], rebuild: bool) -> None:
    """Store which projects are joined.

    A copy goes in a file beside the store, since a project's id is worked out before any store is open.
    """
    if joined == store.joined_projects:
        return
    store.set_local(JOINED, joined)
    store.cache.clear()
    if rebuild:
        from eidos.store import projections, rebuilding

        rebuilding.start(store, projections.VERSIONS)
        store.set_local(UNFINISHED, True)
    if store.path != IN_MEMORY:
        path = os.path.join(os.path.dirname(store.path), JOINED_FILE)
        try:
            replace_file(path, to_json(joined).encode("utf-8", "replace"))
        except OSError as error:
            raise StoreError(f"cannot write {path}: {error.strerror}", "Check that the disk has space.") from error
