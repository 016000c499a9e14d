import click

from eidos import track
from eidos.cli.output import json_option, print_json, say
from eidos.cli.state import open_store
from eidos.core.errors import BadInput


@click.command("observe")
@click.argument("id")
@click.option("--happened", is_flag=True, help="It came true.")
@click.option("--not-happened", is_flag=True, help="It did not.")
@click.option("--partly", type=float, metavar="0..1", help="How far it came true.")
@click.option("--note", default="", help="What you saw.")
@json_option
def command(id: str, happened: bool, not_happened: bool, partly: float | None, note: str, as_json: bool) -> None:
    """Say what really happened.

    ID is a prediction's id, or a correlation id for all its open predictions. Observing a prediction's id again
    corrects its outcome.

    \b
    Example:
      eidos observe deploy-42 --happened
    """
    if happened + not_happened + (partly is not None) != 1:
        raise BadInput("give exactly one of --happened, --not-happened and --partly")
    store = open_store()
    settled = track.observe(store, id, float(happened) if partly is None else partly, note)
    if as_json:
        print_json([track.describe(prediction, store.clock()) for prediction in settled])
        return
    for prediction in settled:
        say(f"{prediction.id}  {prediction.name}: {prediction.observed_outcome}")
    if not settled:
        say(f"Nothing is open under {id}. To correct an outcome, observe its prediction's id: eidos why {id}")
