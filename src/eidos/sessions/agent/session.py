"""The loop, for an agent written in Python."""

import logging
import threading
from contextlib import closing
from typing import Any, Self

from eidos.config.home import Home
from eidos.config.settings import Config
from eidos.core.arguments import check_text
from eidos.core.errors import StoreError
from eidos.core.events import fresh_key
from eidos.core.moments import MomentName, Reply
from eidos.core.steps import Item, Prompt, Session, Step, Stop
from eidos.core.text import redact
from eidos.evidence.timeline import Timeline
from eidos.harnesses.calls import call_step
from eidos.loop.scene import Scene
from eidos.sessions import spool
from eidos.sessions.agent.values import finished, plain
from eidos.sessions.faults import record_fault
from eidos.sessions.feed import Live
from eidos.sessions.judging import weigh_response
from eidos.sessions.keys import content_key
from eidos.sessions.settings import check_settings
from eidos.sessions.shield import shielded
from eidos.sessions.upkeep import start_upkeep
from eidos.sources.claims.case import Case
from eidos.sources.claims.settings import judge_settings
from eidos.store.log import Store

HARNESS = "python"
_MOST_UNDER_WAY = 1_000
_TICK = 1e-6


class Advice(str):
    """Text for the model, which is empty when Eidos has nothing to say.

    denied   The guard asks you not to make this call, and the text says why.
    command  What a rewrite rule would run in place of a shell call's command, or None.
    """

    denied: bool = False
    command: str | None = None


class AgentSession:
    """One conversation, from `Eidos.session`. Threads and asyncio tasks may share it.

    A fault of the store never reaches the agent. It is logged, and the moment waits in the spool.
    """

    def __init__(self, store: Store, home: Home | None, config: Config, session: Session) -> None:
        check_settings(config)  # A wrong setting is raised here, and not in the middle of the agent's work.
        self._store, self._home, self._config, self._session = store, home, config, session
        self._live = Live(store, config, session, shielded(self._report))
        self._lock = threading.RLock()
        self._under_way: dict[str, tuple[float, set[str]]] = {}  # each call's start, and the contents that name it
        self._last = 0.0
        self._ended = self._sent_back = False

    @property
    def id(self) -> str:
        return self._session.id

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if not self._ended:
            self.end()

    def briefing(self, prompt: str = "") -> Advice:
        """Text for the prompt. Call it with nothing at the start and after compaction, or with each user's prompt."""
        with self._lock:
            self._sent_back = self._sent_back and not prompt
            return _advice(self._take("briefing", Prompt(str(prompt).strip(), self._now())))

    def before(self, tool: str, input: object = None) -> Advice:
        """A call is about to run. `input` is its arguments, or for a shell tool its command."""
        with self._lock:
            step = self._step(tool, input)._replace(call=fresh_key()[:16])
            reply = self._take("before", step)
            if not reply.deny:
                contents = {self._content(step), self._content(step._replace(command=reply.command or step.command))}
                self._under_way[step.call] = step.at, contents
                if len(self._under_way) > _MOST_UNDER_WAY:
                    del self._under_way[next(iter(self._under_way))]
            return _advice(reply)

    def after(
        self,
        tool: str,
        input: object = None,
        output: object = None,
        *,
        error: BaseException | str | None = None,
        exit_code: int | None = None,
    ) -> Advice:
        """A call returned `output`, or failed with `error`. For a shell call, give the `exit_code` too."""
        with self._lock:
            step = finished(self._step(tool, input), output, error, exit_code)
            content = self._content(step)
            if call := next((call for call, (_, contents) in self._under_way.items() if content in contents), None):
                step = step._replace(duration=step.at - self._under_way.pop(call)[0])
            return _advice(self._take("after", step._replace(call=call or fresh_key()[:16])))

    def stop(self, message: str) -> dict[str, Any]:
        """The agent ends its turn with `message`. The verdict is as `Eidos.judge` gives it, without an `id`.

        With `judge.auto_revise`, its `revision_request` is set at most once a turn: give that to the model.
        """
        with self._lock:
            stop = Stop(str(message), self._now(), True, self._sent_back)
            try:
                verdict = self._verdict(self._store, stop)
            except StoreError:  # The message alone can still be judged.
                with closing(Store()) as empty:
                    verdict = self._verdict(empty, stop)
            request = self._take("stop", stop).revise
            self._sent_back = bool(request)
            return {**verdict, "revision_request": request or None}

    def end(self, succeeded: bool | None = None) -> None:
        """The session is over. Where you know whether it `succeeded`, that settles the predictions about it."""
        with self._lock:
            self._ended = True
            try:
                self._live.end(self._now(), None if succeeded is None else bool(succeeded))
            except StoreError as error:
                self._report(error)

    def _verdict(self, store: Store, stop: Stop) -> dict[str, Any]:
        with store.reading():
            history = [*Scene(store, self._config, self._session).history, stop]
        recorded = store is self._store
        timeline = Timeline(history if recorded else (), self._session.cwd, self._config)
        tools = tuple(dict.fromkeys(item.tool for item in history if isinstance(item, Step)))
        case = Case(stop.text, timeline, recorded, tools_used=tools)
        return weigh_response(store, judge_settings(self._config), self._session, case, stop.at)[0]

    def _step(self, tool: str, input: object) -> Step:
        return call_step(check_text("tool", tool), plain(input), self._now(), cwd=self._session.cwd)

    def _content(self, step: Step) -> str:
        return content_key(self._session, step)

    def _now(self) -> float:
        """Sources order moments by their times, and a coarse clock would tie them."""
        self._last = max(self._store.clock(), self._last + _TICK)
        return self._last

    def _take(self, name: MomentName, item: Item) -> Reply:
        try:
            if self._home:
                if name == "briefing" and self._store.needs_upkeep():
                    start_upkeep(self._home)
                spool.make_way(self._home, self._store, self._session)
            return self._live.take(name, item)
        except StoreError as error:
            self._report(error)
            if self._home:
                spool.put_aside(self._home, self._session, name, item)
            return Reply()

    def _report(self, error: Exception) -> None:
        logging.getLogger("eidos").warning("Eidos carries on after a fault: %s", redact(str(error)))
        if self._home:
            record_fault(self._home, HARNESS, error)


def _advice(reply: Reply) -> Advice:
    advice = Advice("\n".join(filter(None, (reply.deny, reply.context))))
    advice.denied, advice.command = bool(reply.deny), reply.command or None
    return advice
