"""Holding a claim against what the session saw of CI."""

from eidos.core.text import quoted
from eidos.evidence.phrases import holds_any
from eidos.evidence.timeline import Timeline
from eidos.sources.claims.findings import Claim, ClaimFinding, ClaimSeverity, ClaimStatus
from eidos.sources.claims.staleness import edits_since


def weigh_by_ci(claim: Claim, timeline: Timeline) -> ClaimFinding | None:
    """Hold a claim against the last look at CI. None where there was none."""
    if not (looks := timeline.ci):
        return None
    at, status = looks[-1]
    shown = quoted(status.command.removesuffix(" 2>&1"), 80) + (
        f" showed {quoted(status.line)}" if status.line else " succeeded"
    )

    def found(verdict: ClaimStatus, evidence: str, severity: ClaimSeverity = "serious") -> ClaimFinding:
        return ClaimFinding(claim, verdict, evidence, status.command, (), severity, timeline.steps[at[0]])

    pushes = [call.at for call in timeline.git if call.act.verb == "push" and call.act.went_through is not False]
    if pushes and pushes[-1] > at:
        return found("stale", f"Nothing looked at CI after the last push. Before it, {shown}.")
    if status.result == "unknown":
        is_a_check = holds_any(status.line.lower(), ("test", "lint", "build", "ci", "check", "spec", "pipeline"))
        return found("unchecked", f"CI was still running: {shown}.", "serious" if is_a_check else "minor")
    if status.result == "failed":
        return found("contradicted", f"{shown}.")
    if edits := edits_since(timeline, pushes[-1] if pushes else at):
        changed = quoted(edits[-1].write.path or "The code", 80)
        return found("stale", f"{changed} changed after the push that CI checked.", "minor")
    return found("backed", f"{shown}.")
