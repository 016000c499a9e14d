"""Saying what an import or a sync had to skip."""

from eidos.cli.output import warn
from eidos.core.text import redact
from eidos.serve.team.tally import IntakeTally

_MOST_SHOWN = 10


def warn_of_skipped(tally: IntakeTally, unit: str) -> None:
    """Print a warning for each cause of skipped input. `unit` names what a place is counted in."""
    problems = tally.problems()
    for problem in problems[:_MOST_SHOWN]:
        place = f", {unit} {problem['first']}" if problem["first"] else ""
        more = f" (and {problem['count'] - 1:,} more like it)" if problem["count"] > 1 else ""
        warn(redact(f"Skipped {problem['source']}{place}: {problem['cause']}{more}"))
    if len(problems) > _MOST_SHOWN:
        warn(f"And {len(problems) - _MOST_SHOWN:,} more. --json lists them all.")
