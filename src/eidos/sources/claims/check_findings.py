"""Holding a claim about tests, a build, a linter or a type checker against the runs that the session shows."""

from collections.abc import Sequence

from eidos.core.patterns import compiled
from eidos.core.text import quoted
from eidos.evidence.phrases import holds_any
from eidos.evidence.timeline import CheckRun, Timeline
from eidos.sources.claims.admissions import Admissions
from eidos.sources.claims.findings import Claim, ClaimFinding, ClaimSeverity, ClaimStatus
from eidos.sources.claims.relevant_runs import failed_before_any_edit, named, relevant_runs, settling_command, told
from eidos.sources.claims.staleness import edits_since, is_slight, shown_path

_SPEAKS_OF_CI = r"(?<![\w:-])(?:ci|pipeline|workflow|github actions|pr checks|on the (?:pr|pull request))(?![\w:-])"


def weigh_check(claim: Claim, timeline: Timeline, admitted: Admissions) -> ClaimFinding | None:
    """Hold a claim about a check against its runs. None where the response itself admits the problem."""
    finding = _weigh(claim, timeline)
    if timeline.ci and (finding.status != "backed" or _speaks_of_ci(claim)):
        finding = _with_ci(finding, timeline)
    if finding.status == "backed":
        return finding
    kinds = {"tests", "build", "lint", "types"} if claim.kind == "checks" else {claim.kind}
    hedged = kinds & admitted.not_run and (finding.status != "contradicted" or claim.reach in ("own", "some"))
    explained = finding.status == "contradicted" or (finding.status != "stale" and not finding.serious)
    return None if hedged or (explained and kinds & admitted.failing) else finding


def _speaks_of_ci(claim: Claim) -> bool:
    text = claim.text.lower()
    return compiled(_SPEAKS_OF_CI).search(text) is not None and not holds_any(text, ("local", "full ci", "ci suite"))


def _with_ci(local: ClaimFinding, timeline: Timeline) -> ClaimFinding:
    """Let CI decide a claim about it, and back any other that no later run speaks against."""
    from eidos.sources.claims.ci_findings import weigh_by_ci

    remote = weigh_by_ci(local.claim, timeline)
    if remote is None or remote.step is None:
        return local
    if _speaks_of_ci(local.claim) and (local.claim.kind == "checks" or " in ci" in local.claim.text.lower()):
        return remote
    order = [id(step) for step in timeline.steps]
    is_later = local.step is None or order.index(id(remote.step)) > order.index(id(local.step))
    if remote.status == "backed" and is_later:
        return remote
    if local.status == "unchecked" and remote.status == "contradicted":  # Another job may be the one that failed.
        return remote if local.claim.kind == "checks" else remote._replace(severity=_blames(remote))
    return local


def _blames(remote: ClaimFinding) -> ClaimSeverity:
    return "serious" if remote.claim.kind.rstrip("s") in remote.evidence.lower() else "unsure"


def _weigh(claim: Claim, timeline: Timeline) -> ClaimFinding:
    runs = relevant_runs(claim, timeline)
    known = [run for run in runs if run.check.result != "unknown"]
    if not known or (runs[-1] is not known[-1] and edits_since(timeline, known[-1].at)):
        from eidos.sources.claims.unbacked_claims import weigh_unbacked

        return weigh_unbacked(claim, timeline, runs)
    run = _deciding(claim, known, timeline)
    check = run.check

    def found(status: ClaimStatus, evidence: str, severity: ClaimSeverity = "serious") -> ClaimFinding:
        command = check.command if status in ("contradicted", "stale", "backed") and not check.hook else ""
        if status != "backed" and timeline.last_delegated > run.at[0]:
            severity = "unsure"  # A subagent may have run it again.
        elif status != "backed" and claim.manner == "vague":
            severity = "minor"
        command = command or settling_command(claim.kind, timeline)
        return ClaimFinding(claim, status, evidence, command, check.tool.targets, severity, timeline.steps[run.at[0]])

    if check.bad and not _holds_in_part(claim, run, timeline):
        if _ran_another_way(claim, run, timeline):
            return found("backed", f"{quoted(timeline.steps[timeline.last_tried].command, 80)} succeeded.")
        return found("contradicted", *_against(run, timeline))
    later = [] if claim.manner == "ran" else edits_since(timeline, run.at, check.tool.name)
    if later := [edit for edit in later if claim.kind != "build" or edit.write.role(timeline.root) != "test"]:
        path = later[-1].write.path
        changed = quoted(shown_path(path, timeline), 80) if path else "The code"
        slight = claim.manner == "loose" or all(is_slight(edit, claim.kind, timeline) for edit in later)
        return found("stale", f"{changed} changed after {named(check)} last ran.", "minor" if slight else "serious")
    if claim.reach == "some" and claim.passed is None and claim.manner != "spotless":
        return found("backed", f"{told(check)}.")
    return found(*_overstated(claim, run, known, timeline))


