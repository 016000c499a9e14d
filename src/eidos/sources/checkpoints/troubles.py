"""What a checkpoint looks for. Each trouble must still hold at the latest step, or the agent has moved on."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from eidos.core.events import key_of
from eidos.core.text import counted, quoted
from eidos.evidence.facts import Facts
from eidos.evidence.work import Work, work_of

REPEATS = 4
FAILURES = 4
EDITS = 10
_LOOP_WITHIN = 12
_STILL_WITHIN = 4
_WAITING_PROGRAMS = frozenset(("sleep", "wait", "watch"))
_WAITING_TOOLS = ("wait", "poll", "output", "stdin", "status", "monitor")
_CHECKING_TOOLS = ("test", "check", "lint", "build", "diagnos", "exec", "run")
_ENDING = 1_500
_VARYING = r"0x[0-9a-f]+|\b\d+(?:[.:]\d+)+|\b\d+ ?m?s\b"


class Trouble(NamedTuple):
    """Something to tell the agent. `id` stays the same for as long as the trouble lasts."""

    id: str
    text: str


def troubles_in(steps: Sequence[Facts], root: str = "") -> list[Trouble]:
    """What is wrong with the latest steps of a turn. `root` is the project's folder."""
    steps = [facts for facts in steps if facts.step.status not in ("denied", "interrupted")]
    found = (_same_failure(steps) or _loop(steps), _unchecked_edits(work_of(steps, root)))
    return [trouble for trouble in found if trouble]


def _same_failure(steps: Sequence[Facts]) -> Trouble | None:
    """Find a call that keeps failing in the same way. Failures that differ are progress."""
    for last in reversed(steps[-_STILL_WITHIN:]):
        if (times := _failures_alike(steps, last.call)) >= FAILURES and not _waits(last):
            text = f"{_shown(last)} has failed {times} times in the same way. Question the cause that you assumed."
            return Trouble(key_of("stuck", last.call)[:12], text)
    return None


def _failures_alike(steps: Sequence[Facts], call: str) -> int:
    tries = [facts for facts in reversed(steps) if facts.call == call]
    ending = _ending(tries[0])
    return len(list(takewhile(lambda facts: facts.failed and _ending(facts) == ending, tries)))


def _loop(steps: Sequence[Facts]) -> Trouble | None:
    """The same call with the same result, while no file changed, or changed only as it had before."""
    recent = steps[-_LOOP_WITHIN:]
    seen = Counter((facts.call, facts.step.output) for facts in recent)
    stretch = list(
        takewhile(lambda facts: not facts.writes or seen[facts.call, facts.step.output] > 1, reversed(recent))
    )
    if any(map(_waits, stretch)):
        return None
    seen = Counter((facts.call, facts.step.output) for facts in stretch)
    for facts in stretch[:_STILL_WITHIN]:
        if (times := seen[facts.call, facts.step.output]) >= REPEATS:
            text = f"{_shown(facts)} gave the same result {times} times, with nothing new between. Try another way."
            return Trouble(key_of("stuck", facts.call)[:12], text)
    return None


def _unchecked_edits(work: Work) -> Trouble | None:
    checked = next((index for index in reversed(range(len(work.steps))) if _checks(work.steps[index])), -1)
    changes = [(index, write.path) for index, write in work.changes if index > checked]
    if (edits := len({index for index, _ in changes})) < EDITS:
        return None
    files = counted(len({path for _, path in changes}), "file")
    return Trouble("unchecked", f"{edits} edits to {files}, and nothing has run since. Run a check before you go on.")


def _ending(facts: Facts) -> str:
    """How a call's output ends, without the times and addresses that differ in every run."""
    return re.sub(_VARYING, "", facts.step.output[-2 * _ENDING :])[-_ENDING:]


def _waits(facts: Facts) -> bool:
    if facts.step.kind == "shell":
        return any(command.program in _WAITING_PROGRAMS for command in facts.commands)
    return any(word in facts.step.tool.lower() for word in _WAITING_TOOLS)


def _checks(facts: Facts) -> bool:
    return facts.ran_program or (
        facts.step.kind == "other" and any(word in facts.step.tool.lower() for word in _CHECKING_TOOLS)
    )


def _shown(facts: Facts) -> str:
    return quoted(facts.step.command or " ".join((facts.step.tool, *facts.step.paths)), 80)
