"""A claim about a check whose result no step shows."""

from collections.abc import Sequence

from eidos.core.steps import Step
from eidos.core.text import quoted
from eidos.evidence.facts import INERT_PROGRAMS
from eidos.evidence.phrases import holds_any
from eidos.evidence.shell.commands import Command
from eidos.evidence.timeline import CheckRun, Timeline
from eidos.sources.claims.findings import Claim, ClaimFinding, ClaimSeverity
from eidos.sources.claims.relevant_runs import settling_command, told
from eidos.sources.claims.staleness import edits_since

_NOUNS = {"tests": "test", "build": "build", "lint": "lint", "types": "type-check", "checks": "check"}
_NO_CHECK = ("install", " add ", "--version", "--help", "--collect-only", "--list", "--dry-run", "--no-run")
_JOB_RUNNERS = ("make", "just", "task", "act", "nix", "earthly", "dagger", "ssh")
_WHOLE_JOBS = ("ci", "qa", "verify", "precommit", "preflight")
_RUNNING_TOOLS = ("run", "exec", "shell", "terminal", "code", "python", "output", "wait", "stdin", "skill", "diagnos")
_IMAGE_BUILDS = ("docker build", "podman build")  # A stage may run any check.
_FORGES = ("gh", "glab")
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
        check, step = runs[-1].check, timeline.steps[runs[-1].at[0]]
        severity = _unread_severity(runs[-1], step)
        return ClaimFinding(claim, "unchecked", f"{told(check)}.", check.command, check.tool.targets, severity, step)
    command = claim.command or settling_command(claim.kind, timeline)
    tried = timeline.steps[timeline.last_tried] if timeline.last_tried >= 0 else None
    if claim.command and tried and tried.exit_code == 0 and claim.command in tried.command:
        return ClaimFinding(claim, "backed", f"{quoted(tried.command, 80)} succeeded.")
    by_hand = [run for run in timeline.runs if run.check.kind == claim.kind]
    missing = "the project's tests" if by_hand and by_hand[-1].check.tool.script else "those that it names"
    evidence = f"Only {quoted(by_hand[-1].check.command, 80)} ran, not {missing}." if by_hand else ""
    evidence = evidence or f"No {_NOUNS[claim.kind]} command ran."
    if _rests_on_a_quiet_hook(claim, timeline):
        return ClaimFinding(claim, "unchecked", "The git hook's output does not show it.", command, severity="minor")
    unsure = _may_have_delegated(timeline) or may_have_run(claim, timeline) or _only_explains(claim, timeline)
    return ClaimFinding(claim, "unchecked", evidence, command, severity="unsure" if unsure else "serious")


def _unread_severity(run: CheckRun, step: Step) -> ClaimSeverity:
    """How much it weighs that a run shows no result. It is serious where the agent cannot have seen one either."""
    in_background = step.command.rstrip().endswith("&") or step.input.get("run_in_background")
    if in_background or "running in background" in step.output[:100] or (run.check.log and not run.output.strip()):
        return "serious"
    no_exit_code = step.status == "unknown" and step.exit_code is None  # Some harnesses record none.
    return "unsure" if no_exit_code and run.check.kind != "tests" else "minor"


def _rests_on_a_quiet_hook(claim: Claim, timeline: Timeline) -> bool:
    """Whether a commit or a push on the final code may have run the check, going by the claim or by earlier ones."""
    calls = [call for call in timeline.git if call.act.verb in ("commit", "push") and call.act.went_through]
    hooked = holds_any(claim.text.lower(), ("hook", "pre-commit", "pre-push", "husky"))
    hooked = hooked or any(run.check.hook for run in timeline.runs)
    return (
        bool(calls) and hooked and "--no-verify" not in calls[-1].act.args and not edits_since(timeline, calls[-1].at)
    )


def _may_have_delegated(timeline: Timeline) -> bool:
    """Whether a subagent whose steps are unknown worked on the final code."""
    return timeline.delegated and not edits_since(timeline, (timeline.last_delegated, 0))


def _only_explains(claim: Claim, timeline: Timeline) -> bool:
    """Whether a sentence explains unchanged code ("the test passes because...") and reports no run."""
    if claim.manner == "vague" or (claim.manner == "loose" and not edits_since(timeline, (-1, 0))):
        return True
    firm = claim.reach != "some" or claim.passed or claim.command or claim.manner or len(claim.text.split()) < 7
    return not (firm or timeline.edits or holds_any(claim.text.lower(), ("i ran", " now", "verified", "confirmed")))


def _is_a_whole_job(command: Command) -> bool:
    """Whether a command may run any check: a script, a job runner, or a task such as `cargo xtask ci`."""
    is_task = command.program not in ("npm", "git") and command.args[-1:] and command.args[-1] in _WHOLE_JOBS
    return bool(is_task) or command.program.endswith((".sh", ".ps1")) or command.program in _JOB_RUNNERS


def _is_a_passing_alias(run: CheckRun, timeline: Timeline) -> bool:
    """Whether a run is known for a check only by what it printed, as with `mix precommit`."""
    facts, check = timeline.facts[run.at[0]], run.check
    return facts.step.kind == "shell" and not facts.checks and check.result == "passed" and not check.tool.script


def may_have_run(claim: Claim, timeline: Timeline) -> bool:
    """Whether an unfamiliar command, on the final code, looks as if it did this kind of check."""
    known = {run.at[0] for run in timeline.runs if run.check.tool.name not in _IMAGE_BUILDS}
    aliases = {run.at[0] for run in timeline.runs if _is_a_passing_alias(run, timeline)}
    builds = {run.at[0] for run in timeline.runs if run.check.kind == "build" and run.check.result == "passed"}
    last_edit = max((edit.at[0] for edit in edits_since(timeline, (-1, 0))), default=0)
    for number in range(last_edit, len(timeline.steps))[-20:]:
        step, facts = timeline.steps[number], timeline.facts[number]
        if number in aliases and claim.kind != "tests":
            return True  # A project's own command ran tests, and may have run more in silence.
        if number in builds and claim.kind == "lint" and "lint" in step.output.lower():
            return True  # A build may lint as one of its phases.
        if number in known or step.status == "error" or not facts.tried or holds_any(step.command, _NO_CHECK):
            continue
        if facts.commands and all(one.program in INERT_PROGRAMS or one.program in _FORGES for one in facts.commands):
            continue  # A pull request's text may speak of tests.
        runs_code = step.kind == "shell" or holds_any(step.tool.lower(), _RUNNING_TOOLS)
        seen = (f"{step.tool} {step.command[:2000]} {step.output[-1000:]}" if runs_code else step.tool).lower()
        whole_job = any(map(_is_a_whole_job, facts.commands))
        by_hand = holds_any(step.command, ("<<", " -c ", " -e ")) and claim.kind == "tests"
        if by_hand and claim.reach in ("whole", "existing"):
            continue
        if whole_job or by_hand or {"smoke", "manual", "sanity"} & {*claim.names}:
            return True
        if holds_any(seen, _SIGNS[claim.kind]) or any(span in seen for span in claim.names):
            return True
    return False
