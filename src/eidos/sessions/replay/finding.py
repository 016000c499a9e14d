"""Which files to read: those under the given paths, or the user's own histories."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eidos.core.errors import BadInput
from eidos.harnesses.registry import every_harness

_NEVER_HISTORY = (".git", ".hg", ".venv", "node_modules", "__pycache__", "tool-results", "tool-outputs")


class Candidate(NamedTuple):
    """A file that may be a transcript. `named` says that the user gave this very file, and not its `folder`."""

    path: str
    folder: str
    named: bool = False


def own_histories() -> list[str]:
    """The folders in which the harnesses keep this user's sessions."""
    return [path for harness in every_harness() for path in harness.history_paths()]


def candidates(paths: Iterable[str]) -> list[Candidate]:
    """Each file once, in a fixed order."""
    found: dict[str, Candidate] = {}
    for path in paths:
        if os.path.isdir(path):
            for file in _walk(path):
                found.setdefault(os.path.realpath(file), Candidate(file, path))
        elif os.path.exists(path):
            found[os.path.realpath(path)] = Candidate(path, os.path.dirname(path) or ".", named=True)
        else:
            raise BadInput(f"there is no file or folder {path}", "With no path, Eidos finds your own history.")
    return [found[path] for path in sorted(found)]


def _walk(top: str) -> Iterator[str]:
    """The files under a folder, without pipes and devices. A folder that cannot be opened is listed, to be named."""
    shut: list[OSError] = []
    for folder, folders, names in os.walk(top, onerror=shut.append):
        folders[:] = [name for name in folders if name not in _NEVER_HISTORY]
        if os.path.basename(folder) == "agent" and "trajectory.json" in names:  # Harbor's copy of what lies below.
            folders[:] = [name for name in folders if name != "sessions"]
        yield from filter(os.path.isfile, (os.path.join(folder, name) for name in names))
    yield from (error.filename for error in shut)
