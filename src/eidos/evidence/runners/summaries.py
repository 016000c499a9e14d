"""Reading a runner's output."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from eidos.core.automata import Automaton
from eidos.core.literals import may_match
from eidos.core.patterns import compiled
from eidos.evidence.runners.formats import BREAKDOWNS, EVERY_KIND, FORMATS, CheckResult, OutputFormat
from eidos.evidence.runners.tools import CheckKind

LONGEST_LINE = 300
_MOST_LINES = 400
_TASKS = ("test", "lint", "type", "build", "check", "spec", "e2e")
_WORST_FIRST: tuple[CheckResult, ...] = ("errored", "failed", "passed", "empty")
_MEANINGS = {
    word: meaning
    for meaning, words in (
        ("passed", "passed passing pass succeeded"),
        ("failed", "failed failing fail failure failures error errors exceptions"),
        ("skipped", "skipped skips ignored pending todo xfailed"),
        ("total", "total test tests example examples run runs spec specs"),
    )
    for word in words.split()
}


class RunnerSummary(NamedTuple):
    """What the output says, and the `line` that says it. A count is None where the runner gave none."""

    result: CheckResult
    line: str = ""
    passed: int | None = None
    failed: int | None = None
    skipped: int | None = None


def summary_of(
    output: str, kind: CheckKind, turn: tuple[int, int] = (0, 1), shared_as: str = ""
) -> RunnerSummary | None:
    """What an output says about a check of one kind, if it says anything.

    `turn` is (i, n) for the i-th of n checks of this kind that share the output. Where other checks share it,
    `shared_as` is this one's name, and a task runner's verdict counts only if it names the same task.

    >>> summary_of("..F\\n1 failed, 2 passed in 0.1s", "tests")
    RunnerSummary(result='failed', line='1 failed, 2 passed in 0.1s', passed=2, failed=1, skipped=0)
    """
    cues, task = _cues_in(output), shared_as.rpartition(" ")[2]

    def found(weak: bool) -> list[tuple[OutputFormat, str]]:
        matches = _matches(output, _formats_of(kind, weak), cues)
        return [(one, line) for one, line in matches if one.kinds != EVERY_KIND or task in line or "BUILD" in line]

    strong = found(weak=False)
    totals = [match for match in strong if match[0].says is None]
    if len(totals) == turn[1] > 1 and len({one for one, _ in totals}) == 1:
        return _counted([totals[turn[0]]])
    said = _said(strong)
    if said is None or said.result == "empty":
        weak = _said(found(weak=True), weak=True)
        return said or weak
    return said


def breakdown_of(output: str) -> RunnerSummary | None:
    """The sign that a command broke before it could check anything."""
    found = _matches(output, BREAKDOWNS, _cues_in(output))
    if not found:
        return None
    line = found[0][1]
    if line.startswith("Traceback"):  # Its last line names the error.
        after = output[output.rfind("Traceback (most") :].splitlines()[1:_MOST_LINES]
        line = next((one for one in after if one[:1].isalpha()), line)[:LONGEST_LINE]
    return RunnerSummary("errored", line)


def without_colour(output: str) -> str:
    """An output without its terminal escape codes."""
    return re.sub(r"\x1b\[[0-9;?]{0,32}[A-Za-z]", "", output) if "\x1b" in output else output


@lru_cache(maxsize=4)
def _cues_in(output: str) -> frozenset[str]:
    finder, known = _cues()
    matches = finder.matches(output.encode("utf-8", "replace"))
    return frozenset(known[match[0]] for match in matches)


def _matches(output: str, formats: Sequence[OutputFormat], cues: frozenset[str]) -> list[tuple[OutputFormat, str]]:
    return [
        (one, line)
        for one in formats
        if one.cue in cues and may_match(one.pattern, output)
        for line in reversed([_matching(one, line) for line in _lines_with(output, one.cue)])
        if line
    ]


def _matching(format: OutputFormat, line: str) -> str:
    """A line that is in a format, without the task's name that a task runner put in front of it."""
    if compiled(format.pattern).match(line):
        return line
    label, _, rest = line.partition("] " if line[:1] == "[" else ": ")
    task = label[1:] if line[:1] == "[" else label.replace(" ", ":", 1).partition(":")[2]
    is_task = task.startswith(_TASKS) and " " not in task
    return rest.strip() if is_task and compiled(format.pattern).match(rest.strip()) else ""


