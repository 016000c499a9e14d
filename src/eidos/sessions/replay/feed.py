"""Feeding a recorded session to the loop."""

from functools import partial

from eidos.config.settings import Config
from eidos.core.moments import Moment
from eidos.core.steps import Item, Prompt, Session, Step, is_start
from eidos.loop import stages
from eidos.loop.scene import Scene
from eidos.sessions.feed import Sources
from eidos.sessions.keys import content_key, ending, live_key, moment_of
from eidos.sessions.replay.preparing import PreparedItem, Preparer
from eidos.sessions.replay.relearning import is_relearned, second_time
from eidos.sources.registry import sources_at
from eidos.store import working
from eidos.store.log import Store
from eidos.store.projections.sessions import session_event
from eidos.store.queries.sessions import has_live_sessions, session_by_id
from eidos.store.seen_batch import SeenBatch


class Replayed:
    """One thread of a recorded session, fed from its start inside the caller's transaction.

    What the store has seen before becomes history, and is not run through the loop again.
    """

    def __init__(
        self,
        store: Store,
        config: Config,
        session: Session,
        sources: Sources = sources_at,
        seen: SeenBatch | None = None,
    ) -> None:
        self._mark = seen.mark if seen else partial(working.mark_seen, store)
        self.scene = Scene(store, config, session, history=[])
        self._sources = sources
        self._preparer = Preparer(session)
        self._known = session_by_id(store, session.id) is not None
        self._relearned = self._known and is_relearned(store, session)
        self._hooked = has_live_sessions(store)
        self._started = False
        self._met = False
        self._unsaved = False
        self._last = 0.0

    def feed(self, item: Item) -> bool:
        """Run an item through the loop, and return whether it was new."""
        return self.take(self._preparer.of(item))

    def take(self, prepared: PreparedItem) -> bool:
        """`feed`, for an item that was prepared ahead. A step is shown to the sources without its result first."""
        scene, item = self.scene, prepared.item
        self._last = max(self._last, item.at)
        prepared.show_facts(scene)
        if not self._is_new(prepared):
            scene.add(item)
            return False
        scene.worked_out = prepared.worked_out or {}
        if isinstance(item, Step) and not item.late and not self._hook_saw(prepared.before_key):
            self._turn(Moment("before", prepared.before_key, item.at, prepared.call, item.unfinished()))
        scene.add(item)
        self._turn(prepared.moment(scene.session))
        return not is_start(item)

    def pause(self) -> None:
        """Save the sources' notes with the transaction that is ending, so that an interrupted replay can carry on."""
        if self._unsaved:
            self._unsaved = False
            self.scene.save()

    def end(self, succeeded: bool | None = None) -> None:
        """Tell the sources that the record ends here, and reveal the run's real outcome if it is known."""
        moment = ending(self.scene.session, self._last, succeeded)
        if self._met or succeeded is not None:
            stages.turn(self.scene, moment, self._sources("end", False), "replay")
            self.scene.save()

    def _is_new(self, prepared: PreparedItem) -> bool:
        """Mark an item as seen. It is not new if this session or another had it, live or in a transcript."""
        item = prepared.item
        is_own_past = self._relearned and self._was_its_own(prepared)
        if prepared.trace_key and not self._mark(prepared.trace_key) and not is_own_past:
            return False
        if prepared.trace_key and self._hooked and isinstance(item, Step) and self._hook_delivered(item):
            return False
        if not self._started:
            self._start(item.at)
        return self._mark_moment(prepared.key)

    def _was_its_own(self, prepared: PreparedItem) -> bool:
        """Whether the earlier release met an item in this session, and not in the one that it was forked from.

        A prompt's key follows its text, which is now read differently, so the first session to show it has it.
        """
        if isinstance(prepared.item, Prompt) and prepared.trace_key:
            return self._mark(second_time(prepared.trace_key))
        return working.was_seen(self.scene.store, prepared.key)

    def _mark_moment(self, key: str) -> bool:
        is_first = self._mark(key)
        return self._mark(second_time(key)) if self._relearned else is_first

    def _hook_delivered(self, step: Step) -> bool:
        return not step.late and working.was_seen(self.scene.store, live_key(self.scene.session, step))

    def _hook_saw(self, key: str) -> bool:
        """Whether a hook saw a call and never its result. Otherwise the result's mark stands for the call's too."""
        return self._known and not self._relearned and working.was_seen(self.scene.store, key)

    def _turn(self, moment: Moment) -> None:
        scene = self.scene
        if not self._met:
            self._met = True
            scene.store.append(session_event(scene.session, "replay", moment.at))
        stages.turn(scene, moment, self._sources(moment.name, False), "replay")
        self._unsaved = True

    def _start(self, at: float) -> None:
        self._started = True
        session, start = self.scene.session, Prompt("", at)
        opening = moment_of(session, "briefing", start, content_key(session, start))
        if self._mark_moment(opening.key):
            self._turn(opening)
