"""Deciding, from their clues, which projects are checkouts of one repository. In doubt, they stay apart."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from eidos.config.project import project_name
from eidos.config.worktrees import is_home, layout_of
from eidos.sessions.replay.clues import Clues, pooled

_LEAST_COMMITS = 3
_LEAST_FILES, _LEAST_FILES_IF_NAMED_ALIKE = 12, 3


class KnownProject(NamedTuple):
    """A project with its clues.

    A project is `certain` if its id is a remote or a folder that exists. Two such are never joined.

    `rank` decides whose id a group of the others takes: the highest's.
    """

    id: str
    clues: Clues
    certain: bool
    rank: tuple[int, int]


def joins_among(projects: Sequence[KnownProject], changed: Collection[str]) -> dict[str, str]:
    """Each project that is the same as another, with the id that their group takes.

    Only pairs with a `changed` project are compared. The surest matches come first, and one that would bring two
    certain projects together is passed over.
    """
    groups = {project.id: [project] for project in projects}
    for _, one, other in sorted(_matches(projects, changed), reverse=True):
        ours, theirs = groups[one], groups[other]
        if ours is not theirs and not (any(p.certain for p in ours) and any(p.certain for p in theirs)):
            both = ours + theirs
            groups |= {project.id: both for project in both}
    leaders = {id: max(group, key=lambda one: (one.certain, one.rank, one.id)).id for id, group in groups.items()}
    return {id: leader for id, leader in leaders.items() if id != leader}


def with_remote(project: KnownProject) -> KnownProject:
    """A project whose id is a remote has that as a clue."""
    if project.id.startswith(("/", "\\")) or project.id[1:2] == ":" or not project.certain:
        return project
    return project._replace(clues=pooled([project.clues, Clues(remotes=frozenset([project.id]))]))


def _matches(projects: Sequence[KnownProject], changed: Collection[str]) -> Iterator[tuple[tuple[int, int], str, str]]:
    names = {project.id: project_name(project.id).lower() for project in projects}
    by_tool = {project.id for project in projects if not project.certain and _is_named_by_a_tool(project.id)}
    for one, other in combinations(projects, 2):
        if (one.certain and other.certain) or not (one.id in changed or other.id in changed):
            continue
        name, others_name = names[one.id], names[other.id]
        # A tool named the repository, and nothing else is called that.
        only_namesake = (
            name == others_name
            and bool(by_tool & {one.id, other.id})
            and sum(names[id] == name for id in names.keys() - by_tool) <= 1
        )
        if sureness := _sureness(one, other, only_namesake, _named_alike(name, others_name)):
            yield (sureness, len(one.clues.files & other.clues.files)), one.id, other.id


def _sureness(one: KnownProject, other: KnownProject, only_namesake: bool, named_alike: bool) -> int:
    """How surely two projects are one repository, from 0 for not at all."""
    ours, theirs = one.clues, other.clues
    if len(ours.remotes) == 1 and ours.remotes == theirs.remotes:
        return 5
    if (ours.made ^ theirs.made) & ours.commits & theirs.commits:  # It holds also where the remote was renamed.
        return 4
    if ours.remotes and theirs.remotes and not ours.remotes & theirs.remotes:
        return 0
    if len((ours.commits & theirs.commits) - ours.made) >= _LEAST_COMMITS:
        return 3
    shared, fewer = len(ours.files & theirs.files), min(len(ours.files), len(theirs.files))
    if shared >= max(_LEAST_FILES, fewer / 2) or (
        named_alike and shared >= max(_LEAST_FILES_IF_NAMED_ALIKE, fewer / 3)
    ):
        return 2
    return int((only_namesake and (shared > 0 or fewer < _LEAST_FILES)) or _lies_in(one, other) or _lies_in(other, one))


def _lies_in(inner: KnownProject, outer: KnownProject) -> bool:
    """Whether one folder is within another that is a repository, and shows no history of its own."""
    if inner.certain or inner.clues.commits or not outer.clues.commits or is_home(outer.id):
        return False
    return inner.id.startswith((f"{outer.id}/", f"{outer.id}\\"))


def _is_named_by_a_tool(project: str) -> bool:
    return any(
        (layout := layout_of(path)) and layout.name
        for path in (f"{project}/task", f"{project}/{project_name(project)}")
    )


def _named_alike(name: str, other: str) -> bool:
    """Whether two folders have one name, or one adds to the other's, as `shop-fix-cart` does to `shop`."""
    shorter, longer = sorted((name, other), key=len)
    return name == other or (longer.startswith(shorter) and not longer[len(shorter)].isalpha())
