"""Lessons as Markdown, and the marked block that holds them in an AGENTS.md or a CLAUDE.md."""

import os
from collections.abc import Iterable

from eidos.config.files import MEGABYTE, encoding_of, read_bytes
from eidos.config.home import replace_file
from eidos.core.errors import BadInput
from eidos.core.lessons import Lesson
from eidos.core.text import inert, quoted

BEGIN, END = "<!-- eidos:begin -->", "<!-- eidos:end -->"
HEADING = "## Lessons from earlier sessions"
LARGEST = 4 * MEGABYTE
_LONGEST_LINE = 1_000


def publishable(lessons: Iterable[Lesson]) -> list[Lesson]:
    """The user's own, and the proven ones whose fix has not since been found wanting."""
    return [one for one in lessons if one.state == "yours" or (one.state == "proven" and one.fix)]


def markdown(lessons: Iterable[Lesson], heading: str = HEADING) -> str:
    """It holds no counts and its order is fixed, so a file under version control changes only when a lesson does."""
    return "\n".join([heading, "", *sorted({f"- {_line(one)}" for one in lessons}, key=str.lower)])


def update_block(path: str, text: str) -> bool:
    """Put `text` between the marks, or add a block at the end. Every other byte stays. False if nothing changed."""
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
    marks = [(place, mark) for place, line in enumerate(lines) if (mark := _mark_on(line))]
    if not marks:
        gap = (
            newline * (2 - document.endswith("\n") - document.endswith(newline * 2)) if document.strip("\ufeff") else ""
        )
        return f"{document}{gap}{BEGIN}{newline}{inner}{END}{newline}" if text else document
    if [mark for _, mark in marks] != [BEGIN, END]:
        raise BadInput(
            f"{path} must hold one {BEGIN} and, after it, one {END}", "Put the marks right. The file was not changed."
        )
    return "".join((*lines[: marks[0][0] + 1], inner, *lines[marks[1][0] :]))


def _mark_on(line: str) -> str:
    """A mark stands alone on its line."""
    bare = "".join(line.lower().lstrip("\ufeff").split()) if len(line) < 80 else ""
    return next((mark for mark in (BEGIN, END) if bare == mark.replace(" ", "")), "")


def _exact_encoding(content: bytes) -> str:
    """One that leaves a byte order mark in the text, so that it is written back as it was."""
    encoding = encoding_of(content)
    if encoding in ("utf-16", "utf-32"):
        return f"{encoding}-{'le' if content[0] == 0xFF else 'be'}"
    return encoding.removesuffix("-sig")


def _line(lesson: Lesson) -> str:
    text = "".join(f"{part.rstrip('.')}. " for part in (lesson.title, lesson.fix) if part)
    return f"From a teammate: {quoted(text, _LONGEST_LINE)}" if lesson.foreign else " ".join(inert(text).split())
