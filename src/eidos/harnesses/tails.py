"""Parts of a transcript that is being written, for what hooks leave out. A missing file reads as an empty one."""

import json
import os
from collections.abc import Iterator

from eidos.harnesses.fields import Row, mapping

_NEAR, _FAR = 1 << 16, 1 << 22


def part_after(path: str, start: int) -> tuple[int, bytes]:
    """The whole lines from byte `start` on, within the file's last 4 MB, and the byte at which they begin."""
    size = _size(path)
    if start > size:  # The file was replaced.
        start = 0
    if size - start <= _FAR:
        part = _read(path, start, size)
    else:
        part = part_before(path, size)
        start = size - len(part)
    return start, part[: part.rfind(b"\n") + 1]


def part_before(path: str, end: int, window: int = _FAR) -> bytes:
    """What lies within `window` bytes before byte `end`, from the start of a line."""
    part = _read(path, max(end - window, 0), end)
    return part.partition(b"\n")[2] if end > window else part


def first_row(path: str) -> Row:
    return row_in(_read(path, 0, min(_size(path), 4 * _NEAR)).partition(b"\n")[0])


def last_rows(path: str, cue: str) -> Iterator[Row]:
    """The rows that hold `cue`, the latest first, within the file's last 4 MB."""
    needle, size, given = cue.encode("utf-8", "replace"), _size(path), 0
    for window in (_NEAR, _FAR) if size > _NEAR else (_NEAR,):
        matches = [line for line in reversed(part_before(path, size, window).split(b"\n")) if needle in line]
        yield from filter(None, map(row_in, matches[given:]))
        given = len(matches)


def row_in(line: bytes) -> Row:
    try:
        return mapping(json.loads(line))
    except (ValueError, RecursionError):
        return {}  # It is half written.


def _size(path: str) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0  # Opening a pipe would wait for ever.


def _read(path: str, start: int, end: int) -> bytes:
    if start >= end:
        return b""
    try:
        with open(path, "rb") as file:
            file.seek(start)
            return file.read(end - start)
    except OSError:
        return b""
