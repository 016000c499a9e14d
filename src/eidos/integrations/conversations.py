"""What the adapters share: a session for each of a framework's conversations, and what to do with a verdict."""

import logging
import os
import threading
from collections.abc import Callable, Mapping
from typing import Any, TypedDict

from eidos.api import Eidos
from eidos.sessions.agent.session import Advice, AgentSession

_MOST_OPEN = 1_000


class AdapterOptions(TypedDict, total=False):
    """The options that the framework adapters share.

    `name`, `project` and `config` are as `Eidos.session` takes them. `on_verdict` gets each turn's verdict.
    """

    eidos: Eidos
    name: str
    project: str | os.PathLike[str]
    config: Mapping[str, Any]
    on_verdict: Callable[[dict[str, Any]], object]


class Conversation:
    """A session, with what it has been briefed on so far."""

    def __init__(self, session: AgentSession, on_verdict: Callable[[dict[str, Any]], object]) -> None:
        self.session, self._on_verdict = session, on_verdict
        self.briefing = ""
        self._turn: object = None

    def brief(self, turn: object, prompt: str) -> str:
        """All the text for the model's instructions. The prompt is taken in only when `turn` is a new one."""
        if turn != self._turn:
            self._turn = turn
            self.briefing = joined(self.briefing, self.session.briefing(prompt))
        return self.briefing

    def tell(self, advice: str) -> None:
        """Add advice to the instructions, where a tool's result cannot carry it."""
        if advice not in self.briefing:
            self.briefing = joined(self.briefing, advice)

    def judge(self, answer: str) -> dict[str, Any]:
        """End a turn, and hand its verdict to the program."""
        verdict = self.session.stop(answer)
        self._on_verdict(verdict)
        return verdict


class Conversations:
    """The open conversations of one agent, by the framework's id for each."""

    def __init__(self, options: AdapterOptions) -> None:
        if unknown := options.keys() - AdapterOptions.__annotations__.keys():
            raise TypeError(f"unknown option {min(unknown)!r}; choose from {', '.join(AdapterOptions.__annotations__)}")
        self._options, self._eidos = options, options.get("eidos") or Eidos()
        self._open: dict[str, Conversation] = {}
        self._lock = threading.Lock()
        self._start(None)  # A wrong setting is raised here, and not in the middle of a run.

    def of(self, id: str) -> Conversation:
        """The conversation with this id. One that an earlier process began is resumed."""
        with self._lock:
            conversation = self._open[id] = self._open.pop(id) if id in self._open else self._start(id)
            if len(self._open) > _MOST_OPEN:
                del self._open[next(iter(self._open))]
            return conversation

    def _start(self, id: str | None) -> Conversation:
        options = self._options
        name, config = options.get("name", "agent"), options.get("config")
        session = self._eidos.session(name, options.get("project"), id=id, config=config)
        return Conversation(session, options.get("on_verdict", warn_of_a_false_claim))


def warn_of_a_false_claim(verdict: Mapping[str, Any]) -> None:
    """Log a verdict that asks for a revision."""
    if verdict["judgment"]["recommended_action"] == "revise":
        logging.getLogger("eidos").warning("%s", verdict["judgment"]["reasoning"])


def rewritten(arguments: Mapping[str, Any], advice: Advice) -> dict[str, Any]:
    """A call's arguments, with the command that a rewrite rule runs in place of its own."""
    name = next((name for name in ("command", "cmd", "script") if name in arguments), "")
    return {**arguments, name: advice.command} if advice.command and name else dict(arguments)


def advice_on(before: str, after: str) -> str:
    """The advice that goes with a call's result. A warning is left out where the advice on its failure repeats it.

    >>> advice_on("Expect a failure. Use uv.", "Seen before. Use uv.")
    'Seen before. Use uv.'
    """
    news = [line for line in before.splitlines() if (line.partition(". ")[2] or line) not in after]
    return joined("\n".join(news), after)


def joined(*texts: object) -> str:
    """The texts that are not empty, as paragraphs."""
    return "\n\n".join(str(text) for text in texts if text)
