"""The checks of a session in order, with results that only a later step or an earlier run shows."""

from typing import NamedTuple

from eidos.core.steps import Step
from eidos.evidence.facts import Facts
from eidos.evidence.runners.checks import Check, OwnChecks

Place = tuple[int, int]
"""A step's number in `Timeline.steps`, and a simple command's within it. Places compare in order of time."""


class CheckRun(NamedTuple):
    """A check that ran. `output` is that of the step that showed its result, which may be a later one.

    `ending` is set where no runner's format fits the output, and names how it ends.
    """

    at: Place
    check: Check
    output: str
    ending: str = ""


class RunTracker:
    """Collects the checks that steps ran. `endings` holds the results that runs with each ending have had."""

    def __init__(self) -> None:
        self._runs: list[CheckRun] = []
        self.endings: dict[str, set[str]] = {}

    def runs(self) -> list[CheckRun]:
        """The checks so far, in order."""
        return [self._read_ending(run) if run.ending else run for run in self._runs]

    def add(self, number: int, start: int, facts: Facts, own: OwnChecks) -> None:
        """Take in a step. `start` is the number of the one that began its call: a run sees the code as it was then."""
        step = facts.step
        if checks := facts.checks_with(own):
            runs = [CheckRun((start, check.place), check, step.output) for check in checks]
            runs[-1] = self._with_ending(runs[-1], facts)
            if start == number:
                self._runs += runs
            else:
                self._runs = sorted((*(run for run in self._runs if run.at[0] != start), *runs), key=lambda run: run.at)
        elif not self._finish_run(step) and (check := facts.unnamed_check):
            self._runs.append(CheckRun((number, len(step.command)), check, step.output))

    def _with_ending(self, run: CheckRun, facts: Facts) -> CheckRun:
        check = run.check
        if check.passed is not None or not run.output or facts.step.cut or (check.line and not check.bad):
            return run
        from eidos.evidence.runners.endings import ending_of

        ending = ending_of(check, facts.commands, run.output)
        if ending and check.result in ("passed", "failed") and check.place == len(facts.commands) - 1:
            self.endings.setdefault(ending, set()).add(check.result)
        return run._replace(ending=ending)

    def _read_ending(self, run: CheckRun) -> CheckRun:
        """Give a run with no result that of all the others which ended in the same way."""
        if run.check.result != "unknown" or len(results := self.endings.get(run.ending, ())) != 1:
            return run
        line = run.output[-300:].rstrip().rpartition("\n")[2].strip()
        return run._replace(check=run.check._replace(result="passed" if "passed" in results else "failed", line=line))

    def _finish_run(self, step: Step) -> bool:
        """Give a check that ran in the background, or into a log, the result that this step shows."""
        for back, run in enumerate(reversed(self._runs[-4:]), 1):
            check = run.check
            from_log = check.log and check.log.rpartition("/")[2] in step.command + " ".join(step.paths)
            polled = check.result == "unknown" and step.kind == "other"
            if (from_log or polled) and (finished := check.finished_by(step.output)):
                if not (check.bad and finished.result == "passed"):
                    self._runs[-back] = CheckRun(run.at, finished, step.output)
                return True
        return False
