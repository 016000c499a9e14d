"""Another program's settings file: read strictly, and written back in the style that it had."""

import codecs
import contextlib
import difflib
import json
import os
import re
from collections.abc import MutableMapping
from typing import Any

from eidos.config.files import MEGABYTE, encoding_of, read_bytes
from eidos.config.home import replace_file
from eidos.core.errors import BadInput
from eidos.harnesses.install.comments import with_values, without_comments

LARGEST = 64 * MEGABYTE  # Claude Code keeps its history beside its MCP servers.
_UNTOUCHED = "It was left as it is. Put it right, then run this again."
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


class Document:
    """A JSON or TOML file, which need not exist. Change `data`, then `save`."""

    def __init__(self, path: str, comments: bool = False) -> None:
        """`comments` says that the JSON may hold some, which are then kept."""
        self.path, self._comments = path, comments
        self._original = self._read()
        self._mark = next((mark for mark in _MARKS if self._original.startswith(mark)), b"")
        self._encoding = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(
            self._mark, encoding_of(self._original).removesuffix("-sig")
        )
        try:
            self._text = self._original.removeprefix(self._mark).decode(self._encoding)
            self.data = self._parse()
        except (ValueError, RecursionError) as error:
            raise BadInput(f"cannot parse {path}: {error}", _UNTOUCHED) from error

    @property
    def changed(self) -> bool:
        return self.data != self._parse()

    def table(self, name: str) -> MutableMapping[str, Any]:
        """A mapping at the top level, which is added if it is missing."""
        if self.data.get(name) is None:
            self.data[name] = {}
        table = self.data[name]
        if not isinstance(table, MutableMapping):
            raise self.error(f'"{name}" is not a mapping')
        return table

    def error(self, problem: str) -> BadInput:
        return BadInput(f"cannot use {self.path}: {problem}", _UNTOUCHED)

    def diff(self) -> str:
        before, after = self._text.splitlines(), self._render().splitlines()
        return "\n".join(difflib.unified_diff(before, after, self.path, self.path, n=2, lineterm=""))

    def save(self) -> None:
        """Replace the file all at once. One that now holds nothing is removed, unless it is a link."""
        if self._read() != self._original:
            raise BadInput(f"{self.path} was changed by another program just now", "Run this again.")
        if os.path.exists(self.path) and not os.access(self.path, os.W_OK):
            raise BadInput(f"cannot write {self.path}: it is read-only", _UNTOUCHED)
        text = self._render()
        try:
            if text.strip() in ("", "{}") and not os.path.islink(self.path):
                os.unlink(self.path)
            else:
                os.makedirs(os.path.dirname(self.path), exist_ok=True)
                replace_file(self.path, self._mark + text.encode(self._encoding, "backslashreplace"))
        except OSError as error:
            raise BadInput(f"cannot write {self.path}: {error.strerror}", _UNTOUCHED) from error

    def _read(self) -> bytes:
        return read_bytes(self.path, LARGEST) if os.path.exists(self.path) else b""

    def _parse(self) -> MutableMapping[str, Any]:
        if self.path.endswith(".toml"):
            import tomlkit
            from tomlkit.exceptions import TOMLKitError

            try:
                return tomlkit.parse(self._text.replace("\r\n", "\n"))
            except TOMLKitError as error:
                raise ValueError(error) from error
        text = without_comments(self._text) if self._comments else self._text
        data = json.loads(text if text.strip() else "{}", object_pairs_hook=_without_twins)
        if not isinstance(data, dict):
            raise ValueError("it does not hold a JSON object")
        return data

    def _render(self) -> str:
        if self.path.endswith(".toml"):
            import tomlkit

            text = tomlkit.dumps(self.data)
        else:
            text = self._json()
        ending = self._text[len(self._text.rstrip()) :] if self._text.strip() else "\n"
        return text.rstrip().replace("\n", "\r\n" if "\r\n" in self._text else "\n") + ending

    def _json(self) -> str:
        indent = re.search(r'\n([ \t]+)"', self._text)
        unit, original = indent[1] if indent else "  ", self._text.replace("\r\n", "\n")
        if not self._comments or (plain := without_comments(original)) == original:
            return json.dumps(self.data, indent=unit, ensure_ascii=False)
        text = with_values(original if plain.strip() else f"{original}\n{{}}", self.data, unit)
        with contextlib.suppress(ValueError):
            if json.loads(without_comments(text)) == self.data:
                return text
        raise self.error("its comments are in the way")


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Make an object of its fields, and refuse a name that comes twice.

    Writing the file back would drop one of two values with the same name.
    """
    data: dict[str, Any] = {}
    for name, value in pairs:
        if name in data:
            raise ValueError(f'"{name}" is given twice')
        data[name] = value
    return data
