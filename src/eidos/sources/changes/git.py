"""Reading a git repository. Nothing here writes to it or fetches, and no diff driver that it names is run."""

import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO

from eidos.core.errors import BadInput
from eidos.core.events import fresh_key
from eidos.evidence.diffs import LARGEST, Diff, FileDiff, Hunk, numbered, parse_diff
from eidos.sources.changes.commits import Commit
from eidos.sources.changes.session_diff import small_text

_SETTINGS = (
    *("core.fsmonitor=false", "diff.relative=false", "diff.interHunkContext=0", "diff.renameLimit=2000"),
    *(
        "log.showSignature=false",
        "log.follow=false",
        "log.diffMerges=separate",
        "log.showRoot=true",
        "i18n.logOutputEncoding=UTF-8",
    ),
)
_PATCH = (
    *("-p", "-U5", "-M", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules"),
    *("--src-prefix=a/", "--dst-prefix=b/"),
)
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_LITERAL_PATHSPECS": "0", "GIT_DIFF_OPTS": ""}
_MOST_UNTRACKED = 1000
_LARGEST_COMMIT = 4 << 20
_DEEPEN = "This is a shallow clone. Fetch the rest with: git fetch --unshallow"


class Repository:
    """A git repository, read through git's commands.

    With `seconds`, a git command that takes longer is ended, and counts as failed.
    """

    def __init__(self, folder: str, seconds: float | None = None) -> None:
        if not os.path.isdir(folder):
            raise BadInput(f"{folder} is not a folder")
        self.root, self._seconds = folder, seconds
        up = self._read("rev-parse", "--show-cdup").strip("\n")
        self.root = os.path.normpath(os.path.join(os.path.realpath(folder), up))

    @property
    def shallow(self) -> bool:
        return self._read("rev-parse", "--is-shallow-repository").strip() == "true"

    def find(self, revision: str) -> str:
        """A commit's id, or "" if there is no such commit."""
        return "" if revision.startswith("-") else self._ask("rev-parse", "--verify", "-q", f"{revision}^{{commit}}")

    def resolve(self, revision: str) -> str:
        if found := self.find(revision):
            return found
        raise BadInput(f"this repository has no commit {revision!r}", _DEEPEN if self.shallow else "")

    def time_of(self, commit: str) -> float:
        return float(self._read("log", "-1", "--format=%ct", commit, "--")) if commit else 0.0

    def staged(self) -> list[FileDiff]:
        return parse_diff(self._read("diff", "--cached", *_PATCH, "--"))

    def in_work_tree(self, pathspecs: Sequence[str]) -> list[FileDiff]:
        """How these tracked files differ from HEAD on disk. As `git add` does, this runs the clean filters."""
        return parse_diff(self._read("diff", *_PATCH, self.find("HEAD") or self._empty_tree(), "--", *pathspecs))

    def tracked(self, pathspecs: Sequence[str]) -> list[str]:
        return self._read("ls-files", "-z", "--", *pathspecs).split("\0")

    def untracked(self, pathspecs: Sequence[str]) -> list[FileDiff]:
        """The change that adds these new files, leaving out the ignored ones."""
        listed = self._read("ls-files", "-z", "--others", "--exclude-standard", "--", *pathspecs)
        return [_new_file(self.root, path) for path in listed.split("\0")[:_MOST_UNTRACKED] if path]

    def without(self, pathspecs: Sequence[str]) -> list[FileDiff]:
        """The change that deletes these files from HEAD."""
        return parse_diff(self._read("diff", *_PATCH, "HEAD", self._empty_tree(), "--", *pathspecs))

    def between(self, revisions: str) -> tuple[list[FileDiff], str, str]:
        """What the commits of `A..B` changed since they left A, or what one commit changed; and its two ends."""
        start, dots, end = revisions.partition("..")
        if not dots:
            tip = self.resolve(revisions)
            if not (base := self.find(f"{tip}^")) and self.shallow:
                raise BadInput(f"the parent of {revisions} is not in this clone", _DEEPEN)
        else:
            tip = self.resolve(end.removeprefix(".") or "HEAD")
            if not (base := self._ask("merge-base", self.resolve(start or "HEAD"), tip)):
                raise BadInput(f"the two ends of {revisions} share no commit", _DEEPEN if self.shallow else "")
        return parse_diff(self._read("diff", *_PATCH, base or self._empty_tree(), tip, "--")), base, tip

    def messages(self, base: str, tip: str) -> list[tuple[str, str]]:
        """The author and message of the latest commits after `base`, up to `tip`."""
        log = self._read("log", "-z", "-100", "--format=%an <%ae>%n%B", f"{base}..{tip}" if base else tip, "--")
        return [entry.partition("\n")[::2] for entry in log.split("\0") if entry]

    def mainline(self) -> str:
        """The branch that changes are merged into. A local branch that has fallen behind gives way to origin's."""
        default = self._ask("symbolic-ref", "-q", "--short", "refs/remotes/origin/HEAD").removeprefix("origin/")
        for name in filter(None, (default, "main", "master", "trunk")):
            local, remote = self.find(f"refs/heads/{name}"), self.find(f"refs/remotes/origin/{name}")
            if remote and remote != local and (not local or self._ask("merge-base", local, remote) == local):
                return f"origin/{name}"
            if local:
                return name
        return "HEAD"

    def holds(self, diff: Diff) -> bool:
        """Whether HEAD has a change already, going by the first of its files."""
        file = next((file for file in diff if file.hunks and file.status != "deleted"), None)
        if file is None:
            return bool(diff) and diff[0].status == "deleted" and not self._ask("rev-parse", f"HEAD:{diff[0].path}")
        content = self._ask("cat-file", "blob", f"HEAD:{file.path}").replace("\r\n", "\n")
        sides = [(hunk.text("+").strip(), hunk.text("-").strip()) for hunk in file.hunks[:20]]
        return all(new in content and (old in new or old not in content) for old, new in sides)

    def ids_since(self, tip: str, since: float) -> list[str]:
        """The commits of a mainline back to a time, however its dates are shuffled."""
        rows = [
            line.split() for line in self._read("rev-list", "--first-parent", "--timestamp", tip, "--").splitlines()
        ]
        count = max((count for count, (at, _) in enumerate(rows, 1) if float(at) >= since), default=0)
        return [id for _, id in rows[:count]]

    def commits(self, tip: str, most: int, paths: Sequence[str] = ()) -> Iterator[Commit]:
        """The last commits of a mainline, oldest first. A merge stands for all that it brought in."""
        mark = fresh_key()
        log = (
            "log",
            "--first-parent",
            "-m",
            "--reverse",
            f"-{most}",
            f"--format={mark}%H %ct %P%n%an <%ae>%n%B%n{mark}",
        )
        with self._run(*log, *_PATCH, tip, "--", *(f":(literal){path}" for path in paths)) as output:
            sections = _sections(output, mark.encode())
            next(sections)
            for header, patch in zip(sections, sections, strict=False):
                facts, author, message = header.decode(errors="replace").split("\n", 2)
                id, at, *parents = facts.split()
                whole = len(patch) <= _LARGEST_COMMIT
                diff = parse_diff(patch.decode(errors="replace")) if whole else []
                time = float(at) if at.isdecimal() else 0.0
                yield Commit(id, time, tuple(parents), message.strip(), diff, whole, author)

    def _empty_tree(self) -> str:
        return self._read("hash-object", "-t", "tree", "--stdin").strip()

    def _ask(self, *arguments: str) -> str:
        """Git's output, or "" where it fails, which is how it answers "no"."""
        try:
            return self._read(*arguments).strip()
        except BadInput:
            return ""

    def _read(self, *arguments: str) -> str:
        with self._run(*arguments) as output:
            if len(content := output.read(LARGEST + 1)) > LARGEST:
                raise BadInput(f"the change is larger than the limit of {LARGEST >> 20} MB")
        return content.decode(errors="replace")

    @contextmanager
    def _run(self, *arguments: str) -> Iterator[IO[bytes]]:
        command = ["git", *(part for setting in _SETTINGS for part in ("-c", setting)), *arguments]
        with tempfile.TemporaryFile() as errors:
            try:
                process = subprocess.Popen(
                    command,
                    cwd=self.root,
                    env=os.environ | _ENVIRONMENT,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=errors,
                )
            except (OSError, ValueError) as error:
                raise BadInput(f"git cannot be run: {error}", "Install git, or give a diff with --diff.") from error
            with process, _ended_after(process, self._seconds):
                assert process.stdout
                yield process.stdout
            if process.returncode:
                errors.seek(0)
                said = errors.read(1000).decode(errors="replace").strip().removeprefix("fatal: ")
                raise BadInput(f"git cannot read {self.root}: {said}")


@contextmanager
def _ended_after(process: "subprocess.Popen[bytes]", seconds: float | None) -> Iterator[None]:
    timer = threading.Timer(seconds or 0, process.kill)
    if seconds:
        timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _new_file(root: str, path: str) -> FileDiff:
    """An untracked file as a diff. One that is large, binary or a link has no lines."""
    text = "" if os.path.islink(place := os.path.join(root, path)) else small_text(place) or ""
    lines = [] if "\0" in text else [("+", line) for line in text.splitlines()]
    return FileDiff(path, path, [Hunk(numbered(lines))] if lines else [], "added")


def _sections(output: IO[bytes], mark: bytes) -> Iterator[bytes]:
    """Split the output at the marks. A section is cut off a little past the limit, to bound memory."""
    section = bytearray()
    while line := output.readline(1 << 20):
        if line.startswith(mark):
            yield bytes(section)
            section = bytearray(line[len(mark) :])
        elif len(section) <= _LARGEST_COMMIT:
            section += line
    yield bytes(section)
