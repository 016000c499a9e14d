"""The script that a harness without command hooks loads. Its first lines hold its settings, as JSON."""

import json
from collections.abc import Mapping, MutableMapping
from importlib.resources import files
from typing import Any

from eidos.harnesses.harness import Harness
from eidos.harnesses.install.commands import HookCommand, hook_command_in
from eidos.harnesses.install.documents import Document

_OPENING = "// Written by `eidos install`, which replaces this file. `eidos uninstall` removes it.\nconst EIDOS = "


class PluginScript(Document):
    """A harness's plugin script, edited like a settings file.

    `data` is the script's settings. It is empty where there is no file, or where the file is somebody else's.
    """

    def __init__(self, path: str, harness: Harness) -> None:
        self._harness = harness
        super().__init__(path)

    @property
    def changed(self) -> bool:
        """Whether the file needs writing, as it also does if another release wrote it."""
        return self._render() != self._text if self.data else super().changed

    def command(self) -> HookCommand | None:
        words = self.data.get("hook")
        return hook_command_in([str(word) for word in words]) if isinstance(words, list) else None

    def install(self, command: HookCommand, matchers: Mapping[str, str], timeout: int, mcp: bool) -> None:
        if self._text.strip() and not self.data:
            raise self.error("Eidos did not write it")
        served = (mcp or self.data.get("mcp")) and self._harness.mcp_file
        self.data = {"hook": command.words(self._harness.name), "matchers": dict(matchers), "timeout": timeout}
        if served:
            self.data["mcp"] = [*command.program, "mcp"]

    def _parse(self) -> MutableMapping[str, Any]:
        text = self._text.replace("\r\n", "\n")
        settings = json.JSONDecoder().raw_decode(text, len(_OPENING))[0] if text.startswith(_OPENING) else {}
        return settings if isinstance(settings, dict) else {}

    def _render(self) -> str:
        if not self.data:
            return ""
        folder = files(__package__) / "scripts"
        parts = ((folder / f"{name}.js").read_text("utf-8") for name in ("bridge", self._harness.name))
        return "\n".join([f"{_OPENING}{json.dumps(self.data)};\n", *parts])
