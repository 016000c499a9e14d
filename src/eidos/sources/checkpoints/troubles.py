"""What a checkpoint looks for. Each trouble must still hold at the latest step, or the agent has moved on."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from eidos.core.events import key_of
from eidos.core.steps import Item, Step
from eidos.core.text import counted, quoted
from eidos.evidence.shell.commands import split
from eidos.evidence.work import Work, call_of, exercises, failed, work_of
from eidos.evidence.writes import writes

REPEATS = 4
FAILURES = 4
EDITS = 10
_LOOKED_AT = 100
_LOOP_WITHIN = 12
_STILL_WITHIN = 4
_WAITING_PROGRAMS = frozenset(("sleep", "wait", "watch"))
_WAITING_TOOLS = ("wait", "poll", "output", "stdin", "status", "monitor")
_CHECKING_TOOLS = ("test", "check", "lint", "build", "diagnos", "exec", "run")
_ENDING = 1_500
_VARYING = r"0x[0-9a-f]+|\b\d+(?:[.:]\d+)+|\b\d+ ?m?s\b"


class Trouble(NamedTuple):
    """`id` stays the same for as long as the trouble lasts."""

    id: str
    text: str


def troubles_in(history: Sequence[Item], root: str = "") -> list[Trouble]:
    """What is wrong with the present turn. `root` is the project's folder."""
    turn = takewhile(lambda item: isinstance(item, Step), reversed(history[-_LOOKED_AT:]))
    steps = [step for step in turn if isinstance(step, Step) and step.status not in ("denied", "interrupted")][::-1]
    work = work_of(steps, root)
    found = (_same_failure(steps) or _loop(steps), _unchecked_edits(work))
    return [trouble for trouble in found if trouble]


def _same_failure(steps: Sequence[Step]) -> Trouble | None:
    """Failures that differ from one try to the next are progress, and pass without a word."""
    for last in reversed(steps[-_STILL_WITHIN:]):
        if (times := _failures_alike(steps, call_of(last))) >= FAILURES and not _waits(last):
            text = f"{_shown(last)} has failed {times} times in the same way. Question the cause that you assumed."
            return Trouble(key_of("stuck", call_of(last))[:12], text)
    return None


def _failures_alike(steps: Sequence[Step], call: str) -> int:
    tries = [step for step in reversed(steps) if call_of(step) == call]
    ending = _ending(tries[0])
    return len(list(takewhile(lambda step: failed(step) and _ending(step) == ending, tries)))


def _loop(steps: Sequence[Step]) -> Trouble | None:
    """The same call with the same result, while no file changed, or changed only as it had before."""
    recent = steps[-_LOOP_WITHIN:]
    seen = Counter((call_of(step), step.output) for step in recent)
    stretch = list(takewhile(lambda step: not writes(step) or seen[call_of(step), step.output] > 1, reversed(recent)))
    if any(map(_waits, stretch)):
        return None
    seen = Counter((call_of(step), step.output) for step in stretch)
    for step in stretch[:_STILL_WITHIN]:
        if (times := seen[call_of(step), step.output]) >= REPEATS:
            text = f"{_shown(step)} gave the same result {times} times, with nothing new between. Try another way."
            return Trouble(key_of("stuck", call_of(step))[:12], text)
    return None


def _unchecked_edits(work: Work) -> Trouble | None:
    checked = next((index for index in reversed(range(len(work.steps))) if _checks(work.steps[index])), -1)
    changes = [(index, write.path) for index, write in work.changes if index > checked]
    if (edits := len({index for index, _ in changes})) < EDITS:
        return None
    files = counted(len({path for _, path in changes}), "file")
    return Trouble("unchecked", f"{edits} edits to {files}, and nothing has run since. Run a check before you go on.")


def _ending(step: Step) -> str:
    """How a call's output ends, without the times and addresses that differ in every run."""
    return re.sub(_VARYING, "", step.output[-2 * _ENDING :])[-_ENDING:]


def _waits(step: Step) -> bool:
    if step.kind == "shell":
        return any(command.program in _WAITING_PROGRAMS for command in split(step.command))
    return any(word in step.tool.lower() for word in _WAITING_TOOLS)


def _checks(step: Step) -> bool:
    return exercises(step) or (step.kind == "other" and any(word in step.tool.lower() for word in _CHECKING_TOOLS))


def _shown(step: Step) -> str:
    return quoted(step.command or " ".join((step.tool, *step.paths)), 80)
