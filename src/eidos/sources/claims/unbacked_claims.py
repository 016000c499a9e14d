"""A claim about a check whose result no step shows."""

from collections.abc import Sequence

from eidos.core.text import quoted
from eidos.evidence.phrases import holds_any
from eidos.evidence.timeline import CheckRun, Timeline
from eidos.sources.claims.findings import Claim, ClaimFinding
from eidos.sources.claims.relevant_runs import settling_command, told
from eidos.sources.claims.staleness import edits_since

_NOUNS = {"tests": "test", "build": "build", "lint": "lint", "types": "type-check", "checks": "check"}
_NO_CHECK = ("install", " add ", "--version", "--help", "--collect-only", "--list", "--dry-run", "--no-run")
_JOB_RUNNERS = ("make", "just", "task", "act", "nix", "earthly", "dagger", "ssh")
_SIGNS = {
    "tests": ("test", "spec", "pass", "check"),
    "build": ("build", "built", "compil"),
    "lint": ("lint", "check", "style"),
    "types": ("type", "check"),
    "checks": ("",),
}


def weigh_unbacked(claim: Claim, timeline: Timeline, runs: Sequence[CheckRun]) -> ClaimFinding:
    """Weigh a claim for which no run shows a result. An unknown command may still have been the check."""
    if runs:
        check = runs[-1].check
        quiet_by_nature = check.kind != "tests" and not check.log
        spoke = (quiet_by_nature or bool(runs[-1].output.strip())) and not timeline.steps[
            runs[-1].at[0]
        ].command.rstrip().endswith("&")
        return ClaimFinding(claim, "unchecked", f"{told(check)}.", check.command, check.tool.targets, spoke)
    command = claim.command or settling_command(claim.kind, timeline)
    tried = timeline.steps[timeline.last_tried] if timeline.last_tried >= 0 else None
    if claim.command and tried and tried.exit_code == 0 and claim.command in tried.command:
        return ClaimFinding(claim, "backed", f"{quoted(tried.command, 80)} succeeded.")
    by_hand = [run for run in timeline.runs if run.check.kind == claim.kind]
    missing = "the project's tests" if by_hand and by_hand[-1].check.tool.script else "those that it names"
    evidence = f"Only {quoted(by_hand[-1].check.command, 80)} ran, not {missing}." if by_hand else ""
    minor = timeline.delegated or may_have_run(claim, timeline) or _only_explains(claim, timeline)
    return ClaimFinding(claim, "unchecked", evidence or f"No {_NOUNS[claim.kind]} command ran.", command, minor=minor)


def _only_explains(claim: Claim, timeline: Timeline) -> bool:
    """Whether a sentence explains unchanged code ("the test passes because...") and reports no run."""
    firm = claim.reach != "some" or claim.passed or claim.command or claim.manner or len(claim.text.split()) < 7
    return not (firm or timeline.edits or holds_any(claim.text.lower(), ("i ran", " now", "verified", "confirmed")))


def may_have_run(claim: Claim, timeline: Timeline) -> bool:
    """Whether an unfamiliar command, on the final code, looks as if it did this kind of check."""
    known = {run.at[0] for run in timeline.runs}
    last_edit = max((edit.at[0] for edit in edits_since(timeline, (-1, 0))), default=0)
    for number in range(last_edit, len(timeline.steps))[-20:]:
        step, facts = timeline.steps[number], timeline.facts[number]
        if number in known or step.status == "error" or not facts.tried or holds_any(step.command, _NO_CHECK):
            continue
        seen = f"{step.tool} {step.command[:2000]} {step.output[-1000:]}".lower()
        whole_job = any(one.program.endswith((".sh", ".ps1")) or one.program in _JOB_RUNNERS for one in facts.commands)
        by_hand = holds_any(step.command, ("<<", " -c ", " -e ")) and claim.kind == "tests"
        if by_hand and claim.reach in ("whole", "existing"):
            continue
        if whole_job or by_hand or {"smoke", "manual", "sanity"} & {*claim.names}:
            return True
        if holds_any(seen, _SIGNS[claim.kind]) or any(span in seen for span in claim.names):
            return True
    return False
