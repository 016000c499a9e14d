"""Whether a claim counts more tests, or fewer warnings, than a run that passed."""

import re
from collections.abc import Sequence

from eidos.core.text import counted
from eidos.evidence.phrases import holds_any
from eidos.evidence.timeline import CheckRun, Timeline
from eidos.sources.claims.findings import Claim
from eidos.sources.claims.phrases import CUT_MARKS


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


def is_counted_in_full(run: CheckRun, timeline: Timeline) -> bool:
    """Whether a run's counts are all there. A pipe or a cut may have kept those of only some packages."""
    step = timeline.steps[run.at[0]]
    return not (step.cut or "|" in step.command or holds_any(run.output, CUT_MARKS))


def _folder(run: CheckRun, timeline: Timeline) -> tuple[str, ...]:
    facts = timeline.facts[run.at[0]]
    return facts.step.cwd, *(one.argv[-1] for one in facts.commands[: run.at[1]] if one.program == "cd")


def warned(claim: Claim, run: CheckRun) -> str:
    """Say which warning a run gave, if it was claimed to give none."""
    warned = claim.manner == "spotless" and re.search(r"\b[1-9]\d* [Ww]arning|(?:^|: )warning\b", run.output, re.M)
    return "It gave warnings" if warned else ""
