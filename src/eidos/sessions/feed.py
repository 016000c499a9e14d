"""Feeding sessions to the loop, so that a moment counts once whether it comes live, by replay, or both.

A moment's key derives from the harness, the session and the call id. Where there is no id, it derives from a hash of
the content and how often that content has occurred in the thread.
"""

import json
from collections.abc import Callable, Sequence

from eidos.config.settings import Config
from eidos.core.events import key_of
from eidos.core.moments import Moment, MomentName, Reply
from eidos.core.predictions import Exposure
from eidos.core.steps import Item, Prompt, Session, Step, Stop
from eidos.loop import stages
from eidos.loop.exposure import advice_settings, in_holdout
from eidos.loop.scene import Scene, Source
from eidos.sources.registry import sources_at
from eidos.store import working
from eidos.store.log import Store
from eidos.store.projections.sessions import session_event

Sources = Callable[[MomentName, bool], Sequence[Source]]

# Notes on calls that are under way: the context held for their results, and what rewritten ones were called at first.
_HELD, _ASKED_AS = "feed.held", "feed.asked_as"
_MOST_UNDER_WAY = 16


class Live:
    """A session as it happens. Each method is one transaction, and returns what the harness should do."""

    def __init__(self, store: Store, config: Config, session: Session, sources: Sources = sources_at) -> None:
        self._store, self._config, self._session, self._sources = store, config, session, sources

    def start(self, at: float) -> Reply:
        """The session starts, resumes, or was compacted."""
        return self._turn("briefing", Prompt("", at))

    def prompt(self, prompt: Prompt) -> Reply:
        return self._turn("briefing", prompt)

    def before(self, step: Step, hold_context: bool = False) -> Reply:
        """`hold_context` is for a harness that drops context before a call: it comes with the call's result instead."""
        return self._turn("before", step.unfinished(), hold_context)

    def after(self, step: Step) -> Reply:
        return self._turn("after", step)

    def stop(self, stop: Stop) -> Reply:
        return self._turn("stop", stop)

    def end(self, at: float, succeeded: bool | None = None) -> None:
        with self._store.writing():
            scene = self._scene(at)
            stages.turn(scene, _ending(self._session, at, succeeded), self._sources("end", True), self._exposure())
            scene.save()

    def take(self, name: MomentName, item: Item, hold_context: bool = False) -> Reply:
        """Any of the above, by its moment's name."""
        if name == "end":
            self.end(item.at)
            return Reply()
        return self._turn(name, item, hold_context)

    def catch_up(self, name: MomentName, item: Item, content: str) -> None:
        """Take in a moment that has passed, so the agent hears nothing. `content` is its `content_key` at the time."""
        sources = self._sources(name, name != "before")  # It is too late to act on the call.
        with self._store.writing():
            scene = self._scene(item.at)
            if moment := self._enter(scene, name, item, content):
                stages.turn(scene, moment, sources, "replay")
            scene.save()

    def _turn(self, name: MomentName, item: Item, hold_context: bool = False) -> Reply:
        sources = self._sources(name, True)  # Import them before taking the lock.
        with self._store.writing():
            scene = self._scene(item.at)
            moment = self._enter(scene, name, item, content_key(self._session, item))
            if moment is None:
                return Reply()
            reply = stages.turn(scene, moment, sources, self._exposure())
            if name == "before":
                reply = self._send_off(scene, moment, reply, hold_context)
            elif held := scene.notes(_HELD).pop(moment.call, ""):
                reply = reply._replace(context=f"{held}\n{reply.context}".strip())
            scene.save()
            return reply

    def _exposure(self) -> Exposure:
        return "holdout" if in_holdout(self._session.id, advice_settings(self._config).holdout) else "shown"

    def _scene(self, at: float) -> Scene:
        scene = Scene(self._store, self._config, self._session)
        if scene.is_new:
            self._store.append(session_event(self._session, self._exposure(), at))
            working.expire(self._store)
        return scene

    def _enter(self, scene: Scene, name: MomentName, item: Item, content: str) -> Moment | None:
        """Mark the moment as seen, and add it to the history. None for a result that was seen before."""
        call = item.call if isinstance(item, Step) and item.call else self._call(name, content)
        if name == "after" and (asked := scene.notes(_ASKED_AS).pop(call, None)):
            self._mark("after", call)
            call = asked
        if not self._mark(name, call) and name == "after":
            return None  # Hooks installed for both the user and the project report each call twice.
        if name != "before" and not _is_start(item):
            scene.add(item)
        return _moment(self._session, name, item, call)

    def _send_off(self, scene: Scene, moment: Moment, reply: Reply, hold_context: bool) -> Reply:
        """Prepare for the call's result, which may never come, or come under another command."""
        if reply.deny:
            self._mark("after", moment.call)
            return reply
        if reply.command and moment.step and not moment.step.call:
            as_run = self._call("before", content_key(self._session, moment.step._replace(command=reply.command)))
            self._mark("before", as_run)
            _keep(scene.notes(_ASKED_AS), as_run, moment.call)
        if hold_context and reply.context:
            _keep(scene.notes(_HELD), moment.call, reply.context)
            return reply._replace(context="")
        return reply

    def _call(self, name: MomentName, content: str) -> str:
        """Number content as a transcript would. A call that the user refused takes a number, and has no result."""
        started: MomentName = "before" if name == "after" else name
        occurrence, waiting = 0, ""
        while True:
            call = _numbered(content, occurrence)
            if name not in ("before", "after") or not self._seen("after", call):
                if not self._seen(started, call):
                    return waiting or call
                waiting = call if name == "after" else ""
            occurrence += 1

    def _seen(self, name: MomentName, call: str) -> bool:
        return working.was_seen(self._store, _key(self._session, name, call))

    def _mark(self, name: MomentName, call: str) -> bool:
        return working.mark_seen(self._store, _key(self._session, name, call))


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
            opening = _moment(scene.session, "briefing", start, content_key(scene.session, start))
            if working.mark_seen(scene.store, opening.key):
                self._turn(opening)
        name: MomentName = "after" if isinstance(item, Step) else "stop" if isinstance(item, Stop) else "briefing"
        moment = _moment(scene.session, name, item, call)
        is_new = working.mark_seen(scene.store, moment.key)
        if is_new and isinstance(item, Step):  # The result's mark stands for the call's too.
            before = _moment(scene.session, "before", item.unfinished(), call)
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
        moment = _ending(self.scene.session, self._last, succeeded)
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


def content_key(session: Session, item: Item) -> str:
    """What stands for an item that has no call id."""
    if isinstance(item, Step):
        content = item.command or item.tool + json.dumps(item.input, sort_keys=True, default=str)
    else:
        content = item.text.strip()
    return key_of(session.thread, type(item).__name__, content)[:16]


def _numbered(call: str, occurrence: int) -> str:
    return f"{call}#{occurrence}" if occurrence else call


def _is_start(item: Item) -> bool:
    return isinstance(item, Prompt) and not item.text


def _keep(under_way: dict[str, str], call: str, value: str) -> None:
    if len(under_way) >= _MOST_UNDER_WAY:  # Refused calls never come back for theirs.
        under_way.clear()
    under_way[call] = value
