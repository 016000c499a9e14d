"""What the recall of files has named in a project, and how often it was right."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from eidos.core.confidence import interval
from eidos.sources.memory.files.episodes import file_id
from eidos.sources.memory.files.recalling import LATEST_RECALLS, beats_the_usual
from eidos.store.log import Store
from eidos.store.queries.episodes import episode_counts, file_record, latest_file_recalls

_MOST_FILES = 20


class FileRecallScore(NamedTuple):
    """Of `n` sessions' unseen opening recalls, how many named a file that was then opened.

    `low` and `high` bound that share at 95%. `usual` is the same count for the five most touched files.
    """

    n: int
    hits: int
    usual: int
    low: float
    high: float

    def sentence(self) -> str:
        return (
            f"File recall named a right file in {self.hits / self.n:.0%} of {self.n:,} sessions"
            f" ({self.low:.0%} to {self.high:.0%}); the most touched files would in {self.usual / self.n:.0%}."
        )


class RecalledFile(NamedTuple):
    """A file, and how many of the latest recalls named it."""

    path: str
    recalls: int


class ProjectFiles(NamedTuple):
    """A project's recalled files, and their record.

    `shown` says whether recalls have earned their place in the agent's context there.
    """

    project: str
    episodes: int
    score: FileRecallScore
    shown: bool
    files: list[RecalledFile]


def file_recall_score(store: Store, projects: Collection[str]) -> FileRecallScore:
    """The record over some projects, for all time."""
    with store.reading():
        records = [file_record(store, project, float("inf")) for project in projects]
    n, hits, usual = (sum(record[column] for record in records) for column in range(3))
    return FileRecallScore(n, hits, usual, *interval(hits, n))


def recalled_files(store: Store, project: str | None = None) -> list[ProjectFiles]:
    """One project's files, or those of each project that has episodes, the busiest first."""
    with store.reading(whole=True):
        counts = Counter(episode_counts(store))
        return [_project_files(store, one, count) for one, count in counts.most_common() if project in (None, one)]


def _project_files(store: Store, project: str, episodes: int) -> ProjectFiles:
    recalls = latest_file_recalls(store, project, LATEST_RECALLS)
    named = Counter(path for recall in recalls for path in recall.evidence.get("paths", ()))
    files = [RecalledFile(*row) for row in named.most_common() if not store.forgotten(file_id(project, row[0]))]
    shown = beats_the_usual(file_record(store, project, float("inf"), LATEST_RECALLS))
    return ProjectFiles(project, episodes, file_recall_score(store, [project]), shown, files[:_MOST_FILES])
