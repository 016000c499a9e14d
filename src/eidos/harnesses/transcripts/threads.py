"""What every transcript reader is given, what it returns, and the bookkeeping of turns that they share."""

from collections.abc import Callable
from typing import NamedTuple

from eidos.core.errors import BadInput
from eidos.core.steps import Item, Prompt, Session, Step, Stop
from eidos.core.text import excerpt
from eidos.core.times import seconds
from eidos.harnesses.prompts import typed

UNDATED = 0.0
_MILLISECONDS_FROM = 1e11


class Origin(NamedTuple):
    """The file that rows come from. A turn whose last sign of life is before `over_before` is no longer under way.

    `skip` is told the cause whenever the current row cannot be used.
    """

    path: str
    over_before: float
    skip: Callable[[str], None]

    def is_over(self, last_sign: float) -> bool:
        return last_sign < self.over_before

    def skip_unknown(self, kind: str) -> None:
        self.skip(f"its type is unknown: {excerpt(kind, 40)}" if kind else "it has no type")


class Thread(NamedTuple):
    """A session's main thread or a subagent's.

    Replay derives the project from `session.cwd`, and falls back on `session.project`. Where the file has no id or
    no times, a reader leaves them empty and `UNDATED`.
    """

    session: Session
    items: list[Item]


class Turns:
    """Collects a thread's items. A call is an item once its result is in, and a message once it ended the turn."""

    def __init__(self, subagent: bool = False) -> None:
        self.items: list[Item] = []
        self.waiting: dict[str, Step] = {}
        self.subagent = subagent
        self.branch = ""
        self._revising = self._final = False
        self._said: Stop | None = None

    def prompt(self, message: str, at: float, trace: str = "") -> None:
        """A subagent's task comes from another agent, so it is no user's prompt."""
        if words := typed(message):
            self.stop()
            self._revising = False
            if not self.subagent:
                self.items.append(Prompt(words, at, trace, self.branch))

    def say(self, message: str, at: float, trace: str = "", final: bool = False) -> None:
        """The agent wrote something. It is the turn's answer if it is `final`, or if the agent does not go on."""
        if message.strip():
            self._said, self._final = Stop(message, at, None, self._revising, trace), final

    def go_on(self) -> None:
        """The agent is at work again, or the user broke in, so what it wrote on the way was no answer."""
        if self._final:
            self.stop()
        self._said = None

    def call(self, id: str, step: Step) -> None:
        self.go_on()
        self.waiting[id] = step

    def add(self, step: Step) -> None:
        """A call with its result."""
        if self._said and step.at >= self._said.at:
            self.go_on()
        self.items.append(step)

    def stop(self) -> None:
        """The turn is over."""
        if self._said:
            self.items.append(self._said)
        self._said, self._final = None, False

    def revise(self) -> None:
        """A hook sent the agent back to work."""
        self.stop()
        self._revising = True

    def close(self, origin: Origin) -> list[Item]:
        """A file that is still being written may end in the middle of a turn."""
        if self._said and (self._final or origin.is_over(self._said.at)):
            self.stop()
        return self.items


def time_of(value: object) -> float:
    """ISO 8601, or seconds or milliseconds since the epoch. Anything else is `UNDATED`."""
    if isinstance(value, bool) or not isinstance(value, (str, int, float)):
        return UNDATED
    try:
        return seconds(value if isinstance(value, str) or value < _MILLISECONDS_FROM else value / 1000)
    except (BadInput, OverflowError):
        return UNDATED
