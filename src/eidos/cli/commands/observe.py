import click

from eidos.cli.change_history import branch_option, horizon_option, report_mainline, report_tests
from eidos.cli.output import json_option, print_json, say
from eidos.cli.state import open_store
from eidos.core.errors import BadInput
from eidos.loop import track


@click.command("observe")
@click.argument("id", required=False)
@click.option("--happened", is_flag=True, help="It came true.")
@click.option("--not-happened", is_flag=True, help="It did not.")
@click.option("--partly", type=float, metavar="0..1", help="How far it came true.")
@click.option("--note", default="", help="What you saw.")
@click.option("--git", is_flag=True, help="Score findings on code changes by this repository's reverts and fixes.")
@branch_option
@horizon_option
@click.option("--junit", multiple=True, metavar="FILE", help="Score findings on code changes by a test report.")
@json_option
def command(
    id: str | None,
    happened: bool,
    not_happened: bool,
    partly: float | None,
    note: str,
    git: bool,
    branch: str,
    horizon: float | None,
    junit: tuple[str, ...],
    as_json: bool,
) -> None:
    """Say what really happened.

    ID is a prediction's id, or a correlation id for all its open predictions. Observing a prediction's id again
    corrects its outcome. With --junit, ID may name the judged change that the tests ran on.

    \b
    Examples:
      eidos observe deploy-42 --happened
      eidos observe --git
      eidos observe --junit report.xml
    """
    if happened + not_happened + (partly is not None) + git + bool(junit) != 1:
        raise BadInput("give exactly one of --happened, --not-happened, --partly, --git and --junit")
    if (id is not None if git else branch or horizon is not None) or (note and (git or junit)):
        raise BadInput("--branch and --horizon go with --git, which takes no ID; --note goes with your own word")
    if git:
        report_mainline(".", branch, horizon, as_json)
    elif junit:
        report_tests(junit, id, as_json)
    elif id is None:
        raise BadInput("give the ID of what you observed", "List them with: eidos predictions")
    else:
        _observe(id, float(happened) if partly is None else partly, note, as_json)


def _observe(id: str, happened: float, note: str, as_json: bool) -> None:
    store = open_store()
    settled = track.observe(store, id, happened, note)
    if as_json:
        print_json([track.describe(prediction, store.clock()) for prediction in settled])
        return
    for prediction in settled:
        say(f"{prediction.id}  {prediction.name}: {prediction.observed_outcome}")
    if not settled:
        say(f"Nothing is open under {id}. To correct an outcome, observe its prediction's id: eidos why {id}")
