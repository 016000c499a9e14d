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

    def unfinished(self) -> "Step":
        """The call as it looked before it ran."""
        return Step(self.call, self.tool, self.kind, self.input, self.at, self.command, self.paths, self.cwd)


class Prompt(NamedTuple):
    """What the user typed. `branch` is the git branch that a transcript recorded with it."""

    text: str
    at: float
    trace: str = ""
    branch: str = ""


class Stop(NamedTuple):
    """The agent's last message of a turn.

    `finished` is False where the run was cut off, and None where nobody knows. `revised` marks the answer to a
    request for revision.
    """

    text: str
    at: float
    finished: bool | None = None
    revised: bool = False
    trace: str = ""


Item = Prompt | Step | Stop
