"""When each file was last changed, and when it was fixed."""

from typing import NamedTuple

from eidos.core.times import DAY
from eidos.sources.changes.commits import Commit

_HALF_LIFE = 60 * DAY
_MOST_FIXES = 30


class FilePast(NamedTuple):
    """The time of a file's last change, and those of its latest fixes."""

    changed_at: float = 0.0
    fixed_at: tuple[float, ...] = ()

    def fixes(self, now: float) -> float:
        """The number of its fixes, where each counts half as much after 60 days."""
        return float(sum(0.5 ** (max(now - at, 0) / _HALF_LIFE) for at in self.fixed_at))


class FileHistory:
    """The past of each file, followed through renames."""

    def __init__(self) -> None:
        self._files: dict[str, FilePast] = {}

    def of(self, path: str) -> FilePast:
        return self._files.get(path, FilePast())

    def take(self, commit: Commit) -> None:
        fix = (commit.at,) if commit.is_fix else ()
        for file in commit.diff:
            fixed_at = self._files.pop(file.old_path, FilePast()).fixed_at
            if file.status != "deleted":
                self._files[file.path] = FilePast(commit.at, (*fixed_at, *fix)[-_MOST_FIXES:])
