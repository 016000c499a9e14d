"""What a source is, and what it may look at."""

import json
from collections.abc import Callable, Iterable, MutableMapping
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from eidos.config.settings import Config
from eidos.core.events import Event
from eidos.core.moments import Moment
from eidos.core.steps import Item, Session, Step, Stop, as_evidence, is_start
from eidos.loop.notes import Notes
from eidos.store import working
from eidos.store.log import Store

if TYPE_CHECKING:  # A hook with nothing to do never loads these.
    from eidos.core.confidence import Record
    from eidos.core.predictions import OfferedAdvice, Outcome, Prediction, Proposal, Subject
    from eidos.evidence.facts import Facts, KnownFacts
    from eidos.evidence.timeline import Timeline

N = TypeVar("N", bound=Notes)
T = TypeVar("T")


class ThreadSoFar:
    """One thread of a session up to the present moment, as far as it can be known without the store."""

    def __init__(self, config: Config, session: Session, history: list[Item] | None) -> None:
        self.config, self.session = config, session
        self.worked_out: dict[tuple[str, str], Any] = {}  # What `ahead` gave, by moment and function.
        self._history = history
        self._configured: dict[object, Any] = {}
        self._timeline: Timeline | None = None
        self._evidence: list[Item] = []  # The history, with the subagents' steps in their places.
        self._own_in_evidence = 0

    @property
    def history(self) -> list[Item]:
        """Prompts, finished steps and stops so far, the present one included. Loading it costs a hook time."""
        if self._history is None:
            self._history = self._stored_history(working.LONGEST_HISTORY)
        return self._history

    def latest(self, count: int) -> list[Item]:
        """The end of the history, which is all that a hook then loads."""
        return self._stored_history(count) if self._history is None else self._history[-count:]

    @property
    def timeline(self) -> "Timeline":
        """The history as turns, runs of checks, edits and git commands. In a hook, this loads the whole history.

        A session's main thread also has its subagents' commands and edits here, each marked with its `subagent`.
        """
        if self._timeline is None:
            from eidos.evidence.timeline import Timeline

            for step in self._stored_subagent_steps():
                self._extend_evidence(step.at)
                self._evidence.append(step)
            self._timeline = Timeline(self._evidence, self.session.cwd, self.config, self._facts.of)
        self._extend_evidence()
        return self._timeline.catch_up()

    def last_gap(self) -> float | None:
        """The time of the latest step that this thread's record lacks. It may have outdated what went before."""
        return next((item.gap or None for item in reversed(self.history) if isinstance(item, Stop)), None)

    def configured(self, read: Callable[[Config], T]) -> T:
        """What a function reads from the config, worked out once however many moments ask."""
        if read not in self._configured:
            self._configured[read] = read(self.config)
        return cast(T, self._configured[read])

    def facts(self, step: Step) -> "Facts":
        """What a step shows: the moment's step, or one from the history. Every source gets the same object."""
        return self._facts.of(step)

    def expect(self, facts: "Facts") -> None:
        """Take the facts of a replayed step that is about to be fed, so that they are not worked out again."""
        self._facts.expect(facts)

    def add_subagent_step(self, facts: "Facts") -> None:
        """Put a subagent's replayed step on the timeline, after the history so far."""
        self._extend_evidence()
        self._facts.expect(facts)
        self._evidence.append(facts.step)

    def ahead(self, work: "Callable[[ThreadSoFar, Moment], T]", moment: Moment) -> T:
        """What `work` gives at this moment. In a large replay, a worker process has it ready.

        For that, the source makes the same call in its `work_ahead(thread, moment)`. `work` is a module's function,
        and returns plain data that does not refer to the thread or its timeline.
        """
        key = moment.key, f"{work.__module__}.{work.__name__}"
        if key not in self.worked_out:
            self.worked_out[key] = work(self, moment)
        return cast(T, self.worked_out[key])

    def _extend_evidence(self, until: float = float("inf")) -> None:
        history = self.history
        while self._own_in_evidence < len(history) and (item := history[self._own_in_evidence]).at <= until:
            self._evidence.append(item)
            self._own_in_evidence += 1

    @cached_property
    def _facts(self) -> "KnownFacts":
        from eidos.evidence.facts import KnownFacts

        return KnownFacts()

    def _stored_history(self, most: int) -> list[Item]:
        return []

    def _stored_subagent_steps(self) -> list[Item]:
        return []


