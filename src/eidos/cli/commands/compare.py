import click

from eidos.cli.output import json_option, print_json, print_table, say
from eidos.cli.state import open_store
from eidos.core.text import counted
from eidos.store.lessons.catalog import project_named
from eidos.views.compare import (
    CAVEAT,
    GROUPINGS,
    MEASURES,
    Card,
    findings,
    first_day,
    report_cards,
    seeming_differences,
)


@click.command("compare")
@click.option("--by", type=click.Choice(GROUPINGS, case_sensitive=False), default="model", show_default=True)
@click.option("--project", help="Only this project: its folder or its name.")
@json_option
def command(by: str, project: str | None, as_json: bool) -> None:
    """Compare models, harnesses or weeks on your own sessions.

    Each gets its serious false claims, instructions followed, repeated failures and the tokens that those cost.

    \b
    Examples:
      eidos compare
      eidos compare --by week --project .
    """
    store = open_store()
    with store.reading():
        project = project and project_named(store, project)
    cards = report_cards(store, by, project or None)
    if as_json:
        print_json([{by: card.name, **card.describe()} for card in cards])
    elif not cards:
        say("No sessions yet. Start with: eidos replay")
    else:
        say("\n".join((*findings(cards, by), *seeming_differences(cards), *[CAVEAT] * (len(cards) > 1), "")))
        print_table((by, *(f"={one.title}" for one in MEASURES.values())), (_row(one, by) for one in cards))
        say("\nIn brackets is the 95% interval. For plots and the sessions behind them: eidos serve")


def _row(card: Card, by: str) -> tuple[str, ...]:
    title = f"{card.name} {first_day(card.name, by)}".strip()
    return f"{title}\n  {counted(card.sessions, 'session')}", *(_cell(card, name) for name in MEASURES)


def _cell(card: Card, name: str) -> str:
    measure, rate = MEASURES[name], card.figures[name]
    if rate.value is None:
        return "no data"
    bounds = measure.range(rate)
    return f"{measure.text(rate.value)}{bounds and f' ({bounds})'}\n  {measure.basis(rate)}"
