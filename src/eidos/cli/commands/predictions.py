from typing import Any

import click

from eidos.cli.output import json_option, print_json_array, print_table, say, time_text
from eidos.cli.state import open_store
from eidos.core.predictions import Prediction
from eidos.core.text import excerpt
from eidos.loop import track
from eidos.store.queries.predictions import list_predictions

_SHOWN = 30


@click.command("predictions")
@click.option("--source", help="Only this source's.")
@click.option("--name", help="Only this subject's.")
@click.option("--session", help="Only this session's.")
@click.option("--open", "only_open", is_flag=True, help="Only those that wait for an outcome.")
@click.option("--limit", type=click.IntRange(1, 10**9), help=f"Only the latest. Default: {_SHOWN}, and all in JSON.")
@json_option
def command(
    source: str | None, name: str | None, session: str | None, only_open: bool, limit: int | None, as_json: bool
) -> None:
    """List predictions and what became of them.

    \b
    Example:
      eidos predictions --source learning --open
    """
    with open_store().reading(whole=not only_open) as store:
        now = store.clock()
        filters: dict[str, Any] = {"source": source, "name": name, "session": session}
        filters["open_at"] = now if only_open else None
        found = list_predictions(store, **filters, latest=limit or (None if as_json else _SHOWN))
        if as_json:
            print_json_array(track.describe(prediction, now) for prediction in found)
            return
        rows = [_row(prediction, now) for prediction in found]
    if rows:
        print_table(("=id", "when", "subject", "prediction", ">stated", "=outcome"), rows)
    else:
        say("No predictions match." if any(filters.values()) else "No predictions yet. Start with: eidos replay")


def _row(one: Prediction, now: float) -> tuple[str, ...]:
    outcome = one.status(now) if one.accuracy is None else f"{one.accuracy:.0%} right"
    subject, predicted = f"{one.source}/{one.name}", excerpt(one.predicted_outcome, 90)
    return one.id, time_text(one.created_at), subject, predicted, f"{one.confidence:.0%}", outcome
