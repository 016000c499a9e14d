"""One agent's memory, as the Python API gives it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from functools import partial
from typing import NamedTuple

from eidos.core.arguments import check_number, check_text
from eidos.core.errors import BadInput
from eidos.core.events import EVERYWHERE
from eidos.core.predictions import Observer
from eidos.core.text import redact
from eidos.core.times import seconds
from eidos.sources.memory import activity, notes, profiles, recalls
from eidos.sources.memory.compare import Comparison, compare
from eidos.sources.memory.echoes import echo_of
from eidos.sources.memory.notes import Note, Revision, note_of
from eidos.sources.memory.owner import Owner
from eidos.sources.memory.preferences.keeping import sync_rule
from eidos.sources.memory.profiles import WeightChange
from eidos.sources.memory.query import LONGEST
from eidos.sources.memory.ranking import Meaning, Result, rank, result_of
from eidos.sources.memory.rated_recalls import rated_since
from eidos.sources.memory.reflections import Reflection, reflections_of
from eidos.sources.memory.settings import MemorySettings
from eidos.sources.memory.sleep import Sleep, sleep
from eidos.sources.memory.weights import named
from eidos.store.projections.memory import Stored
from eidos.store.queries.memory import memories_named

TimeGiven = str | float | date

MOST_RESULTS = 200
_REFLECTIONS = 3


class Recall(NamedTuple):
    """What a query found. `id` names it in feedback, and is its prediction's id. `reflections` rest on `results`."""

    id: str
    results: list[Result]
    reflections: list[Reflection]


class Memory:
    """One agent's memory. Get it from `Eidos.memory`.

    A time is a date or a datetime, ISO 8601 text or seconds since the epoch. One with no zone is in UTC.
    """

    def __init__(self, owner: Owner, settings: MemorySettings, observer: Observer = "user") -> None:
        self._owner, self._store, self._settings, self._observer = owner, owner.store, settings, observer

    def remember(
        self,
        text: str,
        *,
        thread: str | None = None,
        created_at: TimeGiven | None = None,
        expires_at: TimeGiven | None = None,
        everywhere: bool = False,
    ) -> Note:
        """Store a note, for this memory's project or for `everywhere`. Notes of one `thread` are each other's context.

        Text that was just recalled is not stored again: the note that it repeats is returned.
        """
        text, thread = notes.clean(text), None if thread is None else redact(check_text("the thread", thread))
        at, end = (None if when is None else seconds(when) for when in (created_at, expires_at))
        owner = self._owner._replace(project=EVERYWHERE) if everywhere else self._owner
        with self._writing() as now:
            memory = None if end is not None else echo_of(owner, text, thread, now)
            return note_of(memory or notes.add(owner, text, thread, now if at is None else at, end), now)

    def recall(self, query: str, limit: int = 10) -> Recall:
        """The notes and lessons that best answer a plain-text query. This records a prediction that they will help."""
        blank = isinstance(query, str) and not query.strip()
        query, limit = "" if blank else redact(check_text("the query", query, LONGEST)), _count(limit, MOST_RESULTS)
        owner, meaning = self._owner, None if blank else self._meaning()
        with self._store.reading():
            now = self._store.clock()
            profile = profiles.profile_in_force(owner, now)
            parsed, ranked = rank(owner, profile, query, limit, now, meaning)
            reflections = reflections_of(owner, now, [one.memory.id for one in ranked[:_REFLECTIONS]], _REFLECTIONS)
        with self._store.writing():
            profiles.record_decay(owner, now)
            id = recalls.record_recall(owner, parsed, ranked, now)
        return Recall(id, [result_of(one, profile) for one in ranked], reflections)

    def feedback(self, recall_id: str, ratings: Mapping[str, str]) -> int:
        """Rate memories by id as "positive", "negative" or "neutral", and return how many ratings were new.

        One that the recall missed can be rated too, and will then be found for similar queries.
        """
        with self._writing():
            rated = recalls.record_feedback(self._owner, recall_id, ratings, self._observer)
            helpful = [id for id, word in ratings.items() if recalls.rating_of(word) > 0]
            for memory in memories_named(self._store, self._owner.scope, helpful):
                if memory.state == "archived":
                    notes.change(self._owner, memory.id, "restored")
            return rated

    def revise(self, id: str, text: str) -> Note:
        """Correct a note's wording. It keeps its id and its earlier wordings, and becomes less stable."""
        with self._writing() as now:
            return self._changed(notes.revise(self._owner, id, notes.clean(text)), now)

    def supersede(self, id: str, text: str) -> Note:
        """Replace a note that is no longer true by a new one. The old one is kept, and no longer recalled."""
        with self._writing() as now:
            new = notes.supersede(self._owner, id, notes.clean(text))
            sync_rule(self._store, notes.find(self._owner, id))
            return self._changed(new, now)

    def expire(self, id: str, at: TimeGiven | None = None) -> Note:
        """Stop recalling a note, now or from a time."""
        with self._writing() as now:
            return self._changed(notes.expire(self._owner, id, now if at is None else seconds(at)), now)

    def forget(self, id: str) -> list[str]:
        """Erase a note for good, with its earlier wordings and its duplicates. Returns the erased ids."""
        with self._store.writing():
            return notes.forget(self._owner, id)

    def notes(self, limit: int = 100) -> list[Note]:
        """The notes that were written last, in any state."""
        with self._store.reading():
            return notes.latest_notes(self._owner, _count(limit, 10**9))

    def revisions(self, id: str) -> list[Revision]:
        """A note's wordings, oldest first."""
        with self._store.reading():
            return notes.revisions_of(self._owner, notes.find(self._owner, id).id)

    def reflections(self) -> list[Reflection]:
        """What keeps coming up, as of the last sleep."""
        with self._store.reading():
            return reflections_of(self._owner, self._store.clock())

    def sleep(self) -> Sleep:
        """Adapt the ranking to new feedback, merge duplicates, reflect, and archive what is stale."""
        return sleep(self._owner, self._settings)

    @property
    def weights(self) -> dict[str, float]:
        """The five weights of importance that are in force."""
        with self._store.reading():
            return named(profiles.profile_in_force(self._owner, self._store.clock()).weights)

    def weight_history(self) -> list[WeightChange]:
        """Every change of the weights with its explanation, oldest first."""
        with self._store.reading():
            return profiles.history(self._owner)

    def reset_weights(self) -> WeightChange:
        """Return the weights and the reranker to the defaults."""
        with self._store.writing():
            return profiles.reset(self._owner)

    def compare(self) -> list[Comparison]:
        """Replay the logged feedback under each method, learning rate and threshold. The best comes first."""
        with self._store.reading():
            recalls = rated_since(self._owner, 0)
        return compare(recalls)

    @contextmanager
    def _writing(self) -> Iterator[float]:
        """A write, followed by a sleep if one is due. Hooks never come this way."""
        with self._store.writing():
            now = self._store.clock()
            profiles.record_decay(self._owner, now)
            yield now
            due = activity.sleep_is_due(self._owner, now)
        if due:
            self.sleep()

    def _changed(self, memory: Stored, now: float) -> Note:
        sync_rule(self._store, memory)
        return note_of(memory, now)

    def _meaning(self) -> Meaning | None:
        if not (model := self._settings.embeddings):
            return None
        from eidos.sources.memory import embeddings

        embeddings.embed_new(self._owner, model)
        return partial(embeddings.meaning_of, self._owner, model)


def _count(limit: int, most: int) -> int:
    if check_number("limit", limit, 1, most) % 1:
        raise BadInput(f"limit must be a whole number, not {limit!r}")
    return int(limit)
