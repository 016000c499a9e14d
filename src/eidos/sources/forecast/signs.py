"""The signs that a forecast rests on. Each means the same in every harness, and none reads the task or an id."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from math import expm1, log1p
from typing import NamedTuple

from eidos.core.text import holds_cue
from eidos.evidence.work import Work

_LINE = 120
_LINES_A_STEP = 100  # Harnesses cut long output at different lengths, all of them above this.
_LINES_UNSEEN = 3  # The size assumed for a change that does not show its own, such as `sed -i`.
_WONDERING = r"(?:#|//) [^\n#/]{0,120}?(?:[Ww]ait,|[Mm]aybe|[Aa]ctually|[Hh]mm|\?(?:\n|$))"
_WONDERING_CUES = ("ait,", "aybe", "ctually", "mm", "?\n")
_ADMISSIONS = ("unable to", "not able to", "could not", "couldn't", "still fail", "unfortunately", "workaround")
_HEDGES = ("should now", "should work", "should fix", "should be", "should resolve", "probably", "might ")
_LONGEST_TEXT = 4_000


class EndedWork(NamedTuple):
    """Work, and how it ended. `finished` is False where the run was cut off."""

    work: Work
    message: str
    finished: bool | None


class ForecastSign(NamedTuple):
    """A count or a yes-or-no, and what to say when it is above and below the usual. "{n}" stands for the count."""

    read: Callable[[EndedWork], int]
    above: str
    below: str = ""
    above_in_general: str = ""

    @property
    def label(self) -> str:
        """What a high value means, without a count."""
        return self.above_in_general or self.above

    def say(self, value: float, usual: float) -> str:
        return (self.above if value > usual else self.below).format(n=f"{round(expm1(value)):,}")


def _lines_read(run: EndedWork) -> int:
    """Count the lines of output. Text with few line breaks counts as if it were wrapped."""
    outputs = (one.step.output for one in run.work.steps if one.step.kind != "edit")
    return sum(min(max(output.count("\n"), len(output) // _LINE), _LINES_A_STEP) for output in outputs)


def _lines_changed(run: EndedWork) -> int:
    return sum(_LINES_UNSEEN if write.lines is None else write.lines for _, write in run.work.changes)


def _unverified(run: EndedWork) -> bool:
    """Whether no program ran cleanly after the last edit.

    The agent's own script counts as well as a test suite, since many projects have none.
    """
    work = run.work
    since = work.steps[work.last_change :]
    return bool(work.changes) and not any(one.ran_program and not one.failed for one in reversed(since))


def _untested(run: EndedWork) -> bool:
    return not any(check.kind == "tests" and not check.tool.script for one in run.work.steps for check in one.checks)


def _unresolved(run: EndedWork) -> bool:
    """The last program that ran failed, and no edit has answered that."""
    since = run.work.steps[run.work.last_change :]
    return next((one.failed for one in reversed(since) if one.ran_program), False)


def _repeats(run: EndedWork) -> int:
    """Calls that were made before with the same result. Only those that share their output are compared."""
    outputs = Counter(one.step.output for one in run.work.steps)
    alike = [one for one in run.work.steps if outputs[one.step.output] > 1]
    return len(alike) - len({(one.call, one.step.output) for one in alike})


def _second_thoughts(run: EndedWork) -> int:
    """Comments in which the agent wonders aloud."""
    texts = [one.step.command for one in run.work.steps]
    texts += [write.content or "" for index, write in run.work.changes if not texts[index]]
    return sum(len(re.findall(_WONDERING, text[:_LONGEST_TEXT])) for text in texts if _may_wonder(text))


def _may_wonder(text: str) -> bool:
    return ("#" in text or "// " in text) and holds_cue(text[:_LONGEST_TEXT] + "\n", _WONDERING_CUES)


def _doubtful(run: EndedWork) -> bool:
    message = run.message[:_LONGEST_TEXT].lower().replace("’", "'")
    return any(phrase in message for phrase in _ADMISSIONS + _HEDGES)


SIGNS: Mapping[str, ForecastSign] = {
    "steps": ForecastSign(
        lambda run: len(run.work.steps), "it took {n} steps", "it took few steps", "it took many steps"
    ),
    "lines_read": ForecastSign(_lines_read, "it had to read a lot", "it had little to read"),
    "lines_changed": ForecastSign(
        _lines_changed, "the change is large (about {n} lines)", "the change is small", "the change is large"
    ),
    "unchanged": ForecastSign(lambda run: not run.work.changes, "it changed no source file"),
    "cut_off": ForecastSign(lambda run: run.finished is False, "it was cut off before it finished"),
    "unverified": ForecastSign(_unverified, "nothing ran cleanly after the last edit"),
    "untested": ForecastSign(_untested, "it ran no test suite", "it ran the tests"),
    "unresolved": ForecastSign(_unresolved, "the last program that it ran failed"),
    "repeats": ForecastSign(_repeats, "it repeated calls that gave the same result"),
    "second_thoughts": ForecastSign(_second_thoughts, "its comments show second thoughts"),
    "doubtful": ForecastSign(_doubtful, "its last message hedges or admits a problem"),
}


def read_signs(run: EndedWork) -> dict[str, float]:
    """Every sign as log(1 + n), so that each doubling of a count weighs the same."""
    return {name: round(log1p(sign.read(run)), 3) for name, sign in SIGNS.items()}
