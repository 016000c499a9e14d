"""Reading episodes, and the record of recalled files."""

import json
from typing import Any, NamedTuple

from eidos.core.predictions import Prediction
from eidos.store.log import Store
from eidos.store.records import find_predictions


class FileRating(NamedTuple):
    """A recall's packed signals, and a "1" for each of its files that the turn opened."""

    signals: str
    opened: str
    at: float


class FileRecord(NamedTuple):
    """Of `n` unseen recalls, how many named a file that the turn opened, and how often the most touched files did.

    `wins` counts those in which only the recall did.
    """

    n: int
    hits: int
    usual: int
    wins: int


def episodes_between(store: Store, project: str, after: float, until: float, limit: int) -> list[tuple[Any, ...]]:
    """A project's latest episodes in a span of time, oldest first: when, whether it opened a session, and its text."""
    rows = store.db.execute(
        """SELECT at, opening, text FROM episodes WHERE scope = ? AND at > ? AND at <= ?
        ORDER BY at DESC, key DESC LIMIT ?""",
        (project, after, until, limit),
    ).fetchall()
    return [(at, bool(opening), json.loads(text)) for at, opening, text in reversed(rows)]


def episode_sessions(store: Store, project: str) -> list[str]:
    """The ids under which a project's episodes and recalls of files can be forgotten."""
    query = """SELECT about FROM episodes WHERE scope = ?1
        UNION SELECT about FROM predictions WHERE scope = ?1 AND source = 'learning' AND name = 'files'"""
    return [about for (about,) in store.db.execute(query, [project])]


def episode_counts(store: Store) -> dict[str, int]:
    """How many episodes each project has."""
    return dict(store.db.execute("SELECT scope, count(*) FROM episodes GROUP BY scope"))


def file_record(store: Store, project: str | None, until: float, latest: int = -1) -> FileRecord:
    """The record of a project's latest recalls, or of all projects'."""
    where = "1" if project is None else "scope = ?1"
    query = f"""SELECT count(*), total(hit), total(usual), total(hit > usual) FROM (
        SELECT hit, usual FROM file_ratings WHERE {where} AND at <= ?2 ORDER BY at DESC LIMIT ?3)"""
    return FileRecord(*map(int, store.db.execute(query, (project, until, latest)).fetchone()))


def has_file_ratings(store: Store) -> bool:
    return store.db.execute("SELECT 1 FROM file_ratings LIMIT 1").fetchone() is not None


def file_ratings_since(store: Store, since: float) -> list[FileRating]:
    """The ratings of recalled files after a time, in all projects, oldest first."""
    query = "SELECT hex(signals), opened, at FROM file_ratings WHERE at > ? ORDER BY at, key"
    return list(map(FileRating._make, store.db.execute(query, [since])))


def latest_file_recalls(store: Store, project: str, limit: int) -> list[Prediction]:
    where = "scope = ? AND source = 'learning' AND name = 'files'"
    return find_predictions(store, where, project, order="id DESC", limit=limit)
