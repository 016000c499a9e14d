import click

from eidos.cli.output import json_option, print_json, say
from eidos.cli.state import open_store
from eidos.core.text import counted


@click.command("rebuild")
@json_option
def command(as_json: bool) -> None:
    """Recreate every derived table from the event log.

    Hooks go on working meanwhile. It ends with the daily upkeep, which compacts old history.

    \b
    Example:
      eidos rebuild
    """
    events = open_store().rebuild()
    if as_json:
        print_json({"events": events})
    else:
        say(f"Rebuilt from {counted(events, 'event')}.")
