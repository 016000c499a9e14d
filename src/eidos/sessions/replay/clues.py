"""What a session shows of the repository that it worked in: its files, its commits and where it pushed."""

from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

from eidos.config.project import checkout_of, normalise_remote
from eidos.core.patterns import compiled
from eidos.core.steps import Item, Step

_MOST = 2_000  # of each kind, for one project
_READ = 4_000  # characters of an output
_MADE = r"(?m)^\[[^\]\n]{1,200} ([0-9a-f]{7})[0-9a-f]*\] (.{8,24})"
_LOGGED = r"(?m)^(?:\* )?([0-9a-f]{7})[0-9a-f]{0,33} (?:\([^)\n]*\) )?(.{8,24})"
_PUSHED = r"(?m)^To (\S+)$"
_ELSEWHERE = r"\b(?:cd|pushd|ssh|docker|kubectl|clone|submodule|Set-Location)\s|\s-C\s|--git-dir|GIT_DIR"
# Files that frameworks and habit put at the same path in unrelated projects, by their names up to the first dot.
_USUAL = """__init__ api app application auth base build cli client config conftest constants db database error errors
    globals helpers index layout lib login main middleware mod models package page readme route router routes schema
    server settings setup styles tsconfig types urls user users utils views"""
_USUAL_NAMES = frozenset(_USUAL.split())


class Clues(NamedTuple):
    """Checksums of the files' relative paths and of the commits. Of the `commits`, it `made` some."""

    files: frozenset[int] = frozenset()
    commits: frozenset[int] = frozenset()
    made: frozenset[int] = frozenset()
    remotes: frozenset[str] = frozenset()

    def to_stored(self) -> list[list[int] | list[str]]:
        return [sorted(self.files), sorted(self.commits), sorted(self.made), sorted(self.remotes)]


def clues_in(items: Iterable[Item], folder: str) -> Clues:
    """The clues in a thread that began in a folder. Commands that ran anywhere else give none."""
    root = _slashed(checkout_of(folder)) + "/"
    files, commits, made, remotes = set[int](), set[int](), set[int](), set[str]()
    for step in (item for item in items if isinstance(item, Step)):
        if step.kind == "edit" or (step.kind == "read" and "pattern" not in step.input):
            paths = (_relative(_slashed(path), _slashed(step.cwd or folder), root) for path in step.paths)
            files.update(_checksum(path) for path in paths if step.status == "ok" and _is_distinctive(path))
        elif "git " in step.command and step.cwd in ("", folder):
            command, output = step.command.removeprefix(f"cd {folder} "), step.output[:_READ]
            if compiled(_ELSEWHERE).search(command):
                continue
            if "git commit" in command:
                made.update(_checksum(*found) for found in compiled(_MADE).findall(output))
            if "git log" in command:
                commits.update(_checksum(*found) for found in compiled(_LOGGED).findall(output))
            if "git push" in command:
                remotes.update(filter(None, map(normalise_remote, compiled(_PUSHED).findall(output))))
    return Clues(frozenset(files), frozenset(commits | made), frozenset(made), frozenset(remotes))


def pooled(clues: Iterable[Clues]) -> Clues:
    """All the clues of some sessions. Past a limit the lowest checksums stay, which are the same ones everywhere."""
    kinds = zip(Clues(), *clues, strict=True)
    return Clues._make(frozenset(sorted(frozenset().union(*sets))[:_MOST]) for sets in kinds)


def _slashed(path: str) -> str:
    return path.replace("\\", "/").rstrip("/")


def _relative(path: str, cwd: str, root: str) -> str:
    whole = path if path.startswith("/") or path[1:2] == ":" else f"{cwd}/{path.removeprefix('./')}"
    return whole.removeprefix(root) if whole.startswith(root) else ""


def _is_distinctive(path: str) -> bool:
    """Whether a file is the project's own, and not at the top, among a tool's settings, or usually named."""
    folders, _, name = path.rpartition("/")
    if not folders or path.startswith(".") or "node_modules/" in path or "components/ui" in folders:
        return False
    return name.partition(".")[0].lower() not in _USUAL_NAMES or folders.count("/") >= 3


def _checksum(*parts: str) -> int:
    return crc32(" ".join(parts).strip().encode("utf-8", "replace"))
