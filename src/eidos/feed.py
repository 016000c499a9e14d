"""Feeding sessions to the loop, so that a moment counts once whether it comes live, by replay, or both.

A moment's key derives from the harness, the session and the call id. Where there is no id, it derives from a hash of
the content and how often that content has occurred in the thread.
"""

import json
from collections.abc import Callable, Sequence

from eidos import loop
from eidos.core.events import key_of
from eidos.core.moments import Moment, MomentName, Reply
from eidos.core.predictions import Exposure
from eidos.core.steps import Item, Prompt, Session, Step, Stop
from eidos.exposure import advice_settings, in_holdout
from eidos.inputs.config import Config
from eidos.scene import Scene, Source
from eidos.sources import sources_at
from eidos.store import evidence
from eidos.store.log import Store
from eidos.store.projections.sessions import session_event

Sources = Callable[[MomentName, bool], Sequence[Source]]


class Live:
    """A session as it happens. Each method is one transaction, and returns what the harness should do."""

    def __init__(self, store: Store, config: Config, session: Session, sources: Sources = sources_at) -> None:
        self._store, self._config, self._session, self._sources = store, config, session, sources

    def start(self, at: float) -> Reply:
        """The session starts, resumes, or was compacted."""
        return self._turn("briefing", Prompt("", at))

    def prompt(self, prompt: Prompt) -> Reply:
        return self._turn("briefing", prompt)

    def before(self, step: Step) -> Reply:
        return self._turn("before", step.unfinished())

    def after(self, step: Step) -> Reply:
        return self._turn("after", step)

    def stop(self, stop: Stop) -> Reply:
        return self._turn("stop", stop)

    def end(self, at: float, succeeded: bool | None = None) -> None:
        with self._store.writing():
            self._run(_ending(self._session, at, succeeded), None)

    def _turn(self, name: MomentName, item: Item) -> Reply:
        self._sources(name, True)  # Import them before taking the lock.
        with self._store.writing():
            moment = _moment(self._session, name, item, self._call(name, item))
            if not evidence.mark_seen(self._store, moment.key) and name == "after":
                return Reply()  # Hooks installed for both the user and the project report each call twice.
            return self._run(moment, None if name == "before" or _is_start(item) else item)

    def _run(self, moment: Moment, item: Item | None) -> Reply:
        scene = Scene(self._store, self._config, self._session)
        exposure: Exposure = (
            "holdout" if in_holdout(self._session.id, advice_settings(self._config).holdout) else "shown"
        )
        if scene.is_new:
            self._store.append(session_event(self._session, exposure, moment.at))
            evidence.expire(self._store)
        if item is not None:
            scene.add(item)
        reply = loop.turn(scene, moment, self._sources(moment.name, True), exposure)
        scene.save()
        return reply

    def _call(self, name: MomentName, item: Item) -> str:
        if isinstance(item, Step) and item.call:
            return item.call
        content, occurrence = _content(self._session, item), 0
        closing: MomentName = "after" if name == "before" else name
        while evidence.was_seen(self._store, _key(self._session, closing, _numbered(content, occurrence))):
            occurrence += 1
        return _numbered(content, occurrence)


class Replayed:
    """One thread of a recorded session, fed from its start inside the caller's transaction.

    What the store has seen before becomes history, and is not run through the loop again.
    """

    def __init__(self, store: Store, config: Config, session: Session, sources: Sources = sources_at) -> None:
        self.scene = Scene(store, config, session, history=[])
        self._sources = sources
        self._occurrences: dict[str, int] = {}
        self._started = False
        self._met = False
        self._last = 0.0

    def feed(self, item: Item) -> bool:
        """True if the item was new. A step is shown to the sources without its result first."""
        scene, call = self.scene, self._call(item)
        self._last = max(self._last, item.at)
        if item.trace and not evidence.mark_seen(scene.store, key_of(scene.session.harness, item.trace, "trace")):
            scene.add(item)
            return False
        if not self._started:
            self._started = True
            start = Prompt("", item.at)
            self._turn(_moment(scene.session, "briefing", start, _content(scene.session, start)))
        if isinstance(item, Step):
            self._turn(_moment(scene.session, "before", item.unfinished(), call))
        scene.add(item)
        name: MomentName = "after" if isinstance(item, Step) else "stop" if isinstance(item, Stop) else "briefing"
        return self._turn(_moment(scene.session, name, item, call))

    def end(self, succeeded: bool | None = None) -> None:
        """The record ends here, for now. The run's real outcome is revealed only at this point."""
        moment = _ending(self.scene.session, self._last, succeeded)
        if self._met or succeeded is not None:
            loop.turn(self.scene, moment, self._sources("end", False), "replay")
            self.scene.save()

    def _turn(self, moment: Moment) -> bool:
        scene = self.scene
        if not evidence.mark_seen(scene.store, moment.key):
            return False
        if not self._met:
            self._met = True
            scene.store.append(session_event(scene.session, "replay", moment.at))
        loop.turn(scene, moment, self._sources(moment.name, False), "replay")
        return True

    def _call(self, item: Item) -> str:
        base = item.call if isinstance(item, Step) and item.call else _content(self.scene.session, item)
        occurrence = self._occurrences[base] = self._occurrences.get(base, -1) + 1
        return _numbered(base, occurrence)


def _moment(session: Session, name: MomentName, item: Item, call: str) -> Moment:
    key = _key(session, name, call)
    if isinstance(item, Step):
        return Moment(name, key, item.at, call, item)
    if isinstance(item, Stop):
        return Moment(name, key, item.at, text=item.text, finished=item.finished, revised=item.revised)
    return Moment(name, key, item.at, text=item.text)


def _ending(session: Session, at: float, succeeded: bool | None) -> Moment:
    return Moment("end", _key(session, "end", f"{session.thread}:{succeeded}"), at, succeeded=succeeded)


def _key(session: Session, name: MomentName, call: str) -> str:
    return key_of(session.harness, session.id, call, name)


def _content(session: Session, item: Item) -> str:
    if isinstance(item, Step):
        content = item.command or item.tool + json.dumps(item.input, sort_keys=True, default=str)
    else:
        content = item.text.strip()
    return key_of(session.thread, type(item).__name__, content)[:16]


def _numbered(call: str, occurrence: int) -> str:
    return f"{call}#{occurrence}" if occurrence else call


def _is_start(item: Item) -> bool:
    return isinstance(item, Prompt) and not item.text
