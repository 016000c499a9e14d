"""Feeding a live session to the loop, one moment at a time."""

import json
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from eidos.config.settings import Config
from eidos.core.events import key_of
from eidos.core.moments import Moment, MomentName, Reply
from eidos.core.steps import Item, Prompt, Session, Step, Stop
from eidos.loop import stages
from eidos.loop.notes import Notes
from eidos.loop.scene import Scene, Source
from eidos.loop.settings import advice_settings, in_holdout
from eidos.sessions.keys import content_key, ending, live_key, moment_key, moment_of, numbered, trace_key
from eidos.sources.registry import sources_at
from eidos.store import working
from eidos.store.log import Store

if TYPE_CHECKING:
    from eidos.core.predictions import Exposure

Sources = Callable[[MomentName, bool], Sequence[Source]]

AnItem = TypeVar("AnItem", bound=Item)

_MOST_UNDER_WAY = 16
_LONGEST_ANSWER = 20_000


class UnderWay(Notes):
    """What waits for a later moment.

    held      Context that the harness would have dropped, by the call whose result will carry it, or "" for any.
    asked_as  For a rewritten call that has no id, the name that it had at first.
    answer    The agent's answer, where it comes apart from its stop.
    """

    owner = "feed"

    def __init__(self) -> None:
        self.held: dict[str, str] = {}
        self.asked_as: dict[str, str] = {}
        self.answer = ""


