"""How judgments appear in the track record."""

from collections.abc import Iterator, Sequence

from eidos.core.confidence import Record
from eidos.core.predictions import OfferedAdvice, Proposal, Subject
from eidos.core.text import excerpt
from eidos.sources.claims.findings import ClaimFinding, gist
from eidos.sources.claims.judgment import Judgment, reasoning
from eidos.sources.claims.weighing import Weighed
from eidos.store.log import Store
from eidos.store.records import subject_record

OPEN_FOR = 7 * 86_400.0
# Most claims that nobody checked are true all the same, so such a finding is held against how often a backed one fails.
_BASE_RATE = 0.1
_PRIORS = {"contradicted": 0.85, "stale": 0.4, "overstated": 0.4, "unchecked": 0.4}
_UNSCORED = ("file", "source", "output", "advice")
_HOLDS = {"low": 0.4, "medium": 0.7, "high": 0.9}


def finding_record(store: Store, project: str, finding: ClaimFinding, at: float) -> Record:
    """The track record of a finding's pattern in a project."""
    return subject_record(store, Subject("judge", finding.pattern, project), at, _PRIORS[finding.status])


def in_review(store: Store, project: str, weighed: Weighed, at: float) -> set[str]:
    """The patterns among a response's findings that have been wrong too often in a project."""
    flagged = (one for one in weighed.findings if one.flagged)
    return {one.pattern for one in flagged if finding_record(store, project, one, at).standing == "review"}


def proposals(
    store: Store,
    project: str,
    judgment: Judgment,
    at: float,
    advice: OfferedAdvice | None = None,
    trail: Sequence[str] = (),
) -> Iterator[Proposal]:
    """The verdict, then each finding, and the agent's own claims.

    In `details`, `kind` says which evidence settles a prediction, and `holds` whether it says that the claim will hold.
    An agent's claim has `shown` where the session's own evidence decides it. `trail` is kept with a flagged claim.
    """
    weighed, accepted = judgment.weighed, judgment.action == "accept"
    first = next((one for one in weighed.findings if one.claim.kind not in _UNSCORED), None)
    first = judgment.objections[0] if judgment.objections else first

    def proposal(source: str, name: str, holds: bool, confidence: float | None, about: ClaimFinding | None) -> Proposal:
        details: dict[str, object] = {"kind": about.claim.kind if about else "fixed", "holds": holds}
        evidence: dict[str, object] = {"claim": _excerpt(about, weighed.case.response)}
        if about:
            evidence |= {"evidence": about.evidence, "command": about.command, "targets": about.targets}
        outcome = "the claim holds" if holds else "the claim will not hold"
        subject = Subject(source, name, project)
        shown = None if holds else advice
        return Proposal(subject, outcome, confidence, shown, details=details, evidence=evidence, lifetime=OPEN_FOR)

    holds = _HOLDS[judgment.confidence]
    verdict = proposal("judge", "verdict", accepted, holds if accepted else round(1 - holds, 2), first)
    yield _noting(verdict, action=judgment.action, level=judgment.confidence)._replace(
        evidence={**(verdict.evidence or {}), "reasoning": reasoning(judgment)}
    )
    for finding in {one.pattern: one for one in reversed(weighed.findings) if one.flagged}.values():
        counts = finding in judgment.objections  # It does not while its pattern is in review.
        made = proposal(
            "judge", finding.pattern, False, finding_record(store, project, finding, at).confidence, finding
        )
        made = made._replace(
            base_rate=None if finding.status == "contradicted" else _BASE_RATE,
            advice=advice if counts and finding.serious else None,
            evidence={**(made.evidence or {}), "steps": list(trail)} if trail else made.evidence,
        )
        yield _noting(made, status=finding.status, minor=not (counts and finding.serious))
    names = [f"wording.{one.rule.name}" for one in judgment.remarks] + [f"check.{one.check}" for one in judgment.failed]
    for name in dict.fromkeys(names):
        weight = subject_record(store, Subject("judge", name, project), at, _PRIORS["unchecked"]).confidence
        yield proposal("judge", name, False, weight, first)._replace(base_rate=_BASE_RATE)
    by_kind = {one.claim.kind: one for one in reversed(weighed.findings)}
    for claim in {one.kind: one for one in reversed(weighed.claims) if one.kind not in _UNSCORED}.values():
        about = by_kind.get(claim.kind)
        made = proposal(
            "agent", f"claim.{claim.kind}", True, weighed.stated, about or ClaimFinding(claim, "backed", "")
        )
        refuted = about is not None and about.status == "contradicted" and about.serious
        yield _noting(made, shown=not refuted) if refuted or (about and about.status == "backed") else made
    if not weighed.claims and any(one.on_outcome for one in judgment.remarks):
        yield proposal("agent", "claim.fixed", True, weighed.stated, None)


def _excerpt(about: ClaimFinding | None, response: str) -> str:
    return gist(excerpt(about.claim.text, 1000), 300) if about else excerpt(response, 300)


def _noting(proposal: Proposal, **details: object) -> Proposal:
    return proposal._replace(details={**(proposal.details or {}), **details})
