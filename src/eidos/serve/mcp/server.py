"""Joining the tools and the resources to the SDK's server."""

import inspect
import json
from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ResourceError, ToolError
from mcp.types import ToolAnnotations

from eidos.core.errors import EidosError
from eidos.core.text import redact
from eidos.serve.mcp.caller import Caller
from eidos.serve.mcp.resources import Resources
from eidos.serve.mcp.tools import Tools

_INSTRUCTIONS = (
    "Eidos keeps your track record. Recall before unfamiliar work, remember what will matter later, and judge your "
    "answer before you say that work is done."
)
_ONLY_ADDS = ToolAnnotations(destructive_hint=False, open_world_hint=False)


def build_server(caller: Caller) -> MCPServer:
    server = MCPServer("eidos", instructions=_INSTRUCTIONS, version=version("eidos-loop"), log_level="WARNING")
    tools, resources = Tools(caller), Resources(caller)
    for tool in (tools.predict, tools.observe, tools.judge, tools.remember, tools.recall, tools.feedback):
        server.add_tool(_explained(tool, ToolError), description=inspect.getdoc(tool), annotations=_ONLY_ADDS)
    readers: dict[str, Callable[..., list[Any]]] = {
        "accuracy": resources.accuracy,
        "accuracy/{source}": resources.source_accuracy,
        "lessons": resources.lessons,
        "calibration": resources.calibration,
        "weights": resources.weights,
    }
    for path, read in readers.items():
        server.resource(f"eidos://{path}", mime_type="application/json")(_explained(read, ResourceError, json.dumps))
    return server


def _explained(
    function: Callable[..., Any], failure: type[Exception], encode: Callable[[Any], Any] = lambda result: result
) -> Callable[..., Any]:
    """The SDK withholds the message of any error but its own, and the agent needs ours to correct its call."""

    @wraps(function)
    def call(**arguments: Any) -> Any:
        try:
            return encode(function(**arguments))
        except EidosError as error:
            raise failure(redact(f"{error}\n{error.hint}".rstrip())) from error

    return call
