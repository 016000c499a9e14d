"""Streaming the JSON objects in a file: one a line or one document, compressed or not, in any usual encoding."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice, pairwise
from typing import IO, cast

from eidos.config.files import MEGABYTE, encoding_of
from eidos.harnesses.fields import Row, mappings
from eidos.harnesses.transcripts.formats import format_of
from eidos.harnesses.transcripts.messages import is_message

LONGEST_LINE = 64 * MEGABYTE
_PIECE = MEGABYTE
_LINES_TO_TELL = 4
_LINES_TO_GIVE_UP = 200
_GZIP = b"\x1f\x8b"
_TOO_LONG = f"it is longer than the limit of {LONGEST_LINE // MEGABYTE} MB"


class Rows:
    """Iterates over a file's objects, and tallies what it had to skip: each cause, its count and its first line."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.line = 0
        self.problems: dict[str, tuple[int, int]] = {}

    def skip(self, cause: str) -> None:
        count, first = self.problems.get(cause, (0, self.line))
        self.problems[cause] = count + 1, first

    def __iter__(self) -> Iterator[Row]:
        try:
            with ExitStack() as stack:
                yield from self._rows(_open(self.path, stack))
        except (EOFError, zlib.error, gzip.BadGzipFile):
            self.skip("the compressed data is damaged or cut short")
        except OSError as error:
            self.skip(f"it cannot be read: {error.strerror or error}")

    def _rows(self, file: IO[str]) -> Iterator[Row]:
        lines = self._lines(file)
        opening = list(islice(lines, 1))
        if opening and opening[0][1].startswith(("{", "[")) and not _is_whole(opening[0][1]):
            opening += islice(lines, _LINES_TO_TELL)
            if not any(_is_a_row(before, line) for (_, before), (_, line) in pairwise(opening)):
                yield from self._document(opening, file)
                return
        found = False
        for count, (self.line, line) in enumerate(chain(opening, lines)):
            for row in self._objects(*_parse(line)):
                found = True
                yield row
            if not found and count > _LINES_TO_GIVE_UP:  # A log or a video is passed over, not read to its end.
                return

    def _lines(self, file: IO[str]) -> Iterator[tuple[int, str]]:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
            if len(line) > LONGEST_LINE:
                self.line = number
                self.skip(_TOO_LONG)
                while line and not line.endswith("\n"):
                    line = file.readline(_PIECE)
            elif line := line.strip("\ufeff\0 \t\r\n"):
                yield number, line

    def _document(self, opening: list[tuple[int, str]], file: IO[str]) -> Iterator[Row]:
        whole = "\n".join([*(line for _, line in opening), file.read(LONGEST_LINE)])
        self.line = 0
        value, cause = (None, _TOO_LONG) if len(whole) > LONGEST_LINE else _parse(whole.rstrip())
        yield from self._objects(value, cause)

    def _objects(self, value: object, cause: str) -> Iterator[Row]:
        if isinstance(value, dict):
            yield value
        elif isinstance(value, list):
            for inner in value if all(isinstance(item, list) for item in value) else [value]:
                objects = mappings(inner)
                first = next((row for row in objects[:3] if format_of(row)), {})
                yield from [{"messages": objects}] if is_message(first) else objects
        else:
            self.skip(cause or "it is not a JSON object")


def _is_whole(line: str) -> bool:
    return line.endswith(("}", "]")) and not _parse(line)[1]


def _is_a_row(before: str, line: str) -> bool:
    """Whether a file whose first line is not JSON holds damaged rows, and not one document."""
    return line.startswith("{") and not before.endswith((",", "[", ":")) and _is_whole(line)


def _open(path: str, stack: ExitStack) -> IO[str]:
    source = cast(io.RawIOBase, sys.stdin.buffer) if path == "-" else io.FileIO(path)
    file = stack.enter_context(io.BufferedReader(source, 1 << 16))
    raw = stack.enter_context(gzip.GzipFile(fileobj=file)) if file.peek(2)[:2] == _GZIP else file
    return stack.enter_context(io.TextIOWrapper(raw, encoding_of(raw.peek(4)[:4]), errors="replace"))


def _parse(text: str) -> tuple[object, str]:
    """A value, or the cause of there being none."""
    try:
        return json.loads(text, strict=False), ""
    except json.JSONDecodeError as error:
        torn = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        return None, "its JSON is cut short" if torn else "it is not valid JSON"
    except RecursionError:
        return None, "it is nested too deeply"
    except ValueError:
        return None, "it holds a number that is too long"
