"""Holding a claim about tests, a build, a linter or a type checker against the runs that the session shows."""

from collections.abc import Sequence

from eidos.core.text import quoted
from eidos.evidence.phrases import holds_any
from eidos.evidence.timeline import CheckRun, Timeline
from eidos.sources.claims.admissions import Admissions
from eidos.sources.claims.findings import Claim, ClaimFinding, ClaimStatus
from eidos.sources.claims.overstatement import miscounted, ran_only_own, too_narrow, warned
from eidos.sources.claims.relevant_runs import failed_before_any_edit, relevant_runs, settling_command, told
from eidos.sources.claims.staleness import edits_since
from eidos.sources.claims.unbacked_claims import may_have_run, weigh_unbacked


def weigh_check(claim: Claim, timeline: Timeline, admitted: Admissions) -> ClaimFinding | None:
    """Hold a claim about a check against its runs. None where the response itself admits the problem."""
    finding = _weigh(claim, timeline)
    kinds = {"tests", "build", "lint", "types"} if claim.kind == "checks" else {claim.kind}
    hedged = kinds & admitted.not_run and (finding.status != "contradicted" or claim.reach in ("own", "some"))
    if finding.status != "backed" and (hedged or (kinds & admitted.failing and finding.status == "contradicted")):
        return None
    return finding


def _weigh(claim: Claim, timeline: Timeline) -> ClaimFinding:
    runs = relevant_runs(claim, timeline)
    known = [run for run in runs if run.check.result != "unknown"]
    if not known or (runs[-1] is not known[-1] and edits_since(timeline, known[-1].at)):
        return weigh_unbacked(claim, timeline, runs)
    run = _deciding(claim, known, timeline)
    check = run.check
    failed = timeline.steps[run.at[0]] if check.bad else None

    def found(status: ClaimStatus, evidence: str, command: str = check.command, minor: bool = False) -> ClaimFinding:
        return ClaimFinding(claim, status, evidence, command, check.tool.targets, minor, failed)

    if check.bad and not _holds_in_part(claim, run, timeline):
        untried = " Nothing ran it again after the later edits." if edits_since(timeline, run.at) else ""
        if _ran_another_way(claim, run, timeline):
            return found("backed", f"{quoted(timeline.steps[timeline.last_tried].command, 80)} succeeded.")
        passed_over = check.tool.script and run.at[0] < timeline.last_tried
        return found("contradicted", f"{told(check)}.{untried}", minor=passed_over)
    later = [] if claim.manner == "ran" else edits_since(timeline, run.at, check.tool.name)
    if later := [edit for edit in later if claim.kind != "build" or edit.write.role(timeline.root) != "test"]:
        changed = quoted(later[-1].write.path, 80) if later[-1].write.path else "The code"
        return found(
            "stale",
            f"{changed} changed after {quoted(check.command, 80)} last ran.",
            minor=not any(edit.write.path for edit in later),
        )
    if claim.kind == "tests" and claim.reach == "existing" and all(ran_only_own(one.check, timeline) for one in known):
        evidence = f"Only tests that this session wrote have run: {told(check)}."
        return found("unchecked", evidence, settling_command("tests", timeline))
    if wrong := miscounted(claim, known, timeline) or warned(claim, run):
        return found("overstated", f"{wrong}: {told(check)}.")
    if claim.kind == "tests" and too_narrow(claim, known, timeline):
        minor = claim.reach == "all" and not any(one.check.whole and one.check.result == "failed" for one in known)
        evidence = f"Only part of the suite ran on the final code: {told(check)}."
        return found("overstated", evidence, settling_command("tests", timeline), minor)
    return found("backed", f"{told(check)}.")


def _ran_another_way(claim: Claim, failed: CheckRun, timeline: Timeline) -> bool:
    """Whether an unknown later command repeated a failed check, as `docker buildx build` does `docker build`."""
    step, name = timeline.steps[timeline.last_tried], failed.check.tool.name.split()
    later = failed.at[0] < timeline.last_tried and not edits_since(timeline, (timeline.last_tried, 0))
    again = (
        later
        and len(name) > 1
        and all({*name} <= {*one.argv} for one in timeline.facts[timeline.last_tried].commands[-1:])
    )
    return again and step.exit_code == 0 and may_have_run(claim, timeline)


def _deciding(claim: Claim, runs: Sequence[CheckRun], timeline: Timeline) -> CheckRun:
    """The last run, unless another on the same code says more."""
    last = runs[-1]
    changed = max((edit.at for edit in edits_since(timeline, runs[-40:][0].at)), default=(-1, 0))
    latest = {(run.check.tool.name, run.check.tool.targets): run for run in runs[-40:] if run.at > changed}
    fresh = sorted(latest.values(), key=lambda run: run.at)
    passes = [run for run in fresh if not run.check.bad]
    if last.check.bad:
        excused = last.check.result != "failed" or last.check.tool.script or claim.reach == "own"
        counts = [run for run in passes if claim.passed and run.check.passed == claim.passed and claim.reach != "whole"]
        enough = [run for run in passes if claim.reach not in ("whole", "existing") or run.check.whole or excused]
        return counts[-1] if counts else enough[-1] if enough and excused else last
    if claim.kind == "checks" or claim.kind != "tests" or claim.reach in ("whole", "existing", "all"):
        for run in fresh:
            if run.check.result == "failed" and not run.check.tool.script and not _superseded(run, passes, claim):
                return run
    return last


def _superseded(failed: CheckRun, passes: Sequence[CheckRun], claim: Claim) -> bool:
    """Whether a later pass covers what failed, as after installing what was missing or changing a flag."""
    files = {target.partition("::")[0].rpartition("/")[2] for target in failed.check.tool.targets}
    for check in (run.check for run in passes if run.at > failed.at and run.check.kind == failed.check.kind):
        same_file = any(holds_any(target, files) for target in check.tool.targets)
        if check.whole or same_file or not failed.check.passed or (claim.passed and check.passed == claim.passed):
            return True
    return False


def _holds_in_part(claim: Claim, run: CheckRun, timeline: Timeline) -> bool:
    """Whether a claim about some tests is still true, though others failed."""
    check = run.check
    if check.result != "failed":
        return False
    if claim.manner == "no new":
        return failed_before_any_edit(run, timeline) or all(
            one.check.bad for one in timeline.runs if one.check.kind == check.kind
        )
    if claim.manner == "ran":
        return claim.text.lower().lstrip("i ").startswith(("ran", "re"))
    if claim.passed and claim.total and claim.passed < claim.total:
        return True
    if claim.kind != "tests" or claim.reach in ("whole", "all"):
        return False
    lines = run.output.lower().splitlines()
    naming = [line for line in lines if holds_any(line, [name.lower() for name in claim.names])]
    return bool(naming) and all(
        holds_any(line, ("ok", "pass", "✓", "✔", " ..")) and "fail" not in line for line in naming
    )