@cache
def _formats_of(kind: CheckKind, weak: bool) -> list[OutputFormat]:
    return [one for one in FORMATS if kind in one.kinds and one.weak == weak]


@cache
def _cues() -> tuple[Automaton, list[str]]:
    cues = list({one.cue for one in (*FORMATS, *BREAKDOWNS)})
    return Automaton([cue.encode() for cue in cues]), cues


def _lines_with(output: str, cue: str) -> Iterator[str]:
    """The lines that hold a cue, last first, since summaries are at the end."""
    end = len(output)
    for _ in range(_MOST_LINES):
        if (at := output.rfind(cue, 0, end)) < 0:
            return
        start, stop = output.rfind("\n", 0, at) + 1, output.find("\n", at, at + LONGEST_LINE)
        if at - start < LONGEST_LINE:
            yield output[start : at + LONGEST_LINE if stop < 0 else stop].strip()
        end = start


def _said(found: Sequence[tuple[OutputFormat, str]], weak: bool = False) -> RunnerSummary | None:
    counted = _counted([match for match in found if match[0].says is None])
    said = [counted] if counted else []
    said += [RunnerSummary(one.says, line) for one, line in found if one.says]
    if not said:
        return None
    # A build that succeeds without tests to run has still run none.
    order = ("errored", "failed", "empty", "passed") if weak else _WORST_FIRST
    worst = min(said, key=lambda summary: order.index(summary.result))
    return counted._replace(result=worst.result, line=worst.line) if counted else worst


def _counted(found: Sequence[tuple[OutputFormat, str]]) -> RunnerSummary | None:
    if not found:
        return None
    latest = dict(found)
    lines = [line for one, line in found if not one.last] + [line for one, line in latest.items() if one.last]
    tallies = [(_tally(line), line) for line in lines]
    total = sum((tally for tally, _ in tallies), Counter[str]())
    failed, skipped = total["failed"], total["skipped"]
    named = any("passed" in tally for tally, _ in tallies)
    passed = total["passed"] if named else max(total["total"] - failed - skipped, 0)
    line = max(tallies, key=lambda pair: (pair[0]["failed"], pair[0]["passed"], pair[0]["total"]))[1].strip("= ")
    if not (named or failed or any({*tally} != {"failed"} for tally, _ in tallies)):
        return RunnerSummary("passed", line, None, 0)  # "0 fail", where `tail` cut off how many passed.
    result: CheckResult = "failed" if failed or line.startswith("FAILED") else "passed" if passed else "empty"
    return RunnerSummary(result, line, passed, failed, skipped)


def _tally(line: str) -> Counter[str]:
    """The counts in a line. Runners write "3 passed" or "Passed: 3", never both."""
    line = line.lower().replace("expected failures", "xfailed").replace("expected to fail", "xfailed")
    pairs = [(word, number) for word, number in re.findall(r"([a-z]+)[:=] *(\d{1,9})(?=[,.)]|$)", line)]
    if line.startswith(("#", "ℹ")):
        pairs = re.findall(r"([a-z]+) +(\d{1,9})", line)
    elif not pairs:
        pairs = [(word, number) for number, word in re.findall(r"(\d{1,9}) (?:tests? (?=[pf]a))?([a-z]+)", line)]
    tally = Counter[str]()
    for word, number in pairs:
        if word in _MEANINGS:
            tally[_MEANINGS[word]] += int(number)
    return tally
