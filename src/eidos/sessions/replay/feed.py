"""Feeding a recorded session to the loop."""

from eidos.config.settings import Config
from eidos.core.events import key_of
from eidos.core.moments import Moment, MomentName
from eidos.core.steps import Item, Prompt, Session, Step, Stop
from eidos.loop import stages
from eidos.loop.scene import Scene
from eidos.sessions.feed import Sources
from eidos.sessions.keys import content_key, ending, moment_of, numbered
from eidos.sources.registry import sources_at
from eidos.store import working
from eidos.store.log import Store
from eidos.store.projections.sessions import session_event


class Replayed:
    """One thread of a recorded session, fed from its start inside the caller's transaction.

    What the store has seen before becomes history, and is not run through the loop again.
    """

    def __init__(self, store: Store, config: Config, session: Session, sources: Sources = sources_at) -> None:
        self.scene = Scene(store, config, session, history=[])
        self._sources = sources
        self._occurrences: dict[str, int] = {}
        self._known = bool(store.db.execute("SELECT 1 FROM sessions WHERE id = ?", [session.id]).fetchone())
        self._started = False
        self._met = False
        self._unsaved = False
        self._last = 0.0

    def feed(self, item: Item) -> bool:
        """True if the item was new. A step is shown to the sources without its result first."""
        scene, call = self.scene, self._call(item)
        self._last = max(self._last, item.at)
        if item.trace and not working.mark_seen(scene.store, key_of(scene.session.harness, item.trace, "trace")):
            scene.add(item)
            return False
        if not self._started:
            self._started = True
            start = Prompt("", item.at)
            opening = moment_of(scene.session, "briefing", start, content_key(scene.session, start))
            if working.mark_seen(scene.store, opening.key):
                self._turn(opening)
        name: MomentName = "after" if isinstance(item, Step) else "stop" if isinstance(item, Stop) else "briefing"
        moment = moment_of(scene.session, name, item, call)
        is_new = working.mark_seen(scene.store, moment.key)
        if is_new and isinstance(item, Step):  # The result's mark stands for the call's too.
            before = moment_of(scene.session, "before", item.unfinished(), call)
            if not (self._known and working.was_seen(scene.store, before.key)):
                self._turn(before)
        scene.add(item)
        if is_new:
            self._turn(moment)
        return is_new

    def pause(self) -> None:
        """Save the sources' notes with the transaction that is ending, so that an interrupted replay can carry on."""
        if self._unsaved:
            self._unsaved = False
            self.scene.save()

    def end(self, succeeded: bool | None = None) -> None:
        """The record ends here, for now. The run's real outcome is revealed only at this point."""
        moment = ending(self.scene.session, self._last, succeeded)
        if self._met or succeeded is not None:
            stages.turn(self.scene, moment, self._sources("end", False), "replay")
            self.scene.save()

    def _turn(self, moment: Moment) -> None:
        scene = self.scene
        if not self._met:
            self._met = True
            scene.store.append(session_event(scene.session, "replay", moment.at))
        stages.turn(scene, moment, self._sources(moment.name, False), "replay")
        self._unsaved = True

    def _call(self, item: Item) -> str:
        base = item.call if isinstance(item, Step) and item.call else content_key(self.scene.session, item)
        occurrence = self._occurrences[base] = self._occurrences.get(base, -1) + 1
        return numbered(base, occurrence)
