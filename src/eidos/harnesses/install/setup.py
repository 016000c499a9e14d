"""Planning an installation or its removal, as the settings files that would change. Nothing here writes."""

import os
import shutil
from collections.abc import Sequence

from eidos.core.limits import PATIENCE
from eidos.harnesses.hooks import HARNESSES, hooks_of
from eidos.harnesses.install import entries
from eidos.harnesses.install.commands import HookCommand
from eidos.harnesses.install.documents import Document
from eidos.harnesses.settings import Settings, settings_of

_TIMEOUT = 2 * PATIENCE
_TIMEOUT_AT_THE_END = 3  # A harness that is closing waits no longer.


def detected() -> list[str]:
    """The harnesses that are on PATH, or have a folder of the user's."""
    return [name for name in HARNESSES if shutil.which(name) or os.path.isdir(settings_of(name).path("{folder}"))]


def plan_install(settings: Settings, project: str | None, command: HookCommand, mcp: bool) -> list[Document]:
    """A server that was registered before is kept up to date, whether or not `mcp` asks for it."""
    hooks = Document(settings.path(settings.hooks_file, project))
    timeouts = {
        event: (_TIMEOUT_AT_THE_END if moment == "end" else _TIMEOUT) * settings.timeout_unit
        for event, moment in hooks_of(settings.name).EVENTS.items()
    }
    entries.add_hooks(hooks, timeouts, command.text(settings))
    servers = _servers(settings, project, hooks, mcp)
    if mcp or entries.has_server(servers, settings):
        entries.add_server(servers, settings, command.program)
    return _changed([hooks, servers])


def plan_uninstall(settings: Settings, project: str | None) -> list[Document]:
    hooks = Document(settings.path(settings.hooks_file, project))
    entries.remove_hooks(hooks)
    servers = _servers(settings, project, hooks, False)
    entries.remove_server(servers, settings)
    return _changed([hooks, servers])


def _servers(settings: Settings, project: str | None, hooks: Document, needed: bool) -> Document:
    """The file of MCP servers. One that is not `needed` and never names us is left unparsed, and `hooks` stands in."""
    path = settings.path(settings.project_mcp_file if project else settings.mcp_file, project)
    return Document(path) if path != hooks.path and (needed or _mentions_us(path)) else hooks


def _mentions_us(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return any(entries.SERVER.encode() in line for line in file)
    except OSError:
        return False


def _changed(documents: Sequence[Document]) -> list[Document]:
    return [document for document in dict.fromkeys(documents) if document.changed]
