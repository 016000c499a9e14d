"""The report's section on how well Eidos predicted."""

from collections.abc import Iterator

from rich.text import Text

from eidos.core.text import counted
from eidos.views.replay import Report


def section(report: Report) -> Iterator[Text]:
    called, repeats, false_alarms = report.scoreboard
    if repeats:
        score = f" {called:,} of {counted(repeats, 'repeat')}, with {counted(false_alarms, 'false alarm')}."
        yield Text.assemble(("Called in advance:", "bold"), score)
    runs, right, succeeded = report.forecasts
    if report.forecasts.is_telling:
        most, usual = max((succeeded, "success"), (runs - succeeded, "failure"))
        plain = f'always saying "{usual}" gets {most:,}'
        yield Text.assemble(("Outcome forecast:", "bold"), f" right for {right:,} of {counted(runs, 'run')}; {plain}.")
