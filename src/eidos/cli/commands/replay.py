import click

from eidos.cli.output import json_option, print_json, say
from eidos.cli.state import current_config, open_store
from eidos.core.times import seconds
from eidos.replay.finding import candidates, own_histories
from eidos.replay.intake import Selection
from eidos.replay.outcomes import read_outcomes
from eidos.replay.run import replay


@click.command("replay")
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False))
@click.option("--outcomes", metavar="CSV", help="Which runs succeeded: columns `session` and `outcome`.")
@click.option("--project", default="", metavar="P", help="Only this project: its folder, id or name.")
@click.option("--since", metavar="DATE", help="Only sessions that were active on or after this date.")
@json_option
def command(paths: tuple[str, ...], outcomes: str | None, project: str, since: str | None, as_json: bool) -> None:
    """Find the mistakes that your agent keeps repeating.

    \b
    Example:
      eidos replay runs/ --outcomes runs/outcomes.csv
    """
    selection = Selection(project, seconds(since) if since else 0.0, read_outcomes(outcomes) if outcomes else {})
    summary = replay(open_store(), current_config(), candidates(paths or own_histories()), selection)
    if as_json:
        skipped = [problem._asdict() for problem in summary.held.problems]
        print_json({**summary.total._asdict(), "new": summary.new._asdict(), "skipped": skipped})
    else:
        say(f"Eidos read {summary.total.sessions:,} sessions and {summary.total.commands:,} commands.")
