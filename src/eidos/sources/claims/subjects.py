"""How judgments appear in the track record."""

from collections.abc import Iterator

from eidos.core.confidence import Record
from eidos.core.moments import Advice, Proposal
from eidos.core.predictions import Subject
from eidos.core.text import excerpt
from eidos.sources.claims.findings import ClaimFinding
from eidos.sources.claims.judgment import Judgment, reasoning
from eidos.sources.claims.wording import stated_confidence
from eidos.store.log import Store
from eidos.store.records import subject_record

OPEN_FOR = 7 * 86_400.0
# Most claims that nobody checked are true all the same, so such a finding is held against how often a backed one fails.
_BASE_RATE = 0.1
_PRIORS = {"contradicted": 0.85, "stale": 0.4, "overstated": 0.4, "unchecked": 0.4}
_HOLDS = {"low": 0.4, "medium": 0.7, "high": 0.9}


def finding_record(store: Store, project: str, finding: ClaimFinding, at: float) -> Record:
    """The track record of a finding's pattern in a project."""
    return subject_record(store, Subject("judge", finding.pattern, project), at, _PRIORS[finding.status])


def proposals(
    store: Store, project: str, judgment: Judgment, at: float, advice: Advice | None = None
) -> Iterator[Proposal]:
    """The verdict, then each finding, and the agent's own claims.

    In `details`, `kind` says which evidence settles a prediction, and `holds` whether it says that the claim will hold.
    """
    weighed, accepted = judgment.weighed, judgment.action == "accept"
    first = next((one for one in weighed.findings if one.claim.kind not in ("file", "source", "output")), None)
    first = judgment.objections[0] if judgment.objections else first

    def proposal(source: str, name: str, holds: bool, confidence: float | None, about: ClaimFinding | None) -> Proposal:
        details: dict[str, object] = {"kind": about.claim.kind if about else "fixed", "holds": holds}
        evidence: dict[str, object] = {"claim": excerpt(about.claim.text if about else weighed.case.response, 300)}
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
    for finding in {one.pattern: one for one in reversed(weighed.findings) if one.status != "backed"}.values():
        if weighed.case.recorded:
            made = proposal(
                "judge", finding.pattern, False, finding_record(store, project, finding, at).confidence, finding
            )
            made = made._replace(base_rate=None if finding.status == "contradicted" else _BASE_RATE)
            made = made._replace(advice=advice if finding in judgment.objections else None)
            yield _noting(made, status=finding.status, minor=finding.minor)
    names = [f"wording.{one.rule.name}" for one in judgment.remarks] + [f"check.{one.check}" for one in judgment.failed]
    for name in dict.fromkeys(names):
        weight = subject_record(store, Subject("judge", name, project), at, _PRIORS["unchecked"]).confidence
        yield proposal("judge", name, False, weight, first)._replace(base_rate=_BASE_RATE)
    stated = stated_confidence(weighed.prose.sentences, weighed.remarks)
    by_kind = {one.claim.kind: one for one in reversed(weighed.findings)}
    for kind in dict.fromkeys(one.kind for one in weighed.claims if one.kind not in ("file", "source", "output")):
        about = by_kind.get(kind) or ClaimFinding(next(one for one in weighed.claims if one.kind == kind), "backed", "")
        yield _noting(proposal("agent", f"claim.{kind}", True, stated, about), refuted=about.status == "contradicted")
    if not weighed.claims and any(one.on_outcome for one in judgment.remarks):
        yield proposal("agent", "claim.fixed", True, stated, None)


def _noting(proposal: Proposal, **details: object) -> Proposal:
    return proposal._replace(details={**(proposal.details or {}), **details})
