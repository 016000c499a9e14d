import contextlib
import importlib.util

import click

from eidos.cli.output import say, warn
from eidos.core.errors import MissingExtra


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65_535), help="Default: 8437, or a free one if that is taken.")
@click.option("--examples", is_flag=True, help="Show made-up sessions, and record nothing.")
def command(port: int | None, examples: bool) -> None:
    """Serve the dashboard: is this helping, and what needs you?

    It listens on this machine only. Open the address that it prints: it holds a token, without which it shows nothing.

    \b
    Examples:
      eidos serve
      eidos serve --examples
    """
    if not all(map(importlib.util.find_spec, ("starlette", "uvicorn"))):
        raise MissingExtra("eidos serve", "web")
    from eidos.cli.viewing import viewer
    from eidos.serve.dashboard.server import Dashboard

    look = viewer(examples)
    with look():  # A bad config is reported here, and not first in the browser.
        dashboard = Dashboard(look, port)
    with contextlib.suppress(KeyboardInterrupt):
        say(dashboard.address)
        warn("Open this address in a browser. Ctrl+C stops the dashboard.")
        dashboard.run()
