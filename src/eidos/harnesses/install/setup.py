"""Planning an installation or its removal, as the settings files that would change. Nothing here writes."""

import os
import shutil
from collections.abc import Sequence

from eidos.core.limits import PATIENCE
from eidos.harnesses.harness import Harness
from eidos.harnesses.install import entries
from eidos.harnesses.install.commands import HookCommand
from eidos.harnesses.install.documents import Document
from eidos.harnesses.registry import HARNESSES, harness_named

_TIMEOUT = 2 * PATIENCE
_TIMEOUT_AT_THE_END = 3  # A harness that is closing waits no longer.


def detected() -> list[str]:
    """The harnesses that are on PATH, or have a folder of the user's."""
    return [name for name in HARNESSES if shutil.which(name) or os.path.isdir(harness_named(name).path("{folder}"))]


def plan_install(harness: Harness, project: str | None, command: HookCommand, mcp: bool) -> list[Document]:
    """A server that was registered before is kept up to date, whether or not `mcp` asks for it."""
    hooks = Document(harness.path(harness.hooks_file, project))
    timeouts = {
        event: (_TIMEOUT_AT_THE_END if moment == "end" else _TIMEOUT) * harness.timeout_unit
        for event, moment in harness.events.items()
    }
    matchers = {**harness.matchers, **(harness.guard_matchers if "--guard" in command.options else {})}
    entries.add_hooks(hooks, timeouts, matchers, command.text(harness))
    servers = _servers(harness, project, hooks, mcp)
    if mcp or entries.has_server(servers, harness):
        entries.add_server(servers, harness, command.program)
    return _changed([hooks, servers])


def plan_uninstall(harness: Harness, project: str | None) -> list[Document]:
    hooks = Document(harness.path(harness.hooks_file, project))
    entries.remove_hooks(hooks)
    servers = _servers(harness, project, hooks, False)
    entries.remove_server(servers, harness)
    return _changed([hooks, servers])


def _servers(harness: Harness, project: str | None, hooks: Document, needed: bool) -> Document:
    """The file of MCP servers. One that is not `needed` and never names us is left unparsed, and `hooks` stands in."""
    path = harness.path(harness.project_mcp_file if project else harness.mcp_file, project)
    return Document(path) if path != hooks.path and (needed or _mentions_us(path)) else hooks


def _mentions_us(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return any(entries.SERVER.encode() in line for line in file)
    except OSError:
        return False


def _changed(documents: Sequence[Document]) -> list[Document]:
    return [document for document in dict.fromkeys(documents) if document.changed]
