"""Judging one response on request: from a JSON request to a stored judgment, as JSON data."""

from collections.abc import Mapping
from typing import Any

from eidos.config.project import project_id
from eidos.config.settings import Config
from eidos.core.errors import BadInput
from eidos.core.events import fresh_key, key_of, ulid
from eidos.core.predictions import PredictionContext, Proposal, outcome_event, prediction_event
from eidos.core.steps import Session
from eidos.core.text import redact_all
from eidos.evidence.timeline import Timeline
from eidos.harnesses.fields import first_text, mapping
from eidos.harnesses.transcripts.histories import history_of, response_text
from eidos.sources.claims.case import Case
from eidos.sources.claims.findings import ClaimFinding
from eidos.sources.claims.judgment import Judgment, judge, reasoning, revision_request, verification_needed
from eidos.sources.claims.memory_findings import against_memory
from eidos.sources.claims.precedents import precedents
from eidos.sources.claims.settings import JudgeSettings, judge_settings
from eidos.sources.claims.settling import own_outcome
from eidos.sources.claims.subjects import finding_record, in_review, proposals
from eidos.sources.claims.weighing import weigh, with_findings
from eidos.sources.forecast.estimate import forecast
from eidos.store.log import Store
from eidos.store.queries.predictions import prediction_by_key

LARGEST_REQUEST = 32 << 20
LONGEST_RESPONSE = 1_000_000
LONGEST_HISTORY = 50_000


def judge_response(
    store: Store, config: Config, folder: str, response: object, context: object = None, role: str | None = None
) -> dict[str, Any]:
    """Judge a response, store the predictions, and return the judgment as redacted JSON data.

    `folder` is the project's.
    """
    settings, facts = judge_settings(config, role), fields_of(context, "context")
    case = _case(response, facts, folder, config)
    session = Session("judge", "", project_id(folder), folder, first_text(facts, "agent"), first_text(facts, "model"))
    now = store.clock()
    document, predicted = weigh_response(store, settings, session, case, now)
    return {"id": _keep(store, session, predicted, now), **document}


def weigh_response(
    store: Store, settings: JudgeSettings, session: Session, case: Case, now: float
) -> tuple[dict[str, Any], list[Proposal]]:
    """The judgment as redacted JSON data, and the predictions that it makes. Nothing is stored."""
    with store.reading():
        weighed = with_findings(weigh(case), against_memory(store, session, case.response, now))
        judgment = judge(weighed, settings, in_review(store, session.project, weighed, now))
        findings = [
            _finding(
                one, None if one.status == "backed" else finding_record(store, session.project, one, now).confidence
            )
            for one in weighed.findings
        ]
        similar = precedents(store, session, judgment, now)
        made = forecast(case.timeline, case.response, store=store, agent=session.agent) if case.timeline.steps else None
        predicted = list(proposals(store, session.project, judgment, now))
    revise = settings.auto_revise and judgment.action != "accept" and not judgment.only_minor
    document: dict[str, Any] = redact_all(
        {
            "judgment": _verdict(judgment),
            "checklist_results": [result._asdict() for result in judgment.results],
            "findings": findings,
            "similar_errors": similar,
            "forecast": made and {"probability": made.probability, "reasons": [str(one) for one in made.reasons]},
            "revision_request": revision_request(judgment, similar) if revise else None,
        }
    )
    return document, predicted


def fields_of(value: object, place: str) -> Mapping[str, Any]:
    """A JSON object's fields, whatever their letter case."""
    if not isinstance(value, Mapping | None):
        raise BadInput(f"{place} must be an object of names and values, not {type(value).__name__}")
    return {str(name).strip().lower(): item for name, item in (value or {}).items()}


def _case(response: object, context: Mapping[str, Any], folder: str, config: Config) -> Case:
    if not isinstance(response := response_text(response), str):
        raise BadInput(
            "response is missing" if response is None else f"response must be a text, not {type(response).__name__}"
        )
    if len(response) > LONGEST_RESPONSE:
        raise BadInput(f"response is longer than the limit of {LONGEST_RESPONSE:,} characters")
    entries, used, available = (
        context.get("session_history"),
        _tools(context, "tools_used"),
        _tools(context, "tools_available"),
    )
    if not isinstance(entries, list | tuple | None):
        raise BadInput(f"context.session_history must be a list, not {type(entries).__name__}")
    if len(entries or ()) > LONGEST_HISTORY:
        raise BadInput(f"context.session_history is longer than the limit of {LONGEST_HISTORY:,} items")
    # An empty list beside tools that were used was left unfilled.
    history = None if entries is None or (used and not entries) else history_of(entries)
    timeline = Timeline(history or (), folder, config)
    return Case(response, timeline, history is not None, first_text(context, "task_type"), used or (), available)


def _tools(context: Mapping[str, Any], field: str) -> tuple[str, ...] | None:
    """The names in a list of tools, given as names or as the model APIs define tools."""
    if (given := context.get(field)) is None:
        return None
    listed = given if isinstance(given, list | tuple) else [given]
    names = [
        one if isinstance(one, str) else first_text(mapping(mapping(one).get("function") or one), "name")
        for one in listed
    ]
    if not all(names):
        raise BadInput(f"context.{field} must be a list of tools' names")
    return tuple(names)


def _keep(store: Store, session: Session, predicted: list[Proposal], at: float) -> str:
    """Store the predictions, and return the judgment's id. It is the correlation id of those that side with it."""
    cause = fresh_key()
    id, verdict = ulid(at, cause), predicted[0]
    context = PredictionContext(moment="stop", agent=session.agent, model=session.model)
    with store.writing():
        for one in predicted:
            sides = one.subject.source == "judge" and one.outcome == verdict.outcome
            said = one._replace(correlation_id=id if sides else "", intent="", about="")
            store.append(prediction_event(key := key_of(cause, one.subject.id), said, at, context))
            if "shown" in (one.details or {}) and (stored := prediction_by_key(store, key)):
                store.append(outcome_event(cause, own_outcome(stored), at))
    return id


def _verdict(judgment: Judgment) -> dict[str, Any]:
    return {
        "confidence": judgment.confidence,
        "reasoning": reasoning(judgment),
        "verification_needed": verification_needed(judgment),
        "recommended_action": judgment.action,
    }


def _finding(finding: ClaimFinding, weight: float | None) -> dict[str, Any]:
    return {
        "kind": finding.claim.kind,
        "status": finding.status,
        "severity": None if finding.status == "backed" else finding.severity,
        "claim": finding.claim.text,
        "evidence": finding.evidence,
        "command": finding.command or None,
        "weight": weight and round(weight, 3),
    }
