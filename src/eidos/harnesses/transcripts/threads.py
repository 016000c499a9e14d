"""What every transcript reader is given, what it returns, and the bookkeeping of turns that they share."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from eidos.core.errors import BadInput
from eidos.core.steps import Item, Prompt, Session, Step, Stop
from eidos.core.text import excerpt
from eidos.core.times import seconds
from eidos.harnesses.prompts import is_written_by_harness, typed

UNDATED = 0.0
_MILLISECONDS_FROM = 1e11
_MOST_REMARKS, _LONGEST_REMARK = 12, 600
_NO_STOP = Stop("", UNDATED)
_NO_TOKENS = (0, 0, 0)
_MODEL = Step._fields.index("model")  # The three token counts follow it.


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
    no times, a reader leaves them empty and `UNDATED`. `repository` is the git remote or the main checkout that the
    transcript names for its folder. `unfinished` holds what a stop would carry if it came after the last row.
    """

    session: Session
    items: list[Item]
    repository: str = ""
    unfinished: Stop | None = None


class Turns:
    """Collects a thread's items. A call is an item once its result is in, and a message once it ended the turn."""

    def __init__(self, subagent: bool = False) -> None:
        self.items: list[Item] = []
        self.waiting: dict[str, Step] = {}
        self.subagent = subagent
        self.branch = ""
        self._revising = self._final = False
        self._said: Stop | None = None
        self._model = ""
        self._responses: dict[str, tuple[int, int, int]] = {}
        self._unspent = _NO_TOKENS
        self._gap = 0.0
        self.remarks: tuple[tuple[float, str], ...] = ()

    def used(self, model: str, response: str = "", fresh: object = 0, cached: object = 0, output: object = 0) -> None:
        """The model answered, with these tokens. They go to the next step or stop.

        A `response` that is told again counts only by what it grew.
        """
        self._model = model or self._model
        now = _count(fresh), _count(cached), _count(output)
        before = self._responses.get(response, _NO_TOKENS) if response else _NO_TOKENS
        if now != before:
            most = self._responses[response] = max(now[0], before[0]), max(now[1], before[1]), max(now[2], before[2])
            a, b, c = self._unspent
            self._unspent = a + most[0] - before[0], b + most[1] - before[1], c + most[2] - before[2]

    def compacted(self, at: float, trace: str = "") -> None:
        """The context was replaced by a summary. If nothing came before, the file lacks what it sums up."""
        if self.items:
            self.items.append(Prompt("", at, trace))
        else:
            self.lacks(at)

    def lacks(self, at: float) -> None:
        """Something that happened up to this time is not in the transcript."""
        self._gap = max(self._gap, at)

    def prompt(self, message: str, at: float, trace: str = "") -> None:
        """End the turn, and add the prompt that starts the next.

        A subagent's task comes from another agent, so it is no user's prompt.
        """
        if words := typed(message):
            self.stop()
            self._revising = False
            self.remarks = ()
            if not self.subagent:
                self.items.append(Prompt(words, at, trace, self.branch, not is_written_by_harness(words)))

    def say(self, message: str, at: float, trace: str = "", final: bool = False) -> None:
        """The agent wrote something. It is the turn's answer if it is `final`, or if the agent does not go on."""
        if message.strip():
            self._said, self._final = Stop(message, at, None, self._revising, trace), final

    def go_on(self) -> None:
        """Note that work goes on: keep the pending message as a remark, or as a stop if it was final."""
        if self._final:
            self.stop()
        elif self._said:
            self.remark(self._said.text, self._said.at)
        self._said = None

    def remark(self, message: str, at: float) -> None:
        """The agent wrote something on the way, which is not the turn's answer."""
        if (words := message[:_LONGEST_REMARK].strip()) and not (self.remarks and self.remarks[-1][1] == words):
            self.remarks = (*self.remarks[1 - _MOST_REMARKS :], (at, words))

    def call(self, id: str, step: Step) -> None:
        self.go_on()
        self.waiting[id] = step

    def add(self, step: Step) -> None:
        """A call with its result."""
        if self._said and step.at >= self._said.at:
            self.go_on()
        self.keep(step)

    def keep(self, step: Step) -> None:
        """A call that says nothing of whether the agent is still at work."""
        if self._model or self._unspent != _NO_TOKENS:
            step = Step._make((*step[:_MODEL], self._model, *self._unspent, *step[_MODEL + 4 :]))
            self._unspent = _NO_TOKENS
        self.items.append(step)

    def stop(self) -> None:
        """End the turn, with the pending message as its answer."""
        if self._said:
            self.finish(self._said)
        self._said, self._final = None, False

    def finish(self, stop: Stop) -> None:
        """Add a stop."""
        self.items.append(self.completed(stop))
        self._unspent, self.remarks = _NO_TOKENS, ()

    def completed(self, stop: Stop = _NO_STOP) -> Stop:
        """A stop with what it carries if it comes now. A command or an edit that has no result is a gap."""
        gap = max([self._gap, *(step.at for step in self.waiting.values() if step.kind in ("shell", "edit"))])
        return Stop(*stop[:5], self._model, *self._unspent, gap, self.remarks)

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
    if type(value) is str and value.endswith("Z") and value >= "1970":  # Nearly every row has such a time.
        try:
            return datetime.fromisoformat(value).timestamp()
        except ValueError:
            pass
    if isinstance(value, bool) or not isinstance(value, (str, int, float)):
        return UNDATED
    try:
        return seconds(value if isinstance(value, str) or value < _MILLISECONDS_FROM else value / 1000)
    except (BadInput, OverflowError):
        return UNDATED


def _count(value: object) -> int:
    return value if type(value) is int and 0 <= value < 2**40 else 0


def without(total: object, part: object) -> int:
    """A count of tokens less a part of it, such as the cached ones."""
    return max(_count(total) - _count(part), 0)


def added(*counts: object) -> int:
    """The sum of some counts of tokens. One that is not a count is 0."""
    return sum(map(_count, counts))
