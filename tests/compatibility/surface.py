"""The public surface as lines, each a fact that a user's program may rest on."""

import ast
import asyncio
import inspect
import typing
from pathlib import Path

import click

import eidos
from eidos.config.home import find_home
from eidos.integrations.conversations import AdapterOptions
from eidos.serve.mcp.caller import Caller
from eidos.serve.mcp.server import build_server
from scripts.cli_reference import contexts

# Under these, names are data: of harnesses, or of a matcher's own details.
OPAQUE = (".details", ".evidence", ".data", ".text", ".fired")
_POSITIONAL = inspect.Parameter.POSITIONAL_OR_KEYWORD


def python_lines():
    waiting, seen = [getattr(eidos, name) for name in eidos.__all__], set()
    yield from (f"python eidos.{name}" for name in eidos.__all__)
    while waiting:
        if (kind := waiting.pop()) in seen:
            continue
        seen.add(kind)
        for place, field in enumerate(getattr(kind, "_fields", ())):
            yield f"python {kind.__name__}[{place}] is {field}"
        waiting += _ours(typing.get_type_hints(kind).values())
        for name, member in vars(kind).items():
            if name.startswith("_") or name in getattr(kind, "_fields", ()):
                continue
            yield f"python {kind.__name__}.{name}"
            if inspect.isfunction(member):
                yield from _parameters(f"{kind.__name__}.{name}", member)
                waiting += _ours([typing.get_type_hints(member).get("return")])
    yield from _parameters("Eidos", eidos.Eidos.__init__)
    yield from adapter_lines()


def adapter_lines():
    """Read from the source, since the frameworks need not be installed."""
    for file in sorted(Path(eidos.__file__).with_name("integrations").glob("*.py")):
        body = ast.parse(file.read_text("utf-8")).body
        public = [name for node in body if "__all__" in ast.unparse(node)[:8] for name in ast.literal_eval(node.value)]
        yield from (f"python eidos.integrations.{file.stem}.{name}" for name in public)
    yield from (f"python adapters take {name}" for name in AdapterOptions.__annotations__)


def _ours(hints):
    """The classes of ours that a result can hold."""
    found = []
    for hint in hints:
        found += [hint] * (inspect.isclass(hint) and hint.__module__.startswith("eidos")) + _ours(typing.get_args(hint))
    return found


def _parameters(name, function):
    parameters = list(inspect.signature(function).parameters.values())[1:]
    yield f"python {name} needs ({', '.join(one.name for one in parameters if one.default is one.empty)})"
    for place, one in enumerate(parameters):
        default = "" if one.default is one.empty else f"={one.default!r}"
        yield f"python {name} takes {one.name}{default}" + f" at {place}" * (one.kind is _POSITIONAL)


def flag_lines():
    for context in contexts():
        path, parameters = context.command_path, context.command.params
        yield f"cli {path} needs {sum(one.required for one in parameters)}"
        for place, one in enumerate(one for one in parameters if isinstance(one, click.Argument)):
            yield f"cli {path} takes argument {place}" + "..." * (one.nargs == -1)
        for one in (one for one in parameters if isinstance(one, click.Option)):
            values = [""] if one.is_flag else getattr(one.type, "choices", ["VALUE"])
            yield from (f"cli {path} {flag} {value}".rstrip() for flag in one.opts for value in values)


def json_lines(place, value):
    if isinstance(value, dict) and not place.endswith(OPAQUE):
        for name, part in value.items():
            yield from json_lines(f"{place}.{name}", part)
    elif isinstance(value, list) and value:
        for part in value:
            yield from json_lines(f"{place}[]", part)
    elif value in (None, []):
        yield f"json {place}"
    else:
        yield f"json {place} is {'number' if type(value) in (int, float) else type(value).__name__}"


def mcp_lines(store):
    server = build_server(Caller(store, find_home(), ".", "default"))
    for tool in asyncio.run(server.list_tools()):
        yield f"mcp {tool.name} needs ({', '.join(tool.input_schema.get('required', ()))})"
        yield from (f"mcp {tool.name} takes {name}" for name in tool.input_schema["properties"])
        yield from (f"mcp {tool.name} gives {name}" for name in tool.output_schema["properties"])
    yield from (f"mcp {resource.uri}" for resource in asyncio.run(server.list_resources()))
    yield from (f"mcp {one.uri_template}" for one in asyncio.run(server.list_resource_templates()))
