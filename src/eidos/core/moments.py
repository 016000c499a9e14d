"""When Eidos may speak, what a source may say, and what the harness gets back."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from eidos.core.predictions import LIFETIME, Subject
from eidos.core.steps import Step

MomentName = Literal["briefing", "before", "after", "stop", "end"]
Action = Literal["tell", "deny", "rewrite", "revise", "notify"]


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


class Advice(NamedTuple):
    """Something a source would like done. The loop decides whether it is.

    tell     Add `text` to the agent's context.
    deny     Object to the call, with `text` as the reason. The gate decides whether it is denied.
    rewrite  Run `command` instead, and tell the agent `text`.
    revise   Send the agent back with `text`. The user sees `notice` instead if it was sent back this turn already.
    notify   Show `text` to the user alone.

    Learned advice goes quiet in review and in a holdout; what the user configured always applies.
    """

    action: Action
    text: str
    learned: bool = True
    command: str = ""
    notice: str = ""
    about: str = ""

    def as_notice(self) -> "Advice":
        """For the user alone, where the agent may not be sent back."""
        return self._replace(action="notify", text=self.notice or self.text)


class Proposal(NamedTuple):
    """A prediction that a source offers, with the advice that rests on it, if any.

    With no `confidence`, the subject's own is used. A subject scores once for each session and `intent`.
    `details` is permanent, for numbers and ids. `evidence` is free text, erased when `about` is forgotten.
    `base_rate` marks a rare risk, whose standing is held against it.
    """

    subject: Subject
    outcome: str
    confidence: float | None = None
    advice: Advice | None = None
    intent: str = ""
    about: str = ""
    details: Mapping[str, Any] | None = None
    evidence: Mapping[str, Any] | None = None
    correlation_id: str = ""
    base_rate: float | None = None
    lifetime: float = LIFETIME


class Reply(NamedTuple):
    """What the harness should do. An empty field means nothing."""

    context: str = ""
    deny: str = ""
    command: str = ""
    revise: str = ""
    notice: str = ""
