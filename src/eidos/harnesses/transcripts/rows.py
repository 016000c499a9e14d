"""Streaming the JSON objects in a file that holds one a line, or one document."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, pairwise
from typing import IO

import orjson

from eidos.config.files import MEGABYTE
from eidos.harnesses.fields import Row, mappings
from eidos.harnesses.transcripts.formats import format_of
from eidos.harnesses.transcripts.messages import is_message
from eidos.harnesses.transcripts.streams import DamagedCompression, utf8_stream
from eidos.store.opencode import exported_sessions, is_database

LONGEST_LINE = 64 * MEGABYTE
_PIECE = MEGABYTE
_LINES_TO_TELL = 4
_LINES_TO_GIVE_UP = 200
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
            if is_database(self.path):
                yield from exported_sessions(self.path, self.skip)
                return
            with utf8_stream(self.path) as file:
                yield from self._rows(file)
        except DamagedCompression:
            self.skip("the compressed data is damaged or cut short")
        except OSError as error:
            self.skip(f"it cannot be read: {error.strerror or error}")

    def _rows(self, file: IO[bytes]) -> Iterator[Row]:
        lines = self._lines(file)
        opening = list(islice(lines, 1))
        if opening and opening[0][1].startswith((b"{", b"[")) and not _is_whole(opening[0][1]):
            opening += islice(lines, _LINES_TO_TELL)
            if not any(_is_a_row(before, line) for (_, before), (_, line) in pairwise(opening)):
                yield from self._document(opening, file)
                return
        found = False
        for count, (self.line, line) in enumerate(chain(opening, lines)):
            value, cause = _parse(line)
            for row in (value,) if isinstance(value, dict) else self._objects(value, cause):
                found = True
                yield row
            if not found and count > _LINES_TO_GIVE_UP:  # A log or a video is passed over, not read to its end.
                return

    def _lines(self, file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
        """Each line that is not blank, with its number. It may still end in a line break."""
        for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), b""), 1):
            if len(line) > LONGEST_LINE:
                self.line = number
                self.skip(_TOO_LONG)
                while line and not line.endswith(b"\n"):
                    line = file.readline(_PIECE)
            elif line.startswith(b"{") or (line := _stripped(line)):
                yield number, line

    def _document(self, opening: list[tuple[int, bytes]], file: IO[bytes]) -> Iterator[Row]:
        whole = b"\n".join([*(_stripped(line) for _, line in opening), file.read(LONGEST_LINE)])
        self.line = 0
        value, cause = (None, _TOO_LONG) if len(whole) > LONGEST_LINE else _parse(whole)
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


def _stripped(line: bytes) -> bytes:
    return line.strip(b"\0 \t\r\n").removeprefix(b"\xef\xbb\xbf").strip()


def _is_whole(line: bytes) -> bool:
    return _stripped(line).endswith((b"}", b"]")) and not _parse(line)[1]


def _is_a_row(before: bytes, line: bytes) -> bool:
    """Whether a file whose first line is not JSON holds damaged rows, and not one document."""
    return line.startswith(b"{") and not _stripped(before).endswith((b",", b"[", b":")) and _is_whole(line)


def _parse(content: bytes) -> tuple[object, str]:
    """A value, or the cause of there being none."""
    try:
        return orjson.loads(content), ""
    except orjson.JSONDecodeError:  # It also refuses what harnesses do write, such as half an emoji at a cut.
        text = _stripped(content).decode("utf-8", "replace")
    try:
        return json.loads(text, strict=False), ""
    except json.JSONDecodeError as error:
        torn = error.pos >= len(text) or error.msg.startswith("Unterminated")
        return None, "its JSON is cut short" if torn else "it is not valid JSON"
    except RecursionError:
        return None, "it is nested too deeply"
    except ValueError:
        return None, "it holds a number that is too long"
