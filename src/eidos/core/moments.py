"""When Eidos may speak, and what the harness gets back."""

from typing import Literal, NamedTuple

from eidos.core.steps import Step

MomentName = Literal["briefing", "before", "after", "stop", "end"]


class Moment(NamedTuple):
    """A point in a session.

    briefing  The session starts or was compacted (`text` is empty), or the user sent the prompt `text`.
              Where `typed` is False, the harness wrote it, so it is a task but never a complaint or a correction.
    before    `step` is about to run, and holds no result.
    after     `step` ran. It shares its `call` with its `before`.
    stop      The agent ended its turn with `text`.
    end       The session is over; `succeeded` is its real outcome, where known. Sources settle, and do not speak.

    `key` is the same whether the moment comes live or by replay. Keys of events derive from it.
    """

    name: MomentName
    key: str
    at: float
    call: str = ""
    step: Step | None = None
    text: str = ""
    finished: bool | None = None
    revised: bool = False
    succeeded: bool | None = None
    typed: bool = True


class Reply(NamedTuple):
    """What the harness should do. An empty field means nothing."""

    context: str = ""
    deny: str = ""
    command: str = ""
    revise: str = ""
    notice: str = ""
