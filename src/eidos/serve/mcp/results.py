"""What the tools return. The SDK derives each tool's output schema from these."""

from typing import Literal

from pydantic import BaseModel, Field

from eidos.core.predictions import Observer, PredictionStatus


class Predicted(BaseModel):
    id: str
    name: str
    predicted_outcome: str
    confidence: float
    correlation_id: str | None
    status: PredictionStatus
    accuracy: float | None = Field(description="How far it happened, by the outcome that prevails.")
    observer: Observer | None = Field(description="Whose outcome prevails: user, then evidence, then self.")


class Observed(BaseModel):
    predictions: list[Predicted] = Field(description="Each prediction under that id, as it now stands.")


class Verdict(BaseModel):
    confidence: Literal["low", "medium", "high"]
    reasoning: str
    verification_needed: list[str]
    recommended_action: Literal["accept", "verify", "clarify", "revise"]


class Checked(BaseModel):
    check: str
    passed: bool
    issue: str | None


class Found(BaseModel):
    kind: str
    status: str = Field(description="backed, contradicted, stale, overstated or unchecked")
    claim: str
    evidence: str
    command: str | None = Field(description="What would settle the claim.")


class Judged(BaseModel):
    id: str
    judgment: Verdict
    checklist_results: list[Checked]
    findings: list[Found]
    similar_errors: list[str]


class Remembered(BaseModel):
    id: str
    text: str = Field(description="As it was stored, with any secret redacted.")


class Recollection(BaseModel):
    id: str
    kind: str = Field(description="note or lesson")
    text: str
    created_at: str


class RecallReply(BaseModel):
    recall_id: str = Field(description="Give this to the feedback tool.")
    results: list[Recollection]


class Rated(BaseModel):
    recorded: int = Field(description="How many ratings were new.")
