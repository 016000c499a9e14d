import click

from eidos.cli.output import json_option, print_json, print_table, record_text, say
from eidos.cli.state import open_store
from eidos.views.calibration import Calibration, calibration


@click.command("calibration")
@click.option("--source", help="Only this source, with its bins. `agent` holds the agents' own claims.")
@json_option
def command(source: str | None, as_json: bool) -> None:
    """Set stated confidence against accuracy, per agent and model.

    The error is the mean gap between the two, over ten bins of confidence.

    \b
    Example:
      eidos calibration --source agent
    """
    rows = calibration(open_store(), source)
    if as_json:
        print_json([row.describe() for row in rows])
    elif not rows:
        say("No prediction has been scored yet. Start with: eidos replay")
    else:
        print_table(("source and agent", "=reads as", ">stated", "=accuracy", ">error"), map(_line, rows))
        if source:
            say()
            bins = rows[0].reliability.bins
            lines = [(f"{one.start:.0%} to {one.end:.0%}", f"{one.confidence:.0%}", record_text(one)) for one in bins]
            print_table(("=confidence", ">stated", "=accuracy"), lines)


def _line(row: Calibration) -> tuple[str, ...]:
    figures, who = row.reliability, ", ".join(filter(None, (row.agent, row.model)))
    stated = figures.confidence
    reading = "overconfident" if stated > figures.high else "underconfident" if stated < figures.low else "in range"
    return f"  {who}" if who else row.source, reading, f"{stated:.0%}", record_text(figures), f"{figures.error:.2f}"
