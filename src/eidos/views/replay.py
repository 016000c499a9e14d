"""What a replay found: the record of the projects and sessions that it read."""

from typing import Any, NamedTuple

from eidos.core.confidence import ENOUGH
from eidos.sessions.replay.run import Summary
from eidos.sources.forecast.subjects import SUCCESS, subject_of
from eidos.store.joins import session_counts
from eidos.store.lessons import catalog
from eidos.store.lessons.catalog import Lesson
from eidos.store.log import Store
from eidos.store.queries.predictions import outcome_totals
from eidos.views.claims import Unshown, unshown_claims
from eidos.views.lessons import repeats_and_chores
from eidos.views.memory import kept_preferences
from eidos.views.recalled_files import FileRecallScore, file_recall_score


class Forecasts(NamedTuple):
    """Of the `runs` whose outcome is known, how many were forecast `right`, and how many `succeeded`."""

    runs: int
    right: int
    succeeded: int

    @property
    def is_telling(self) -> bool:
        """Whether there are enough outcomes to mean anything. Corrections alone tell only of failures."""
        return self.runs >= ENOUGH and self.succeeded > 0


class Report(NamedTuple):
    """All that replay's report shows.

    `lessons` are those in force that came back, costliest first. `chores` are those of the edit and read tools, with
    what they cost in these projects. `known` is how many of these projects' sessions the store has, read now or before.
    """

    summary: Summary
    lessons: list[Lesson]
    chores: list[Lesson]
    scoreboard: catalog.RepeatScore
    claims: Unshown
    forecasts: Forecasts
    examples: bool
    files: FileRecallScore
    preferences: int
    known: int

    def describe(self) -> dict[str, Any]:
        """As JSON data."""
        return {
            **self.summary.total._asdict(),
            "new": self.summary.new._asdict(),
            "examples": self.examples,
            "lessons": [catalog.describe(lesson) for lesson in self.lessons],
            "chores": [catalog.describe(lesson) for lesson in self.chores],
            "scoreboard": self.scoreboard._asdict(),
            "claims": {"claimed": self.claims.claimed, "unshown": self.claims.unshown, "minor": self.claims.minor},
            "forecasts": self.forecasts._asdict(),
            "memory": {"files": self.files._asdict(), "preferences": self.preferences},
            "skipped": [problem._asdict() for problem in self.summary.held.problems],
        }


def report_on(store: Store, summary: Summary, examples: bool = False) -> Report:
    projects = set(summary.held.sessions.values())
    sessions = {id for _, id in summary.held.sessions}
    with store.reading(whole=True):
        known = sum(count for project, count in session_counts(store).items() if project in projects)
        lessons, chores = repeats_and_chores(store, projects)
        chores = [here for one in chores if (here := catalog.counted_in(store, one, projects, known)).calls]
        scoreboard, claims = catalog.scoreboard(store, projects), unshown_claims(store, sessions)
        files, preferences = file_recall_score(store, projects), len(kept_preferences(store, projects))
        forecasts = _forecasts(store, sessions)
        return Report(summary, lessons, chores, scoreboard, claims, forecasts, examples, files, preferences, known)


def _forecasts(store: Store, sessions: set[str]) -> Forecasts:
    source, name, _ = subject_of("")
    runs, right, succeeded = outcome_totals(store, source, name, sessions, SUCCESS)
    return Forecasts(runs, round(right), round(succeeded))
