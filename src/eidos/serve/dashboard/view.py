"""The store as the templates see it. Each part is read once, and only if a page asks for it."""

from functools import cached_property

from eidos.config.settings import Config
from eidos.core.confidence import Record
from eidos.core.lessons import ADVISED, SOURCE, Lesson
from eidos.serve.dashboard.reading import bounds, review, scores, weights
from eidos.serve.dashboard.reading.lessons import Sighting, loss_to, recent_lessons, sightings_of
from eidos.serve.dashboard.reading.memories import Memories, latest_memories
from eidos.sources.rewrites.rules import Rule
from eidos.store.lessons.catalog import RepeatScore, scoreboard, without_twins
from eidos.store.log import Store
from eidos.store.queries.dashboard import Loss
from eidos.store.queries.sessions import session_ids
from eidos.store.records import subject_record
from eidos.views.claims import Unshown, unshown_claims
from eidos.views.holdout import Comparison, compare_holdout


class View:
    """It lasts for one page, inside `store.reading()`. `project` is the one whose config was loaded."""

    def __init__(self, store: Store, config: Config, project: str, examples: bool = False) -> None:
        self.store, self.config, self.project, self.examples = store, config, project, examples
        self.now = store.clock()

    @cached_property
    def since(self) -> float:
        return bounds.since_latest(self.store, "session", bounds.SESSIONS)

    @property
    def is_windowed(self) -> bool:
        return self.since != bounds.ALL_TIME

    @cached_property
    def session_ids(self) -> list[str]:
        return session_ids(self.store, self.since)

    @cached_property
    def lessons(self) -> list[Lesson]:
        return recent_lessons(self.store, self.since)

    @property
    def repeats(self) -> list[Lesson]:
        return [one for one in self.lessons if one.state in ADVISED and one.calls]

    @cached_property
    def costliest(self) -> list[Lesson]:
        return without_twins(self.store, self.repeats)

    @cached_property
    def loss(self) -> Loss:
        return loss_to(self.store, self.repeats, self.since)

    @cached_property
    def rules(self) -> list[Rule]:
        return review.every_rule(self.store, self.config, self.project, self.lessons)

    @cached_property
    def queue(self) -> list[review.Item]:
        return review.review_queue(self.store, self.lessons, self.rules)

    @cached_property
    def scoreboard(self) -> RepeatScore:
        return scoreboard(self.store, since=self.since)

    @cached_property
    def claims(self) -> Unshown:
        return unshown_claims(self.store, self.session_ids)

    @cached_property
    def holdout(self) -> Comparison | None:
        return compare_holdout(self.store, since=bounds.since_latest(self.store, "tally", bounds.TURNS))

    @cached_property
    def sources(self) -> list[scores.SourceScores]:
        return scores.source_scores(self.store)

    @property
    def fixes(self) -> scores.Part | None:
        """How all lessons' fixes did together."""
        parts = (part for one in self.sources if one.source == SOURCE for part in one.kinds)
        return next((part for part in parts if part.name == scores.FIX_PREVENTS), None)

    @cached_property
    def memory_weights(self) -> list[weights.MemoryWeights]:
        return weights.memory_weights(self.store)

    @cached_property
    def forecast_weights(self) -> list[weights.ForecastWeights]:
        return weights.forecast_weights(self.store)

    @cached_property
    def memories(self) -> list[Memories]:
        return latest_memories(self.store)

    def sightings(self, lesson: Lesson) -> list[Sighting]:
        return sightings_of(self.store, lesson)

    def reason(self, rule: Rule) -> str:
        """A rule's reason names a lesson by its id, which tells a reader nothing."""
        cause = next((one for one in self.lessons if rule.reason.endswith(f"lesson {one.id}")), None)
        return f"the proven fix for: {cause.title}" if cause else rule.reason

    def record(self, rule: Rule) -> Record:
        return subject_record(self.store, rule.subject)
