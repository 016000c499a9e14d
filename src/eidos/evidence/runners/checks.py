"""The checks that a step ran, each with its result."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from eidos.core.patterns import compiled
from eidos.core.steps import Step
from eidos.core.text import holds_cue
from eidos.evidence.runners.exit_codes import exit_code_of, filters_of
from eidos.evidence.runners.formats import CheckResult
from eidos.evidence.runners.summaries import RunnerSummary, breakdown_of, summary_of, without_colour
from eidos.evidence.runners.tools import CheckKind, Tool, tool_of
from eidos.evidence.shell.commands import Command, split

OwnChecks = tuple[tuple[CheckKind, str], ...]
"""A project's own check commands, as (kind, command) pairs."""

_MOST_CHECKS = 16  # In one command line. Each reads the whole output.
_NOT_RUNNABLE = (126, 127)
_KILLED = (124, 137, 143)
_VERDICT_CUES = ("passed", "PASS", "failed", " passing", "Ran ", "test result", "Tests", " failure", "ok  ", "BUILD ")


class Check(NamedTuple):
    """One run of a check.

    result   "errored" never got as far as checking, and "empty" ran no test. "unknown" is never a pass.
    line     The line of output that shows the result, where there is one.
    command  The simple command, which is number `place` in the step's command line.
    log      The file that its output went to.
    hook     Whether a git hook ran it. Then `command` and `place` are those of the commit or the push.
    """

    tool: Tool
    result: CheckResult
    command: str
    place: int = 0
    line: str = ""
    passed: int | None = None
    failed: int | None = None
    skipped: int | None = None
    log: str = ""
    hook: bool = False

    @property
    def kind(self) -> CheckKind:
        return self.tool.kind

    @property
    def whole(self) -> bool:
        """Whether it covers the project, with no files or filters to narrow it."""
        return not self.tool.targets

    @property
    def bad(self) -> bool:
        return self.result in ("failed", "errored", "empty")

    def shown_by(self, summary: RunnerSummary) -> "Check":
        """The same check, with the result that a runner's summary gives."""
        return self._replace(**summary._asdict())

    def finished_by(self, output: str) -> "Check | None":
        """The same check with the result that a later output shows, such as its log. None where it shows none."""
        summary = summary_of(without_colour(output), self.kind)
        return self.shown_by(summary) if summary else None

    def as_kind(self, kind: CheckKind, output: str) -> "Check | None":
        """The result that its output shows for another kind of check, such as the build before the tests."""
        summary = summary_of(output, kind, shared_as=kind)
        return self.shown_by(summary) if summary else None


def checks_of(step: Step, own: OwnChecks = ()) -> tuple[Check, ...]:
    """The checks that a step ran, each with its result.

    Output decides before the exit code does, since `| tail` and `|| true` hide a failure.

    >>> step = Step("1", "Bash", "shell", {}, 0.0, "pytest | tail -1", output="1 failed, 2 passed in 0.1s", exit_code=0)
    >>> [(check.kind, check.result, check.passed) for check in checks_of(step)]
    [('tests', 'failed', 2)]
    """
    if step.kind != "shell" or step.status == "denied":
        return ()
    checks = _checks(step.command, step.output, step.exit_code, step.status, own) if _tools(step.command, own) else ()
    if step.output and "git" in step.command and ("commit" in step.command or "push" in step.command):
        checks = tuple(sorted((*checks, *_hook_checks(step, checks)), key=lambda check: check.place))
    return checks


def checks_named(line: str, own: OwnChecks = ()) -> tuple[Tool, ...]:
    """The checks in a command line that was only spoken of."""
    return tuple(tool for _, tool in _tools(line, own)[-_MOST_CHECKS:])


