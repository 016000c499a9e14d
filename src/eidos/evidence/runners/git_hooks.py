"""The checks that a git hook ran inside a commit or a push, as far as the output shows them."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.evidence.runners.summaries import RunnerSummary, summary_of
from eidos.evidence.runners.tasks import CheckKind, kind_of_task
from eidos.evidence.runners.tools import Tool, tool_of

# A command as npm, bun, make -x or mise echoes it; a line of pre-commit; a job of lefthook or lint-staged.
_ECHOED = r"(?m)^(?:\[[\w:-]{1,40}\] )?[$>+] ([\w./][^\n]{1,200})$"
_LISTED = r"(?m)^(\w[^\n.]{1,70})\.{3,}(Passed|Failed)$"
_TICKED = r"(?m)^ *(✔️?|✓|\[(?:COMPLETED|SUCCESS)\]|🥊|✖|\[FAILED\]) +([a-z][^\n]{1,80})$"
_GRADLE_TASK = r"(?m)^> Task \S*:(test|check|lint|detekt|ktlintCheck|compile\w+)(?! NO-SOURCE| SKIPPED)\b"
_FAILED = ("Failed", "🥊", "✖", "[FAILED]")
_HOOK_RUNNERS = ("lefthook", "lint-staged", "for staged files")
_MOST_LINES = 40
_LEAST_OUTPUT = 30


def hook_results(output: str, went_through: bool | None) -> list[tuple[Tool, RunnerSummary]]:
    """Each check that a commit's or a push's output shows, with its result.

    A check that is only named passed if git went on, since a hook that fails stops it.

    >>> [(tool.kind, said.result) for tool, said in hook_results("$ tsc --noEmit\\n[main 4be19c2] Round it", True)]
    [('types', 'passed')]
    """
    if len(output) < _LEAST_OUTPUT:
        return []
    named = dict(_named(output))
    tests = None if _has(named, "tests") else summary_of(output, "tests")
    if tests and (tests.passed or tests.failed or tests.line.startswith(("ok", "--- FAIL"))):
        named[Tool("git hook", "tests")] = None
    if not _has(named, "lint") and (lint := summary_of(output, "lint")) and lint.result == "passed":
        named[Tool("git hook", "lint")] = None
    last = list(named)[-1:]
    return [(tool, said or _result(tool, output, went_through, tool in last)) for tool, said in named.items()]


def _has(named: dict[Tool, RunnerSummary | None], kind: CheckKind) -> bool:
    return any(tool.kind == kind for tool in named)


def _named(output: str) -> Iterator[tuple[Tool, RunnerSummary | None]]:
    if "$ " in output or "\n> " in output or output.startswith("> ") or "\n+ " in output:
        for line in compiled(_ECHOED).findall(output)[:_MOST_LINES]:
            for part in line.split(" && "):
                if (tool := tool_of(part.split())) and not tool.script:
                    yield tool, None
    for task in compiled(_GRADLE_TASK).findall(output)[:_MOST_LINES] if "> Task " in output else ():
        if tool := tool_of(("gradle", task)):
            yield tool, None
    listed = compiled(_LISTED).findall(output) if "..." in output else []
    if any(map(output.__contains__, _HOOK_RUNNERS)):
        listed += [(name, mark) for mark, name in compiled(_TICKED).findall(output)]
    for name, mark in listed[:_MOST_LINES]:
        if tool := _job(name.lower().split()):
            yield tool, RunnerSummary("failed" if mark in _FAILED else "passed", f"{name}: {mark}")


def _job(words: list[str]) -> Tool | None:
    """The check that a hook's job is, going by its name. "check yaml" and its like are none."""
    if tool := tool_of(words):
        return tool._replace(targets=())
    found = kind_of_task(words[0]) if len(words) < 3 and not words[0].startswith("check") else None
    return Tool(words[0], found[0]) if found else None


def _result(tool: Tool, output: str, went_through: bool | None, last: bool) -> RunnerSummary:
    said = summary_of(output, tool.kind, shared_as=tool.name)
    if said and (said.result == "passed" or said.failed or not went_through):
        return said
    return RunnerSummary("passed" if went_through or not last else "unknown")
