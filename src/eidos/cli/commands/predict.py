import click

from eidos.cli.output import json_option, print_json, say
from eidos.cli.state import open_store
from eidos.core.predictions import Subject
from eidos.loop import track


@click.command("predict")
@click.argument("text")
@click.option("--name", required=True, help="The kind of prediction. Those of one name share a track record.")
@click.option("--source", default="agent", show_default=True, help="Who predicts.")
@click.option("--confidence", type=float, help="The probability that it happens. Default: this name's record.")
@click.option("--correlation-id", help="Your own id, by which to observe the outcome.")
@click.option("--expires-in-days", type=float, help="When it expires unscored. Default: 30.")
@json_option
def command(
    text: str,
    name: str,
    source: str,
    confidence: float | None,
    correlation_id: str | None,
    expires_in_days: float | None,
    as_json: bool,
) -> None:
    """Record a prediction, and print its id.

    \b
    Example:
      eidos predict "the migration ends within a minute" --name eta --confidence 0.8
    """
    store = open_store()
    prediction = track.predict(store, text, Subject(source, name), confidence, correlation_id, expires_in_days)
    if as_json:
        print_json(track.describe(prediction, store.clock()))
    else:
        say(prediction.id)
