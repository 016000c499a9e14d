"""Lines that name a task, a script or a path that the project no longer has."""

import os
from collections.abc import Iterator, Sequence

from eidos.core.lazy import lazy
from eidos.core.patterns import compiled
from eidos.evidence.obligations.programs import kind_of
from eidos.evidence.shell.commands import Command, split
from eidos.sources.instructions.book import Instruction
from eidos.sources.instructions.files import InstructionFile
from eidos.sources.instructions.git import ask_git, tracked_files
from eidos.sources.instructions.tasks import MANIFESTS, Tasks

_INTERPRETERS = ("bash", "sh", "python", "python3", "node", "tsx", "ruby")
_MOST_PATHS = 200


class Tree:
    """What a project holds now. It says that something is gone only where it can be sure."""

    def __init__(self, root: str) -> None:
        self._root, self._tasks = root, Tasks(root)

    def missing_for(self, instruction: Instruction) -> str:
        """The task or script that an instruction asks for and the project lacks, if there is one."""
        if instruction.obligation.kind not in ("check", "listed", "prefer"):
            return ""
        commands = split(instruction.obligation.wanted[0])
        if any(one.program == "cd" for one in commands):
            return ""
        return next(filter(None, (self._missing_task(one) or self._missing_script(one) for one in commands)), "")

    def removed_paths(self, file: InstructionFile) -> Iterator[tuple[int, str]]:
        """Each path that a file names in backticks, with its line, that git once had and no longer has."""
        named = [
            (number, span.removeprefix("./").rstrip("/"))
            for number, line in enumerate(file.text.split("\n"), 1)
            if not compiled(r"(?i)remov|delet|no longer|former|legacy|deprecat|\b(?:old|was|were|not|never)\b").search(
                line
            )
            for span in compiled(r"`([\w.][\w./-]*/[\w.-]*)`").findall(line)
            if ".." not in span and kind_of(span) != "CODE"
        ]
        absent = sorted({path for _, path in named if not self._has(path)})[:_MOST_PATHS]
        log = ("--literal-pathspecs", "log", "--diff-filter=D", "--no-renames", "--name-only", "--format=", "--")
        deleted = os.fsdecode(ask_git(self._root, *log, *absent)).splitlines() if absent else []
        gone = {path for path in absent if any(f"{one}/".startswith(f"{path}/") for one in deleted)}
        yield from ((number, path) for number, path in named if path in gone and not self._is_ignored(path))

    @lazy
    def _files(self) -> Sequence[str]:
        return tracked_files(self._root)

    @lazy
    def _all(self) -> str:
        return "".join(f"/{one}/\n" for one in self._files)

    def _has(self, path: str) -> bool:
        """Whether it is there, from the root or from any folder."""
        return os.path.lexists(os.path.join(self._root, path)) or f"/{path}/" in self._all

    def _is_ignored(self, path: str) -> bool:
        return bool(ask_git(self._root, "check-ignore", "--", path, f"{path}/"))

    def _missing_task(self, command: Command) -> str:
        runner, words = command.program, command.args
        if runner not in MANIFESTS or any(word.startswith("-") for word in words[:2]):
            return ""
        task = "".join(words[:1] if runner in ("make", "just") else words[1:2] if words[:1] == ("run",) else ())
        if not compiled(r"[a-z][\w:-]*").fullmatch(task) or not self._tasks.defined(runner)[1] or self._has(task):
            return ""
        folders = {"", *(os.path.dirname(one) for one in self._files if os.path.basename(one) in MANIFESTS[runner])}
        if os.path.exists(os.path.join(self._root, "node_modules", ".bin", task)):
            return ""
        return "" if any(task in self._tasks.defined(runner, folder)[0] for folder in folders) else task

    def _missing_script(self, command: Command) -> str:
        """A project that tracks nothing but documents says nothing of its scripts."""
        script = "".join(command.args[:1] if command.program in _INTERPRETERS else command.argv[:1]).removeprefix("./")
        is_script = compiled(r"(?:scripts?|tools|hack)/[\w/.-]+|[\w/-]+\.sh").fullmatch(script) and script[0] != "/"
        if not is_script or self._has(script) or all(one.endswith((".md", ".mdc")) for one in self._files):
            return ""
        return "" if self._is_ignored(script) else script
