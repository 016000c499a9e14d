"""What replay skipped."""

from eidos.cli.output import warn
from eidos.core.text import counted
from eidos.sessions.replay.files import Problem

_MOST_PROBLEMS = 5


def print_problems(problems: list[Problem]) -> None:
    for problem in problems[:_MOST_PROBLEMS]:
        warn(f"Skipped {problem}")
    if more := len(problems[_MOST_PROBLEMS:]):
        warn(f"Skipped more, for {counted(more, 'other cause or file', 'other causes or files')}. --json lists all.")
