"""What happens in a session, in a form that is the same for every harness.

Times are seconds since the epoch. These are NamedTuples, and annotations are not postponed, because every
hook process pays for this import.
"""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

Kind = Literal["shell", "edit", "read", "other"]
Status = Literal["ok", "error", "timeout", "denied", "interrupted", "unknown"]


class Session(NamedTuple):
    """One conversation. A subagent shares its parent's `id` and has a `thread`, so it keeps its own evidence."""

    harness: str
    id: str
    project: str
    cwd: str = ""
    agent: str = ""
    model: str = ""
    thread: str = ""


class Step(NamedTuple):
    """One tool call.

    `status` is what the harness reported, not what the output shows: a failure behind `| tail` is "ok".
    `call` is empty where the harness has no call id. `trace` is an identity that survives being copied into a
    resumed session's file, where the harness has one.

    The token counts are what the model used since the item before, so they add up over a thread. `input_tokens`
    leaves out the `cached_tokens`. Only a transcript has them: they are 0 for what a hook delivered.
    """

    call: str
    tool: str
    kind: Kind
    input: Mapping[str, Any]
    at: float
    command: str = ""  # a shell call's text
    paths: tuple[str, ...] = ()  # the files that an edit or a read names
    cwd: str = ""
    output: str = ""
    exit_code: int | None = None
    status: Status = "unknown"
    duration: float | None = None
    trace: str = ""
    model: str = ""
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    late: bool = False  # the result of a call that came earlier, under the same `call`, and ran on in the background
    cut: bool = False  # the end of the output is missing
    subagent: str = ""  # in a parent's timeline, the thread of the subagent that made the call

    @property
    def could_fail_unseen(self) -> bool:
        """Whether it is a command whose status may not tell of a failure: one that is unknown, or a later part's."""
        if self.kind != "shell" or self.status != "ok":
            return self.kind == "shell" and self.status == "unknown"
        command = self.command
        return "|" in command or ";" in command or "\n" in command or "git commit" in command

    def unfinished(self) -> "Step":
        """The call as it looked before it ran."""
        return Step(self.call, self.tool, self.kind, self.input, self.at, self.command, self.paths, self.cwd)


class Prompt(NamedTuple):
    """What starts a turn. Empty text marks the session's start, or a compaction of its context.

    `typed` is False for a task that the harness wrote, such as an approved plan: it holds no word of the user's.
    `branch` is the git branch that a transcript recorded with it.
    """

    text: str
    at: float
    trace: str = ""
    branch: str = ""
    typed: bool = True


class Stop(NamedTuple):
    """The agent's last message of a turn.

    `finished` is False where the run was cut off, and None where nobody knows. `revised` marks the answer to a
    request for revision. `gap` is the time of the latest step that the transcript is known to lack, or 0. The model
    and tokens are as for a step.
    """

    text: str
    at: float
    finished: bool | None = None
    revised: bool = False
    trace: str = ""
    model: str = ""
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    gap: float = 0.0
    earlier: tuple[tuple[float, str], ...] = ()  # the time and text of the last things said on the way to this


Item = Prompt | Step | Stop


def is_start(item: Item) -> bool:
    """Whether an item marks a start or a compaction. Such a mark is a moment, and no part of the history."""
    return isinstance(item, Prompt) and not item.text


def as_evidence(item: Item, subagent: str) -> Step | None:
    """A subagent's command or edit as its parent's timeline holds it. Its tokens stay with the subagent."""
    if not isinstance(item, Step) or item.kind not in ("shell", "edit"):
        return None
    return item._replace(subagent=subagent, input_tokens=0, cached_tokens=0, output_tokens=0)
