import importlib.util
import os

import click

from eidos.cli.state import open_store
from eidos.config.home import find_home
from eidos.core.errors import MissingExtra
from eidos.harnesses.install.plugins import has_installed_server
from eidos.harnesses.registry import harness_named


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

    # A plugin's server offers nothing beside one that `eidos install` registered, or each tool would be there twice.
    if (plugin := os.environ.get("EIDOS_PLUGIN")) and has_installed_server(harness_named(plugin), os.getcwd()):
        from mcp.server import MCPServer

        MCPServer("eidos", log_level="WARNING").run()
    else:
        build_server(Caller(open_store(), find_home(), os.getcwd(), agent)).run()
