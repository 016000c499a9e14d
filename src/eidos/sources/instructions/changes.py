"""Changes to the lines of instruction files."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from eidos.config.files import encoding_of, read_bytes
from eidos.config.home import replace_file
from eidos.core.errors import BadInput
from eidos.sources.instructions.files import LARGEST


class LineChange(NamedTuple):
    """Replace the lines from `line` to `end_line` of a file with `lines`. For an addition, `end_line` is `line` - 1."""

    path: str
    line: int
    end_line: int
    lines: Sequence[str]
    reason: str


def changed_lines(lines: Sequence[str], changes: Sequence[LineChange], ending: str = "") -> list[str]:
    """One file's lines with its changes made. New lines end in `ending`."""
    changed = list(lines)
    for change in sorted(changes, key=lambda one: -one.line):
        changed[change.line - 1 : change.end_line] = [line + ending for line in change.lines]
    return changed


def apply_changes(root: str, changes: Sequence[LineChange]) -> None:
    """Change the files. Every other line keeps its bytes, and no file is written unless all can be read."""
    written = {}
    for name in dict.fromkeys(change.path for change in changes):
        content = read_bytes(path := os.path.join(root, name), LARGEST)
        try:
            text = content.decode(encoding := encoding_of(content))
        except UnicodeDecodeError as error:
            raise BadInput(
                f"{path} is not valid Unicode", "Make the changes by hand: eidos instructions --patch"
            ) from error
        ending = "\r\n" if "\r\n" in text else "\n"
        lines = [f"{line}\n" for line in (text if text.endswith("\n") else text + ending).split("\n")[:-1]]
        changed = changed_lines(lines, [one for one in changes if one.path == name], ending)
        has_mark = content.startswith(b"\xef\xbb\xbf")
        written[path] = "".join(changed).encode("utf-8" if encoding == "utf-8-sig" and not has_mark else encoding)
    for path, content in written.items():
        replace_file(path, content, os.stat(path).st_mode & 0o777)
