"""Finding Eidos's plugin for a harness, and keeping it idle where `eidos install` has set up the same things."""

import os
from collections.abc import Mapping

from eidos.config.project import nearest
from eidos.core.errors import EidosError
from eidos.harnesses.harness import Harness

_ID = "eidos@eidos"
# The user's file that shows a harness to have the plugin, the keys at which it does, and the command that removes it.
_INSTALLED = {
    "claude": ("{folder}/settings.json", ("enabledPlugins", _ID), f"claude plugin uninstall {_ID}"),
    "codex": ("{folder}/config.toml", ("plugins", _ID, "enabled"), f"codex plugin remove {_ID}"),
    "gemini": ("{folder}/extensions/eidos/gemini-extension.json", ("name",), "gemini extensions uninstall eidos"),
}


def plugin_removal(harness: Harness) -> str:
    """The harness's own command that removes the plugin, or "" if the user does not have it."""
    from eidos.harnesses.install.documents import Document

    if harness.name not in _INSTALLED:
        return ""
    file, keys, command = _INSTALLED[harness.name]
    try:
        value: object = Document(harness.path(file), harness.comments).data
    except EidosError:
        return ""
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return command if value else ""


def has_installed_hooks(harness: Harness, folder: str) -> bool:
    """Whether the user's or the project's settings hold hooks of an Eidos that is still there."""
    for project in _holders(harness, folder, harness.hooks_file, harness.hooks_file, f" hook {harness.name}"):
        import shutil  # Only a user who has both pays for these.

        from eidos.harnesses.install.setup import hooks_document, installed_hooks

        try:
            commands = installed_hooks(harness, hooks_document(harness, project)).values()
        except EidosError:
            continue
        if any(shutil.which(command.program[0]) for command in commands):
            return True
    return False


def has_installed_server(harness: Harness, folder: str) -> bool:
    from eidos.harnesses.install.documents import Document
    from eidos.harnesses.install.entries import SERVER, has_server

    for project in _holders(harness, folder, harness.mcp_file, harness.project_mcp_file, SERVER):
        try:
            if has_server(Document(harness.mcp_path(project), harness.comments), harness):
                return True
        except EidosError:
            continue
    return False


def _holders(harness: Harness, folder: str, users: str, projects: str, words: str) -> list[str | None]:
    """Whose file holds some words: None for the user's, and its folder for the project's."""
    project = nearest(folder, ".git") or folder
    files = {None: harness.path(users), project: harness.path(projects, project)}
    return [owner for owner, path in files.items() if words.encode() in _content(path)]


def _content(path: str) -> bytes:
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb") as file:
            return file.read().replace(b"\0", b"")  # So that UTF-16 reads alike.
    except OSError:
        return b""
