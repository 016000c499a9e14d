"""The marked block that holds the lessons in an AGENTS.md or a CLAUDE.md. The user's own text is never lost."""

import os
import re
from collections.abc import Iterator, Sequence

from eidos.config.files import MEGABYTE, encoding_of, read_bytes
from eidos.config.home import replace_file
from eidos.config.project import nearest
from eidos.core.errors import BadInput

BEGIN, END = "<!-- eidos:begin -->", "<!-- eidos:end -->"
LARGEST = 4 * MEGABYTE
_UNCHANGED = "Put the marks right. The file was not changed."


def update_block(path: str, text: str) -> bool:
    """Put `text` between the marks, or add a block at the end. Every other byte stays. False if nothing changed."""
    _refuse_a_link_outward(path)
    content = read_bytes(path, LARGEST) if os.path.exists(path) else b""
    encoding = _exact_encoding(content)
    errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
    try:
        before = content.decode(encoding, errors)
    except UnicodeError as error:
        raise BadInput(f"{path} is not valid {encoding.upper()}", "The file was not changed.") from error
    after = _with_block(before, text, path)
    if after != before:
        try:
            replace_file(path, after.encode(encoding, errors), 0o644)
        except OSError as error:
            raise BadInput(f"cannot write {path}: {error.strerror}") from error
    return after != before


def _with_block(document: str, text: str, path: str) -> str:
    newline = "\r\n" if "\r\n" in document else "\n"
    inner = f"{text}\n".replace("\n", newline) if text else ""
    lines = document.splitlines(keepends=True)
    marks = list(_marks_in(lines))
    if not marks:
        gap = (
            newline * (2 - document.endswith("\n") - document.endswith(newline * 2)) if document.strip("\ufeff") else ""
        )
        return f"{document}{gap}{BEGIN}{newline}{inner}{END}{newline}" if text else document
    if [mark for _, mark in marks] != [BEGIN, END]:
        raise BadInput(f"{path} must hold one {BEGIN} and, after it, one {END}, each on a line of its own", _UNCHANGED)
    begin, end = marks[0][0], marks[1][0]
    if own := _users_text(lines[begin + 1 : end]):
        raise BadInput(f"{path} has text of yours between the marks, from line {begin + own + 1}", _UNCHANGED)
    return "".join((*lines[: begin + 1], inner, *lines[end:]))


def _marks_in(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each mark with the index of its line, but for examples in code. One that shares its line is given as ""."""
    fence = ""
    for place, line in enumerate(lines):
        opening = re.match(r"\s*(`{3,}|~{3,})", line)
        if fence:
            fence = "" if opening and opening[1].startswith(fence) else fence
        elif opening:
            fence = opening[1]
        elif "eidos:" in line.lower():
            bare = "".join(re.sub(r"`[^`]*`", "`", line).lower().lstrip("\ufeff").split())
            for mark in (BEGIN, END):
                if mark.replace(" ", "") in bare:
                    yield place, mark if bare == mark.replace(" ", "") else ""


def _users_text(block: Sequence[str]) -> int:
    """The number of the first line after the block's list that is not part of it, or 0. Eidos wrote no such line."""
    in_list = False
    for number, line in enumerate(block, 1):
        if line.startswith("- "):
            in_list = True
        elif in_list and line.strip() and not line.startswith(" "):
            return number
    return 0


def _refuse_a_link_outward(path: str) -> None:
    """Raise if a path leads out of its project.

    A cloned project may hold a link, to a file or a folder, that leads anywhere.
    """
    named = os.path.abspath(path)
    here = nearest(os.getcwd(), ".git") or os.getcwd()
    folder = os.path.dirname(named)
    project = os.path.realpath(here if named.startswith(here + os.sep) else nearest(folder, ".git") or folder)
    if not (target := os.path.realpath(named)).startswith(project.rstrip(os.sep) + os.sep):
        raise BadInput(f"{path} leads out of the project, to {target}", "If you mean that file, give its own path.")


def _exact_encoding(content: bytes) -> str:
    """The file's encoding, in a form that keeps a byte order mark in the text, to be written back."""
    encoding = encoding_of(content)
    if encoding in ("utf-16", "utf-32"):
        return f"{encoding}-{'le' if content[0] == 0xFF else 'be'}"
    return encoding.removesuffix("-sig")