class Live:
    """A session as it happens. Each method is one transaction, and returns what the harness should do."""

    def __init__(self, store: Store, config: Config, session: Session, sources: Sources = sources_at) -> None:
        self._store, self._config, self.session, self._sources = store, config, session, sources

    def start(self, at: float) -> Reply:
        """The session starts, resumes, or was compacted."""
        return self._turn("briefing", Prompt("", at))

    def prompt(self, prompt: Prompt) -> Reply:
        return self._turn("briefing", prompt)

    def before(self, step: Step, hold_context: bool = False) -> Reply:
        """Run the loop before a call.

        `hold_context` is for a harness that drops context before a call: it comes with the call's result instead.
        """
        return self._turn("before", step.unfinished(), hold_context)

    def after(self, step: Step) -> Reply:
        return self._turn("after", step)

    def stop(self, stop: Stop) -> Reply:
        return self._turn("stop", stop)

    def end(self, at: float, succeeded: bool | None = None) -> None:
        with self._store.writing():
            scene = self._scene(at)
            stages.turn(scene, ending(self.session, at, succeeded), self._sources("end", True), self._exposure())
            scene.save()

    def take(self, name: MomentName, item: Item, hold_context: bool = False) -> Reply:
        """Run an item through the loop at the named moment."""
        if name == "end":
            self.end(item.at)
            return Reply()
        return self._turn(name, item, hold_context)

    def note_answer(self, stop: Stop) -> None:
        """Keep the agent's answer for the stop that follows it, in a harness whose stop has no text."""
        with self._store.writing():
            scene = self._scene(stop.at)
            scene.notes(UnderWay).answer = self._concealed(stop).text[-_LONGEST_ANSWER:]
            scene.save()

    def catch_up(self, name: MomentName, item: Item, content: str) -> None:
        """Take in a moment that has passed, so the agent hears nothing. `content` is its `content_key` at the time."""
        sources = self._sources(name, name != "before")  # It is too late to act on the call.
        with self._store.writing():
            scene = self._scene(item.at)
            if moment := self._enter(scene, name, item, content):
                stages.turn(scene, moment, sources, "replay")
            scene.save()

    def missed(self, steps: Sequence[tuple[str, Step]]) -> None:
        """Take in finished steps from the transcript, each under its call's name. One that was seen is passed over."""
        with self._store.writing():
            new = []
            for call, step in steps:
                is_copy = step.trace and not working.mark_seen(self._store, trace_key(self.session, step))
                if not is_copy and self._mark("after", call):
                    new.append((call, self._concealed(step)))
            if new:
                scene = self._scene(new[0][1].at)
                for call, step in new:
                    self._unannounced(scene, step, call)
                    scene.add(step)
                    moment = moment_of(self.session, "after", step, call)
                    stages.turn(scene, moment, self._sources("after", False), "replay")
                scene.save()

    def remember(self, items: Sequence[Item]) -> None:
        """Add items to the history as evidence, without running the loop on them."""
        with self._store.writing():
            scene = self._scene(items[0].at)
            for item in items:
                scene.add(self._concealed(item))
            scene.save()

    def _unannounced(self, scene: Scene, step: Step, call: str) -> None:
        """Let the sources predict, unheard, about a call that started no hook, before they see its result."""
        if not self._take_announcement(call) and not step.late:
            moment = moment_of(self.session, "before", step.unfinished(), call)
            stages.turn(scene, moment, self._sources("before", False), "replay")

    def _take_announcement(self, call: str) -> bool:
        """Remove the mark that a call was seen before it ran, and say if there was one. Its result's stands for it."""
        return working.take_mark(self._store, moment_key(self.session, "before", call))

    def _turn(self, name: MomentName, item: Item, hold_context: bool = False) -> Reply:
        sources = self._sources(name, True)  # Import them before taking the lock.
        for source in sources if name == "briefing" and not self.session.thread else ():
            if prepare := getattr(source, "prepare", None):
                prepare(self._store, self._config, self.session, item.at)
        with self._store.writing():
            scene = self._scene(item.at)
            waiting = scene.notes(UnderWay)
            if name == "stop" and isinstance(item, Stop) and waiting.answer:
                item, waiting.answer = item._replace(text=item.text or waiting.answer), ""
            moment = self._enter(scene, name, item, content_key(self.session, item))
            if moment is None:
                return Reply()
            reply = stages.turn(scene, moment, sources, self._exposure())
            if name == "before" and isinstance(item, Step):
                reply = self._send_off(scene, moment, item, reply)
            elif name == "after" and waiting.held:
                held = waiting.held.pop("", ""), waiting.held.pop(moment.call, "")
                reply = reply._replace(context="\n".join(filter(None, (*held, reply.context))))
            if hold_context and reply.context and not reply.deny:
                _keep(waiting.held, moment.call, reply.context)
                reply = reply._replace(context="")
            scene.save()
            return reply

    def _concealed(self, item: AnItem, is_under_way: bool = False) -> AnItem:
        """An item without the values that this session has shown to be secrets."""
        key = key_of(self.session.harness, self.session.id, "secrets")
        marks = json.loads(working.load_notes(self._store, key) or "{}").get("marks", [])
        if is_under_way and not marks:  # Its own secrets are redacted as ever, and are noted with its result.
            return item
        from eidos.core.secrets.recurring import conceal

        known = list(marks)
        item = conceal(item, marks)
        if marks != known:
            working.keep_notes(self._store, key, {"marks": marks})
        return item

    def _exposure(self) -> "Exposure":
        return "holdout" if in_holdout(self.session.id, advice_settings(self._config).holdout) else "shown"

    def _scene(self, at: float) -> Scene:
        scene = Scene(self._store, self._config, self.session)
        if scene.is_new:
            from eidos.store.projections.sessions import session_event

            self._store.append(session_event(self.session, self._exposure(), at))
            working.trim(self._store)
        return scene

    def _enter(self, scene: Scene, name: MomentName, item: Item, content: str) -> Moment | None:
        """Mark the moment as seen, and add it to the history. None for a result that was seen before."""
        call = item.call if isinstance(item, Step) and item.call else self._call(name, content)
        if name == "after" and (asked := scene.notes(UnderWay).asked_as.pop(call, None)):
            self._mark("after", call)
            call = asked
        if not self._mark(name, call) and name == "after":
            return None  # Hooks installed for both the user and the project report each call twice.
        if name == "after" and isinstance(item, Step) and item.call:
            working.mark_seen(self._store, live_key(self.session, item))
            if item.command:  # A transcript may give the call without its id.
                working.mark_seen(self._store, live_key(self.session, item._replace(call="")))
        item = self._concealed(item, name == "before")
        if name == "after" and isinstance(item, Step) and item.kind != "shell":
            self._unannounced(scene, item, call)
        elif name == "after":
            self._take_announcement(call)
        if name != "before":
            scene.add(item)
        return moment_of(self.session, name, item, call)

    def _send_off(self, scene: Scene, moment: Moment, asked: Step, reply: Reply) -> Reply:
        """Prepare for the call's result, which may never come, or come under another command."""
        if reply.deny:
            self._mark("after", moment.call)
            return reply
        if reply.command and not asked.call:
            as_run = self._call("before", content_key(self.session, asked._replace(command=reply.command)))
            self._mark("before", as_run)
            _keep(scene.notes(UnderWay).asked_as, as_run, moment.call)
        return reply

    def _call(self, name: MomentName, content: str) -> str:
        """Number content as a transcript would. A call that the user refused takes a number, and has no result."""
        started: MomentName = "before" if name == "after" else name
        occurrence, waiting = 0, ""
        while True:
            call = numbered(content, occurrence)
            if name not in ("before", "after") or not self._seen("after", call):
                if not self._seen(started, call):
                    return waiting or call
                waiting = call if name == "after" else ""
            occurrence += 1

    def _seen(self, name: MomentName, call: str) -> bool:
        return working.was_seen(self._store, moment_key(self.session, name, call))

    def _mark(self, name: MomentName, call: str) -> bool:
        return working.mark_seen(self._store, moment_key(self.session, name, call))


def _keep(under_way: dict[str, str], call: str, value: str) -> None:
    if len(under_way) >= _MOST_UNDER_WAY:  # Refused calls never come back for theirs.
        under_way.clear()
    under_way[call] = value
