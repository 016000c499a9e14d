"""Where a harness keeps its settings. Each harness's `settings.py` describes its own as `SETTINGS`."""

import importlib
import os
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple


class Settings(NamedTuple):
    """Files are given as templates: `{folder}` is the harness's own folder, and `{base}` the user's or the project's.

    moved_by        The environment variable that moves the user's files, to `moved_to` inside the folder it names.
    timeout_unit    How many of the harness's units of time make a second.
    windows_shell   What runs a hook's command on Windows.
    switches_off    The settings that turn all hooks off, as paths into the hooks file with the value that does so.
    approval        What the user must do before the harness runs a new hook.
    """

    name: str
    title: str
    moved_by: str
    hooks_file: str
    mcp_file: str
    project_mcp_file: str
    moved_to: str = ""
    mcp_table: str = "mcpServers"
    mcp_options: Mapping[str, Any] = {}
    timeout_unit: int = 1
    windows_shell: Literal["sh", "powershell"] = "powershell"
    switches_off: Mapping[tuple[str, ...], bool] = {}
    approval: str = ""

    def path(self, template: str, project: str | None = None) -> str:
        """A file of the user's, or of the project in that folder."""
        moved = None if project else os.environ.get(self.moved_by)
        base = project or os.path.abspath(os.path.expanduser(moved or "~"))
        folder = os.path.join(base, self.moved_to if moved else f".{self.name}")
        return os.path.normpath(template.format(folder=folder, base=base))


def settings_of(harness: str) -> Settings:
    settings: Settings = importlib.import_module(f"eidos.harnesses.{harness}.settings").SETTINGS
    return settings
