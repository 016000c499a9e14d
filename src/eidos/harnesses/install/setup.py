"""Planning an installation or its removal, as the settings files that would change. Nothing here writes."""

import os
import shutil
from collections.abc import Sequence

from eidos.core.errors import PATIENCE
from eidos.harnesses.harness import Harness
from eidos.harnesses.install import entries
from eidos.harnesses.install.commands import HookCommand
from eidos.harnesses.install.documents import Document
from eidos.harnesses.install.script import PluginScript
from eidos.harnesses.registry import every_harness

_TIMEOUT = 2 * PATIENCE
_TIMEOUT_AT_THE_END = 3  # A harness that is closing waits no longer.


def detected() -> list[str]:
    """The harnesses that are on PATH, or have a folder of the user's."""
    return [one.name for one in every_harness() if shutil.which(one.name) or os.path.isdir(one.path("{folder}"))]


def hooks_document(harness: Harness, project: str | None) -> Document:
    """The file that holds the user's hooks, or the project's."""
    path = harness.path(harness.hooks_file, project)
    return PluginScript(path, harness) if harness.layout == "script" else Document(path, harness.comments)


def installed_hooks(harness: Harness, document: Document) -> dict[str, HookCommand]:
    """Our command for each event that has one."""
    if isinstance(document, PluginScript):
        return dict.fromkeys(harness.events, command) if (command := document.command()) else {}
    return entries.find_hooks(document)


def plan_install(harness: Harness, project: str | None, command: HookCommand, mcp: bool) -> list[Document]:
    """A server that was registered before is kept up to date, whether or not `mcp` asks for it.

    Where Eidos has moved and no option is given, the hooks keep those that they had.
    """
    hooks = hooks_document(harness, project)
    earlier = next(iter(installed_hooks(harness, hooks).values()), command)
    if not command.options and list(earlier.program) != list(command.program):
        command = command._replace(options=earlier.options)
    matchers = {**harness.matchers, **(harness.guard_matchers if "--guard" in command.options else {})}
    if isinstance(hooks, PluginScript):
        hooks.install(command, matchers, _TIMEOUT, mcp)
        return _changed([hooks])
    entries.add_hooks(hooks, harness, hook_entries(harness, command.fields(harness)), matchers)
    mcp = mcp and bool(harness.mcp_path(project))
    servers = _servers(harness, project, hooks, mcp)
    if mcp or entries.has_server(servers, harness):
        entries.add_server(servers, harness, command.program)
    return _changed([hooks, servers])


def plan_uninstall(harness: Harness, project: str | None) -> list[Document]:
    hooks = hooks_document(harness, project)
    if isinstance(hooks, PluginScript):
        hooks.data.clear()
        return _changed([hooks])
    entries.remove_hooks(hooks, harness)
    servers = _servers(harness, project, hooks, False)
    entries.remove_server(servers, harness)
    return _changed([hooks, servers])


def hook_entries(harness: Harness, command: dict[str, str]) -> dict[str, dict[str, object]]:
    """The hook for each event, around the fields that name its command."""
    seconds = {event: _TIMEOUT_AT_THE_END if moment == "end" else _TIMEOUT for event, moment in harness.events.items()}
    return {
        event: {"type": "command", **command, harness.timeout_field: limit * harness.timeout_unit}
        for event, limit in seconds.items()
    }


def _servers(harness: Harness, project: str | None, hooks: Document, needed: bool) -> Document:
    """The file of MCP servers. One that is not `needed` and never names us is left unparsed, and `hooks` stands in."""
    path = harness.mcp_path(project)
    return Document(path, harness.comments) if path != hooks.path and (needed or _mentions_us(path)) else hooks


def _mentions_us(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return any(entries.SERVER.encode() in line for line in file)
    except OSError:
        return False


def _changed(documents: Sequence[Document]) -> list[Document]:
    return [document for document in dict.fromkeys(documents) if document.changed]
