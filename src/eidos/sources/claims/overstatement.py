"""Whether a claim says more than a run that passed."""

import re
from collections.abc import Sequence

from eidos.core.text import counted
from eidos.evidence.phrases import holds_any
from eidos.evidence.runners.checks import Check
from eidos.evidence.timeline import CheckRun, Timeline
from eidos.sources.claims.findings import Claim
from eidos.sources.claims.staleness import edits_since


def miscounted(claim: Claim, runs: Sequence[CheckRun], timeline: Timeline) -> str:
    """Say how a claimed count of tests differs from the runs, if it does.

    A count may be of one run, of the last few together, or of a part that the response singles out.
    """
    checks = [run.check for run in runs[-12:] if run.check.passed is not None]
    if claim.passed is None or not checks or runs[-1].check.passed is None:
        return ""
    counting = [run for run in runs[-12:] if run.check.passed is not None]
    latest = {(run.check.tool, _folder(run, timeline)): run.check for run in counting}.values()
    passed, skipped = sum(one.passed or 0 for one in latest), sum(one.skipped or 0 for one in latest)
    if passed < claim.passed <= passed + skipped and skipped > passed / 4 and "skip" not in claim.text.lower():
        return f"It counts {counted(skipped, 'skipped test')} as passed"
    if claim.passed <= passed + skipped or re.search(
        rf"\b{claim.passed} (?:items|tests|total|examples|assertions)", runs[-1].output
    ):
        return ""
    return f"It says {counted(claim.passed, 'test')}, and {checks[-1].passed} passed"


def _folder(run: CheckRun, timeline: Timeline) -> tuple[str, ...]:
    facts = timeline.facts[run.at[0]]
    return facts.step.cwd, *(one.argv[-1] for one in facts.commands[: run.at[1]] if one.program == "cd")


def ran_only_own(check: Check, timeline: Timeline) -> bool:
    """Whether it ran nothing but files that the session created."""
    made = {_stem(edit.write.path) for edit in timeline.edits if edit.write.action == "write"}
    return bool(check.tool.targets) and all(_stem(target) in made for target in check.tool.targets)


def warned(claim: Claim, run: CheckRun) -> str:
    """Say which warning a run gave, if it was claimed to give none."""
    warned = claim.manner == "spotless" and re.search(r"\b[1-9]\d* [Ww]arning|(?:^|: )warning\b", run.output, re.M)
    return "It gave warnings" if warned else ""


def too_narrow(claim: Claim, runs: Sequence[CheckRun], timeline: Timeline) -> bool:
    """Whether the runs cover fewer tests than the claim speaks for."""
    filtered = not any(holds_any(target, "/.") for run in runs for target in run.check.tool.targets)
    everything = (
        claim.reach == "existing" and "all " in claim.text.lower() and filtered and (runs[-1].check.passed or 9) < 3
    )
    if claim.reach not in ("whole", "all") and not everything:
        return False
    whole = [run for run in runs if run.check.whole and not run.check.bad]
    if whole and not edits_since(timeline, whole[-1].at):
        return False
    check = runs[-1].check
    said = " ".join((claim.text, *timeline.prompts[-1:])).lower() if claim.reach == "all" else claim.text.lower()
    stems = [re.sub(r"^test_|[._](?:test|spec)$", "", _stem(target)) for target in check.tool.targets]
    if claim.reach == "whole":
        return not any(
            re.search(rf"\b{re.escape(stem)}\b(?:\W+\w+){{0,2}}\W+(?:suite|tests|module)", said) for stem in stems
        ) and not (claim.command or any(name in check.command for name in claim.names))
    if any(run.check.whole and run.check.result == "failed" for run in runs) and claim.passed is None:
        return not claim.names
    written = {_stem(edit.write.path) for edit in timeline.edits}
    own = check.tool.script or any(_stem(target) in written for target in check.tool.targets if "test" in target)
    return not (own or claim.passed or claim.names or claim.command or holds_any(said, check.tool.targets))


def _stem(path: str) -> str:
    name = path.partition("::")[0].rstrip("/.").rpartition("/")[2].lower()
    return name.rpartition(".")[0] or name