class Scene(ThreadSoFar):
    """A thread with the store, and the sources' notes on it. Sources read the store; only the loop writes to it.

    A live scene lasts for one moment and keeps its history in the store. A replayed one is given an empty
    `history` to fill, and lasts for the session.
    """

    def __init__(self, store: Store, config: Config, session: Session, history: list[Item] | None = None) -> None:
        super().__init__(config, session, history)
        self.store = store
        self.now = 0.0
        self._thread = working.thread_key(session)
        self._stores_history = history is None
        self._saved = working.load_notes(store, self._thread)
        self._notes: dict[str, dict[str, Any]] = json.loads(self._saved or "{}")
        self._typed_notes: dict[type[Notes], Any] = {}
        self._whole: Scene | None = None
        self.is_new = self._saved is None

    def notes(self, kind: type[N]) -> N:
        """A source's scratch notes for this thread. Changes to them are saved with the scene."""
        notes: N | None = self._typed_notes.get(kind)
        if notes is None:
            notes = self._typed_notes[kind] = kind.from_stored(self._notes.get(kind.owner, {}))
        return notes

    def has_notes(self, owner: str) -> bool:
        """Whether an owner's notes held anything when they were last saved."""
        return bool(self._notes.get(owner))

    def configured(self, read: Callable[[Config], T]) -> T:
        """What a function reads from the config, worked out once however many moments ask."""
        kept = self.store.cache.get(read)
        if kept is None or kept[0] is not self.config:
            kept = self.store.cache[read] = self.config, read(self.config)
        return cast(T, kept[1])

    def session_notes(self, kind: type[N]) -> N:
        """A source's scratch notes for the whole session, which a subagent shares with its parent."""
        if self._whole is None:
            whole = self.session._replace(thread="*")
            shared: MutableMapping[tuple[int, str, str], Scene] = {} if self._stores_history else _replayed_sessions()
            key = id(self.store), whole.harness, whole.id
            self._whole = shared[key] = shared.get(key) or Scene(self.store, self.config, whole)
        return self._whole.notes(kind)

    def record(self, subject: "Subject", prior: float | None = None) -> "Record":
        """A subject's track record as it stood at this moment."""
        from eidos.store.records import subject_record

        return subject_record(self.store, subject, self.now, prior)

    def open_predictions(self, source: str, name: str | None = None) -> "list[Prediction]":
        """What a source predicted in this thread that is still open: all of it, or that of one name."""
        from eidos.store.queries.predictions import open_in_thread

        return open_in_thread(self.store, source, self.session.id, self.session.thread, self.now, name)

    def last_gap(self) -> float | None:
        if not self._stores_history:
            return super().last_gap()
        from eidos.store.queries.gaps import last_gap

        return last_gap(self.store, self._thread, self.session.id, self.now)

    def add(self, item: Item) -> None:
        """Append an item to the history."""
        if is_start(item):
            return
        if self._history is not None:
            self._history.append(item)
        if self._stores_history:
            working.keep_item(self.store, self._thread, item)
            if self.session.thread and (shared := as_evidence(item, self.session.thread)):
                working.keep_item(self.store, self._subagents_key(), shared)

    def save(self) -> None:
        """Store the notes, if they changed."""
        if self._whole:
            self._whole.save()
        self._notes |= {kind.owner: notes.to_stored() for kind, notes in self._typed_notes.items()}
        notes = {owner: kept for owner, kept in self._notes.items() if kept}
        stored = json.loads(self._saved) if self._saved else None
        if notes != stored:
            self._saved = working.keep_notes(self.store, self._thread, notes, stored)

    def _stored_history(self, most: int) -> list[Item]:
        return working.load_history(self.store, self._thread, most)

    def _stored_subagent_steps(self) -> list[Item]:
        if self.session.thread or not self._stores_history:
            return []
        return working.load_history(self.store, self._subagents_key())

    def _subagents_key(self) -> str:
        return working.thread_key(self.session._replace(thread="*"))


@cache
def _replayed_sessions() -> "MutableMapping[tuple[int, str, str], Scene]":
    """The holders of session notes, for as long as any of the session's threads is being replayed."""
    from weakref import WeakValueDictionary

    return WeakValueDictionary()


class Source(Protocol):
    """A module that predicts. It never knows the harness, nor whether the session is live.

    It may also define `work_ahead(thread, moment)`, for costly work at a prompt or a stop that needs no store: see
    `ThreadSoFar.ahead`.
    Its `prepare(store, config, session, at)` is called before a live briefing takes the store's lock.
    """

    def settle(self, scene: Scene, moment: Moment) -> "Iterable[Outcome]":
        """Say what this moment shows about open predictions. Before a call, only `speak` is asked."""

    def distill(self, scene: Scene, moment: Moment) -> Iterable[Event]:
        """Say what was learned, as events whose keys derive from the moment's. Each is stored as it is yielded."""

    def speak(self, scene: Scene, moment: Moment) -> "Iterable[Proposal | OfferedAdvice]":
        """Predict, and offer advice."""
