"""The store as the templates see it. Each part is read once, and only if a page asks for it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from typing import NamedTuple

from eidos.config.settings import Config
from eidos.core.confidence import Record
from eidos.core.text import redact
from eidos.serve.dashboard.reading import instructions, memories, review, scores, weights
from eidos.serve.dashboard.reading.claims import FlaggedSentence, by_sentence
from eidos.serve.dashboard.reading.instructions import OverallAdherence, overall_adherence
from eidos.serve.dashboard.reading.sessions import SessionRow, session_rows
from eidos.sources.rewrites.curation import rivals_of
from eidos.sources.rewrites.rules import FROM_FILES, Rule
from eidos.store.lessons import catalog
from eidos.store.lessons.catalog import Lesson
from eidos.store.log import Store
from eidos.store.queries.sessions import StoredSession, every_session
from eidos.store.records import subject_record
from eidos.views.accuracy import TrackRecord, track_records
from eidos.views.calibration import Calibration, calibration
from eidos.views.claims import Unshown, flagged_claims, unshown_claims
from eidos.views.compare import Card, report_cards
from eidos.views.holdout import HoldoutComparison, compare_holdout
from eidos.views.instruction_patch import as_diff, proposed_changes
from eidos.views.instructions import ProjectInstructions
from eidos.views.lessons import FailureAndFix, episodes, repeats_and_chores
from eidos.views.memory import memory_count
from eidos.views.projects import ProjectRow, list_projects
from eidos.views.recalled_files import ProjectFiles, recalled_files


class Patch(NamedTuple):
    reasons: list[str]
    diff: str


class View:
    """The figures that a page may show, each computed on first use.

    It lasts for one page, inside `store.reading()`. `project` and `folder` are those whose config was loaded.
    """

    def __init__(
        self, store: Store, config: Config, project: str, folder: str | None = None, examples: bool = False
    ) -> None:
        self.store, self.config, self.project, self.folder, self.examples = store, config, project, folder, examples
        self.now = store.clock()

    @cached_property
    def sessions(self) -> list[StoredSession]:
        return every_session(self.store)

    @cached_property
    def session_rows(self) -> list[SessionRow]:
        return session_rows(self.store, self.sessions)

    @cached_property
    def projects(self) -> list[ProjectRow]:
        return list_projects(self.store)

    @cached_property
    def lessons(self) -> list[Lesson]:
        """The lessons to list. A muted one keeps its place, so that it is still there to be unmuted."""
        listed = catalog.list_lessons(self.store)
        return sorted(
            listed, key=lambda one: catalog.rank(one._replace(state="yours") if one.state == "muted" else one)
        )

    @cached_property
    def repeats(self) -> list[Lesson]:
        return repeats_and_chores(self.store, None)[0]

    @cached_property
    def rules(self) -> list[Rule]:
        return review.every_rule(self.store, self.config, self.project, self.lessons)

    @cached_property
    def queue(self) -> list[review.ReviewItem]:
        return review.review_queue(self.store, self.lessons, self.rules)

    @cached_property
    def scoreboard(self) -> catalog.RepeatScore:
        return catalog.scoreboard(self.store)

    @cached_property
    def claims(self) -> Unshown:
        return unshown_claims(self.store, [one.id for one in self.sessions])

    @cached_property
    def flagged(self) -> list[FlaggedSentence]:
        return by_sentence(flagged_claims(self.store, [one.id for one in self.sessions]))

    @cached_property
    def holdout(self) -> HoldoutComparison | None:
        return compare_holdout(self.store)

    @cached_property
    def instructions(self) -> list[ProjectInstructions]:
        return instructions.every_project(self.store, self.config, self.folder)

    @cached_property
    def adherence(self) -> OverallAdherence:
        return overall_adherence(self.store, self.instructions)

    @cached_property
    def records(self) -> list[TrackRecord]:
        return track_records(self.store)

    @cached_property
    def sources(self) -> list[scores.SourceScores]:
        return scores.source_scores(self.store, self.records)

    @cached_property
    def calibration(self) -> list[Calibration]:
        return calibration(self.store)

    @cached_property
    def memory_weights(self) -> list[weights.MemoryWeights]:
        return weights.memory_weights(self.store)

    @cached_property
    def forecast_weights(self) -> list[weights.ForecastWeights]:
        return weights.forecast_weights(self.store)

    @cached_property
    def files(self) -> list[ProjectFiles]:
        return recalled_files(self.store)

    @cached_property
    def memory_counts(self) -> dict[str, int]:
        return {agent: memory_count(self.store, agent) for agent in memories.agents_with_memories(self.store)}

    def cards(self, by: str, project: str | None) -> list[Card]:
        return report_cards(self.store, by, project)

    def patch(self, project: ProjectInstructions) -> Patch:
        changes = proposed_changes(self.store, project)
        return Patch([one.reason for one in changes], redact(as_diff(project, changes)))

    def episodes(self, lesson: Lesson) -> list[FailureAndFix]:
        return [one for one in episodes(self.store, lesson) if one.call or one.error]

    def reason(self, rule: Rule) -> str:
        """A rule's reason names a lesson by its id, which tells a reader nothing."""
        cause = next((one for one in self.lessons if rule.reason.endswith(f"lesson {one.id}")), None)
        return f"the proven fix for: {cause.title}" if cause else rule.reason

    def rivals(self, rule: Rule) -> list[Rule]:
        """The rules that turning this one on would remove."""
        shares_its_pattern = any(one.pattern == rule.pattern and one != rule for one in self.rules)
        return rivals_of(self.store, rule) if shares_its_pattern and rule.origin not in FROM_FILES else []

    def record(self, rule: Rule) -> Record:
        return subject_record(self.store, rule.subject)


Look = Callable[[], AbstractContextManager[View]]