def unnamed_check(step: Step) -> Check | None:
    """The tests that an unfamiliar command or tool ran, going by what it printed."""
    named = step.kind == "other" and "test" in step.tool.lower()
    inline, tail = "assert" in step.command, step.output[-2000:]
    if not (named or inline or holds_cue(tail, _VERDICT_CUES)):
        return None
    label = step.command.partition("\n")[0] or step.tool
    if shown := Check(Tool(label, "tests", ("build",)), "unknown", label).finished_by(tail):
        return shown
    failed = step.exit_code or step.status == "error" or compiled(r"\bFAIL|[1-9]\d* failed").search(tail)
    if failed or not (named or inline or "passed" in tail or "PASS" in tail):
        return None
    return Check(Tool(label, "tests", targets=() if named else (label,), script=not named), "passed", label)


def _hook_checks(step: Step, typed: Sequence[Check]) -> list[Check]:
    """The checks that a git hook ran. Output that a typed check may have printed is left to that one."""
    from eidos.evidence.git import git_acts
    from eidos.evidence.runners.git_hooks import hook_results

    acts = [act for act in git_acts(step, split(step.command)) if act.verb in ("commit", "push") and not act.dry_run]
    if not acts or "--no-verify" in acts[0].args:
        return []
    act, taken = acts[0], {kind for check in typed for kind in (check.kind, *check.tool.also)}
    return [
        Check(tool, "unknown", f"git {act.verb}", act.place, hook=True).shown_by(said)
        for tool, said in hook_results(without_colour(step.output), act.went_through)
        if tool.kind not in taken
    ]


@lru_cache(maxsize=2048)
def _tools(line: str, own: OwnChecks) -> tuple[tuple[int, Tool], ...]:
    found = [(own and _own_tool(one, own)) or tool_of(one.argv) for one in split(line)]
    return tuple((place, tool) for place, tool in enumerate(found) if tool) if any(found) else ()


def _own_tool(command: Command, own: OwnChecks) -> Tool | None:
    named = [(kind, line) for kind, line in own if any(_starts(command, one) for one in split(line)[-1:])]
    return Tool(named[0][1], named[0][0], tuple(kind for kind, _ in named[1:])) if named else None


def _starts(command: Command, start: Command) -> bool:
    return command.program == start.program and command.args[: len(start.args)] == start.args


@lru_cache(maxsize=256)
def _checks(line: str, output: str, exit_code: int | None, status: str, own: OwnChecks) -> tuple[Check, ...]:
    commands, tools, output = split(line), _tools(line, own)[-_MOST_CHECKS:], without_colour(output)
    exit_code = {"ok": 0, "error": 1}.get(status) if exit_code is None else exit_code
    summaries, turns = _summaries(tools, output), len(tools)
    checks: list[Check] = []
    for turn, (place, tool) in enumerate(tools):
        if checks and checks[-1].bad and _chained(commands[checks[-1].place : place]):
            if not (later := summaries[turn]) or checks[-1].kind == tool.kind or _is_fallout(checks[-1], later):
                continue  # The check before it failed, so it never ran.
            checks[-1] = checks[-1]._replace(result="unknown")
        code = exit_code_of(commands, place, exit_code, output)
        if commands[place].operator == "&&" and _ran_next(commands, tools[turn:], summaries[turn:]):
            code = 0
        summary = _verdict(tool, summaries[turn], code, output)
        if summary.result == "empty" and code is None and _is_last_of_many(summary, commands[place:], output):
            summary = RunnerSummary("passed", summary.line)
        elif summary.result == "unknown":
            stopped = status == "timeout" or exit_code in _KILLED
            summary = _unspoken(tool, commands[place:], output, exit_code is not None, stopped and turn == turns - 1)
        checks.append(Check(tool, "unknown", commands[place].text, place, log=_log(commands[place:])).shown_by(summary))
    return tuple(checks)


def _summaries(tools: Sequence[tuple[int, Tool]], output: str) -> list[RunnerSummary | None]:
    kinds = [tool.kind for _, tool in tools]
    names = [tool.name if len({other.name for _, other in tools}) > 1 else "" for _, tool in tools]
    return [
        summary_of(output, kind, (kinds[:at].count(kind), kinds.count(kind)), names[at])
        for at, kind in enumerate(kinds)
    ]