def _against(failed: CheckRun, timeline: Timeline) -> tuple[str, ClaimSeverity]:
    """The evidence that a failed run gives against a claim, and how much it weighs."""
    from eidos.sources.claims.disclosures import was_excused

    evidence = f"{told(failed.check)}."
    if edits_since(timeline, failed.at):
        return f"{evidence} Nothing ran it again after the later edits.", "serious"
    if was_excused(timeline.steps[failed.at[0]], timeline):
        return f"{evidence} An earlier message did say so.", "minor"
    return evidence, "minor" if failed.check.tool.script and failed.at[0] < timeline.last_tried else "serious"


def _overstated(
    claim: Claim, run: CheckRun, known: Sequence[CheckRun], timeline: Timeline
) -> tuple[ClaimStatus, str, ClaimSeverity]:
    """Weigh a claim against a run that passed on the final code."""
    from eidos.sources.claims.overstatement import is_counted_in_full, miscounted, warned

    ran = told(run.check)
    if wrong := miscounted(claim, known, timeline) or warned(claim, run):
        return "overstated", f"{wrong}: {ran}.", "serious" if is_counted_in_full(run, timeline) else "minor"
    if claim.reach == "some" or (claim.reach == "all" and run.check.whole):
        return "backed", f"{ran}.", "serious"
    from eidos.sources.claims.coverage import ran_only_own, too_narrow

    if claim.kind == "tests" and claim.reach == "existing" and all(ran_only_own(one.check, timeline) for one in known):
        return "unchecked", f"Only tests that this session wrote have run: {ran}.", "serious"
    if too_narrow(claim, known, timeline):
        return (
            "overstated",
            f"Only a part ran on the final code: {ran}.",
            "serious" if claim.reach == "whole" else "minor",
        )
    return "backed", f"{ran}.", "serious"


def _ran_another_way(claim: Claim, failed: CheckRun, timeline: Timeline) -> bool:
    """Whether an unknown later command repeated a failed check, as `docker buildx build` does `docker build`."""
    step, name = timeline.steps[timeline.last_tried], failed.check.tool.name.split()
    if len(name) < 2 or step.exit_code != 0 or failed.at[0] >= timeline.last_tried:
        return False
    from eidos.sources.claims.unbacked_claims import may_have_run

    again = all({*name} <= {*one.argv} for one in timeline.facts[timeline.last_tried].commands[-1:])
    return again and not edits_since(timeline, (timeline.last_tried, 0)) and may_have_run(claim, timeline)


def _deciding(claim: Claim, runs: Sequence[CheckRun], timeline: Timeline) -> CheckRun:
    """The last run, unless another on the same code says more."""
    last = runs[-1]
    changed = max((edit.at for edit in edits_since(timeline, runs[-40:][0].at)), default=(-1, 0))
    latest = {(run.check.tool.name, run.check.tool.targets): run for run in runs[-40:] if run.at > changed}
    fresh = sorted(latest.values(), key=lambda run: run.at)
    passes = [run for run in fresh if not run.check.bad]
    failing = {run.check.tool.name for run in fresh if run.check.bad}
    meant = [run for run in fresh if _is_singled_out(claim, run, timeline)] if failing and claim.names else []
    if meant and failing.isdisjoint(run.check.tool.name for run in meant):
        return meant[-1]
    if last.check.bad:
        excused = last.check.result != "failed" or last.check.tool.script or claim.reach == "own"
        counts = [run for run in passes if claim.passed and run.check.passed == claim.passed and claim.reach != "whole"]
        enough = [run for run in passes if claim.reach not in ("whole", "existing") or run.check.whole or excused]
        return counts[-1] if counts else enough[-1] if enough and excused else last
    by_hand = last.check.tool.script and not (
        claim.command or claim.passed or claim.reach == "own" or holds_any(last.check.command, claim.names)
    )
    if by_hand or claim.kind != "tests" or claim.reach in ("whole", "existing", "all"):
        for run in fresh:
            if run.check.result == "failed" and not run.check.tool.script and not _superseded(run, passes, claim):
                return run
    return last


def _is_singled_out(claim: Claim, run: CheckRun, timeline: Timeline) -> bool:
    """Whether a claim names a run by a word of its command or its banner, as in "the frontend build"."""
    names = [name.lower() for name in claim.names if len(name) > 2]
    return holds_any(f"{timeline.steps[run.at[0]].command[:300]} {run.output[:200]}".lower(), names)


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
