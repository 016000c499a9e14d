import importlib.util
import os

import click

from eidos.cli.state import open_store
from eidos.config.home import find_home
from eidos.core.errors import MissingExtra


@click.command("mcp")
@click.option("--agent", default="default", show_default=True, envvar="EIDOS_AGENT", help="Whose memory and record.")
def command(agent: str) -> None:
    """Serve the track record to an agent, as MCP over stdio.

    The agent starts this itself, once it is registered.

    \b
    Example:
      eidos install --mcp
    """
    if importlib.util.find_spec("mcp") is None:
        raise MissingExtra("eidos mcp", "mcp")
    from eidos.serve.mcp.caller import Caller
    from eidos.serve.mcp.server import build_server

    build_server(Caller(open_store(), find_home(), os.getcwd(), agent)).run()