def _ran_next(
    commands: Sequence[Command], tools: Sequence[tuple[int, Tool]], summaries: Sequence[RunnerSummary | None]
) -> bool:
    """Whether a check of another kind, chained behind the first with `&&`, shows that it ran."""
    (place, tool), later = tools[0], zip(tools[1:4], summaries[1:4], strict=True)
    if tool.kind == "tests" and summaries[0] and summaries[0].result in ("failed", "errored"):
        return False
    return any(
        summary and summary != summaries[0] and other.kind != tool.kind and _chained(commands[place:at])
        for (at, other), summary in later
    )


def _is_fallout(failed: Check, later: RunnerSummary) -> bool:
    """Whether what reads as a later check's failure may be the failed tests' own output, such as a compiler's error."""
    return failed.kind == "tests" and later.result != "passed"


def _chained(commands: Sequence[Command]) -> bool:
    return all(one.operator == "&&" for one in commands)


def _verdict(tool: Tool, summary: RunnerSummary | None, code: int | None, output: str) -> RunnerSummary:
    if summary and code == 0 and summary.result in ("failed", "errored") and not summary.failed:
        # Its own exit code outranks a stray line, such as one that a test logged. A runner's count does not.
        return summary if tool.script else summary._replace(result="passed", line="")
    if summary and summary.result == "failed" and not summary.failed and (broke := _never_started(summary, output)):
        return broke
    if summary and summary.result == "passed" and code:
        return summary._replace(result="failed", line=f"exit code {code}, after: {summary.line}")
    if summary:
        return summary
    if not code:
        return RunnerSummary("unknown" if code is None else "passed")
    if code in _KILLED:
        return RunnerSummary("errored", "it was stopped before it finished")
    last = output[-2000:].strip().rpartition("\n")[2][:200]
    broke = breakdown_of(output)
    if broke and tool.script and broke.line.startswith("AssertionError"):
        return broke._replace(result="failed")
    return broke or RunnerSummary("errored" if code in _NOT_RUNNABLE else "failed", last or f"exit code {code}")


def _is_last_of_many(empty: RunnerSummary, commands: Sequence[Command], output: str) -> bool:
    """Whether `tail` left only a last package without tests. Cargo and Go would have ended on a failure."""
    from eidos.evidence.runners.marks import is_cut_short

    no_tests = empty.line.endswith("[no test files]") or empty.line.startswith("test result: ok")
    filtered = "filtered out" in empty.line and " 0 filtered out" not in empty.line
    tails = [one for one in filters_of(commands) if one.program == "tail"]
    return no_tests and not filtered and any(is_cut_short(tail, output) for tail in tails)


def _never_started(summary: RunnerSummary, output: str) -> RunnerSummary | None:
    """The sign that a task failed only because its program is missing."""
    return breakdown_of(output) if summary.line.endswith(" 127") else None


def _unspoken(tool: Tool, commands: Sequence[Command], output: str, ended: bool, stopped: bool) -> RunnerSummary:
    """The result of a check that has no summary and no exit code of its own."""
    if commands[0].operator == "&":
        return RunnerSummary("unknown")
    if stopped:
        return RunnerSummary("errored", "it was stopped before it finished")
    from eidos.evidence.runners.silence import passed_in_silence

    filters = filters_of(commands)
    if ended and passed_in_silence(tool, commands[0], filters, output):
        return RunnerSummary("passed")
    if broke := breakdown_of(output):
        return broke
    from eidos.evidence.runners.marks import marked_result

    alone = len(commands) == len(filters) + 1 and not tool.script  # Or the last lines are another command's.
    return (marked_result(output, filters) if alone and ended else None) or RunnerSummary("unknown")


def _log(commands: Sequence[Command]) -> str:
    if commands[0].operator == "|" and commands[1:] and commands[1].program == "tee":
        return commands[1].argv[-1]
    outputs = (target for operator, target in commands[0].redirects if operator in (">", ">>", "&>", "1>"))
    return next((target for target in outputs if target != "/dev/null"), "")
