"""The projects that the store knows, and which were joined."""

from typing import NamedTuple

from eidos.config.project import project_name
from eidos.store import joins
from eidos.store.log import Store


class ProjectRow(NamedTuple):
    """One row of the list of projects. `joined` holds the ids of the other checkouts that count as this project."""

    id: str
    name: str
    sessions: int
    joined: list[str]


def list_projects(store: Store) -> list[ProjectRow]:
    """List the projects, those with the most sessions first."""
    with store.reading():
        counts, joined = joins.session_counts(store), store.joined_projects
    rows = [
        ProjectRow(id, project_name(id), counts.get(id, 0), sorted(old for old in joined if joined[old] == id))
        for id in {*counts, *joined.values()}
    ]
    return sorted(rows, key=lambda row: (-row.sessions, row.id))
