"""What a source may say, the predictions that are stored, their outcomes, and the events that record them."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from eidos.core.events import EVERYWHERE, Event, key_of

Action = Literal["tell", "deny", "rewrite", "revise", "notify"]
Standing = Literal["new", "trusted", "steady", "review"]
Exposure = Literal["shown", "quiet", "holdout", "replay"]
Uptake = Literal["followed", "ignored", "unknown"]
Observer = Literal["user", "evidence", "self"]
PredictionStatus = Literal["open", "scored", "unscored", "expired"]

AUTHORITY: Mapping[str, int] = {"self": 1, "evidence": 2, "user": 3}
LIFETIME = 30 * 86_400.0


class Subject(NamedTuple):
    """The class whose confidence evolves: one lesson, one rule, one finding pattern."""

    source: str
    name: str
    scope: str = EVERYWHERE

    @property
    def id(self) -> str:
        return key_of("subject", *self)[:16]


class OfferedAdvice(NamedTuple):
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

    def as_notice(self) -> "OfferedAdvice":
        """This advice as a notice to the user, for when the agent may not be sent back."""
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
    advice: OfferedAdvice | None = None
    intent: str = ""
    about: str = ""
    details: Mapping[str, Any] | None = None
    evidence: Mapping[str, Any] | None = None
    correlation_id: str = ""
    base_rate: float | None = None
    lifetime: float = LIFETIME


class Prediction(NamedTuple):
    """A stored prediction. The fields from `accuracy` on come from the outcome that prevails, once there is one."""

    id: str
    key: str
    source: str
    name: str
    scope: str
    predicted_outcome: str
    confidence: float
    created_at: float
    expires_at: float
    correlation_id: str | None = None
    session: str | None = None
    thread: str | None = None
    call: str | None = None
    moment: str | None = None
    intent: str | None = None
    exposure: Exposure | None = None
    agent: str | None = None
    model: str | None = None
    base_rate: float | None = None
    about: str = ""
    details: Mapping[str, Any] = {}
    evidence: Mapping[str, Any] = {}
    accuracy: float | None = None
    observed_outcome: str | None = None
    observed_at: float | None = None
    observer: Observer | None = None
    uptake: Uptake | None = None

    @property
    def subject(self) -> Subject:
        return Subject(self.source, self.name, self.scope)

    def status(self, now: float) -> PredictionStatus:
        """Whether it is open, scored, unscored or expired. With no evidence, a prediction expires unscored."""
        if self.observer is None:
            return "open" if now < self.expires_at else "expired"
        return "unscored" if self.accuracy is None else "scored"


class Outcome(NamedTuple):
    """What became of a prediction. `accuracy` is how far it happened; None closes it without a score."""

    prediction: Prediction
    accuracy: float | None
    observed: str = ""
    observer: Observer = "evidence"
    uptake: Uptake | None = None


class PredictionContext(NamedTuple):
    """Where a prediction was made, for whom, and whether its advice was seen."""

    exposure: Exposure | None = None
    moment: str = ""
    call: str = ""
    session: str = ""
    thread: str = ""
    agent: str = ""
    model: str = ""


_NOWHERE = PredictionContext()


def prediction_event(key: str, said: Proposal, at: float, context: PredictionContext = _NOWHERE) -> Event:
    """The event that records a proposal. Its confidence must have been filled in."""
    subject = said.subject
    data = {"source": subject.source, "name": subject.name, "confidence": said.confidence or 0.0}
    facts = {
        "expires_at": at + said.lifetime,
        "details": said.details or None,
        "intent": said.intent,
        "base_rate": said.base_rate,
        "correlation_id": said.correlation_id,
        **context._asdict(),
    }
    data |= {name: value for name, value in facts.items() if value is not None and value != ""}
    text = {"outcome": said.outcome, "evidence": said.evidence} if said.evidence else {"outcome": said.outcome}
    return Event(key, "prediction", at, subject.scope, data, text, said.about or key)


def outcome_event(cause: str, outcome: Outcome, at: float) -> Event:
    """The event that records an outcome. `cause` is the key of what was seen, so that seeing it again adds nothing."""
    prediction = outcome.prediction
    data = {"prediction": prediction.key, "accuracy": outcome.accuracy, "observer": outcome.observer}
    if outcome.uptake:
        data["uptake"] = outcome.uptake
    text = {"observed": outcome.observed} if outcome.observed else None
    return Event(
        key_of(cause, prediction.key, "outcome"), "outcome", at, prediction.scope, data, text, prediction.about
    )


def alias_event(one: Subject, other: Subject, at: float) -> Event:
    """Say that two subjects are the same, so that they share one track record."""
    subjects = sorted((one.id, other.id))
    return Event(key_of("alias", *subjects), "alias", at, one.scope, {"subjects": subjects})
