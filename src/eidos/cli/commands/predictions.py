import click

from eidos.cli.output import json_option, print_json, print_table, say, time_text
from eidos.cli.state import open_store
from eidos.core.text import excerpt
from eidos.loop import track
from eidos.store.records import find_predictions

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
    with open_store().reading() as store:
        now = store.clock()
        tests = {"source = ?": source, "name = ?": name, "session = ?": session}
        given: dict[str, object] = {test: value for test, value in tests.items() if value is not None}
        if only_open:
            given["observer IS NULL AND expires_at > ?"] = now
        most = limit or (-1 if as_json else _SHOWN)
        found = find_predictions(store, " AND ".join(given) or "1", *given.values(), order="id DESC", limit=most)
    found.sort(key=lambda prediction: prediction.created_at)
    if as_json:
        print_json([track.describe(prediction, now) for prediction in found])
    elif not found:
        say("No predictions match." if given else "No predictions yet. Start with: eidos replay")
    else:
        print_table(
            ("=id", "when", "subject", "prediction", ">stated", "=outcome"),
            [
                (
                    *(
                        one.id,
                        time_text(one.created_at),
                        f"{one.source}/{one.name}",
                        excerpt(one.predicted_outcome, 90),
                    ),
                    *(
                        f"{one.confidence:.0%}",
                        one.status(now) if one.accuracy is None else f"{one.accuracy:.0%} right",
                    ),
                )
                for one in found
            ],
        )
