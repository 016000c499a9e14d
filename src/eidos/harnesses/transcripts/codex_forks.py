"""The past of a Codex fork that copied nothing, and instead points into its parent's rollout."""

import os
from collections.abc import Iterator

from eidos.harnesses.fields import Row, mapping, text, whole_number
from eidos.harnesses.tails import row_in

_MOST_ANCESTORS = 20
_LONGEST_LINE = 1 << 26
_PLACES = ("sessions/*/*/*", "archived_sessions")


def inherited_rows(heading: Row, path: str, depth: int = 0) -> Iterator[Row | None]:
    """The rows that come before a rollout's own, oldest first. None stands for a part whose file is gone."""
    base = mapping(heading.get("history_base"))
    if not base:
        return
    parent = _rollout_of(text(base.get("thread_id")), path)
    if not parent or depth >= _MOST_ANCESTORS:
        yield None
        return
    from eidos.harnesses.transcripts.streams import DamagedCompression, utf8_stream

    left = whole_number(base.get("end_byte_offset")) or 0
    try:
        with utf8_stream(parent) as file:
            while left > 0 and (line := file.readline(_LONGEST_LINE)):
                left -= len(line)
                yield (row := row_in(line))
                if row.get("type") == "session_meta":
                    yield from inherited_rows(mapping(row.get("payload")), parent, depth + 1)
    except (OSError, DamagedCompression):
        yield None


def _rollout_of(id: str, near: str) -> str:
    """The file of a thread: beside another rollout, or elsewhere in the same Codex folder."""
    import glob

    if not id.replace("-", "").isalnum():
        return ""
    folder = os.path.dirname(os.path.abspath(near))
    home = os.path.join(folder, *[os.pardir] * (1 if os.path.basename(folder) == "archived_sessions" else 4))
    for place in (glob.escape(folder), *(os.path.join(glob.escape(home), place) for place in _PLACES)):
        for path in sorted(glob.glob(os.path.join(place, f"*{id}.jsonl*"))):
            if os.path.isfile(path) and not (os.path.exists(near) and os.path.samefile(path, near)):
                return path
    return ""
