"""The last rows of a transcript that is being written, for what a hook's payload leaves out."""

import json
import os
from collections.abc import Iterator

from eidos.harnesses.fields import Row, mapping

_WINDOWS = (1 << 16, 1 << 22)


def last_rows(path: str, cue: str) -> Iterator[Row]:
    """The rows that hold `cue`, the latest first, within the file's last 4 MB. A missing file has none."""
    needle, given = cue.encode("utf-8", "replace"), 0
    for window in _WINDOWS:
        lines, whole = _last_lines(path, window)
        matches = [line for line in reversed(lines) if needle in line]
        for line in matches[given:]:
            try:
                yield mapping(json.loads(line))
            except (ValueError, RecursionError):
                continue  # It is half written.
        if whole:
            return
        given = len(matches)


def _last_lines(path: str, window: int) -> tuple[list[bytes], bool]:
    """Whole lines, and whether they are all that the file has."""
    if not os.path.isfile(path):  # Opening a pipe would wait for ever.
        return [], True
    try:
        with open(path, "rb") as file:
            start = file.seek(max(os.path.getsize(path) - window, 0))
            return file.read(window).split(b"\n")[bool(start) :], not start
    except OSError:
        return [], True
