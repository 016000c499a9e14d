"""What every transcript reader is given, what it returns, and the bookkeeping of turns that they share."""

from collections.abc import Callable
from typing import NamedTuple

from eidos.core.errors import BadInput
from eidos.core.steps import Item, Prompt, Session, Step, Stop
from eidos.core.times import seconds
from eidos.harnesses.prompts import typed

UNDATED = 0.0
_MILLISECONDS_FROM = 1e11


class Origin(NamedTuple):
    """The file that rows come from. `at_rest` says that nothing has written to it lately.

    `skip` is told the cause whenever the current row cannot be used.
    """

    path: str
    at_rest: bool
    skip: Callable[[str], None]


class Thread(NamedTuple):
    """A session's main thread or a subagent's.

    A reader leaves `session.project` empty, since replay derives it from `cwd`, and leaves the id empty and times
    `UNDATED` where the file has none.
    """

    session: Session
    items: list[Item]


class Turns:
    """Collects a thread's items. A call is an item once its result is in, and a message once it ended the turn."""

    def __init__(self) -> None:
        self.items: list[Item] = []
        self.waiting: dict[str, Step] = {}
        self.revising = False
        self._said: Stop | None = None

    def prompt(self, message: str, at: float, trace: str = "") -> None:
        if words := typed(message):
            self.stop()
            self.revising = False
            self.items.append(Prompt(words, at, trace))

    def say(self, message: str, at: float, trace: str = "") -> None:
        """The agent wrote something, which is its answer unless it goes on."""
        if message.strip():
            self._said = Stop(message, at, None, self.revising, trace)

    def call(self, id: str, step: Step) -> None:
        self._said = None
        self.waiting[id] = step

    def add(self, step: Step) -> None:
        """A call with its result."""
        if self._said and step.at >= self._said.at:
            self._said = None
        self.items.append(step)

    def stop(self, finished: bool | None = None) -> None:
        """The turn is over."""
        if self._said:
            self.items.append(self._said._replace(finished=finished))
        self._said = None

    def interrupt(self) -> None:
        """The user broke in, so what the agent last wrote was no answer."""
        self._said = None

    def close(self, at_rest: bool) -> list[Item]:
        """A file that is still being written may end in the middle of a turn."""
        if at_rest:
            self.stop()
        return self.items


def time_of(value: object) -> float:
    """ISO 8601, or seconds or milliseconds since the epoch. Anything else is `UNDATED`."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return UNDATED
    try:
        return seconds(value if isinstance(value, str) or value < _MILLISECONDS_FROM else value / 1000)
    except (BadInput, OverflowError):
        return UNDATED
