"""Counting what transcripts hold."""

from collections.abc import Iterator, Mapping
from typing import Any

from eidos.core.text import redact
from eidos.sessions.replay.contents import MARK_LENGTH, PackedThread
from eidos.sessions.replay.files import Problem


class Holdings:
    """What some files hold. Calls are kept as marks, so that one in a copied or resumed session counts once."""

    def __init__(self) -> None:
        self.sessions: dict[tuple[str, str], str] = {}  # each harness and id, with its project
        self.commands: set[int] = set()
        self.failures: set[int] = set()
        self.problems: list[Problem] = []
        self.transcripts = 0

    def count(self, thread: PackedThread) -> None:
        session = thread.session
        self.sessions.setdefault((session.harness, session.id), session.project)
        self.commands.update(_marks_in(thread.commands))
        self.failures.update(_marks_in(thread.failures))

    def pack(self) -> dict[str, Any]:
        return {
            "sessions": [[*key, project] for key, project in self.sessions.items()],
            "commands": _as_text(self.commands),
            "failures": _as_text(self.failures),
            "problems": [[redact(problem.cause), *problem[2:]] for problem in self.problems],
            "transcripts": self.transcripts,
        }

    def include(self, packed: Mapping[str, Any], path: str, joined: Mapping[str, str]) -> None:
        """Add what a file holds. `joined` gives the project that another now counts as."""
        self.sessions |= {(harness, id): joined.get(project, project) for harness, id, project in packed["sessions"]}
        self.commands.update(_marks_in(packed["commands"]))
        self.failures.update(_marks_in(packed["failures"]))
        self.problems += [Problem(path, *problem) for problem in packed["problems"]]
        self.transcripts += packed["transcripts"]


def _marks_in(text: str) -> Iterator[int]:
    """Read the marks in a text as numbers, which take half the memory."""
    return (int(text[start : start + MARK_LENGTH], 16) for start in range(0, len(text), MARK_LENGTH))


def _as_text(marks: set[int]) -> str:
    return "".join(f"{mark:0{MARK_LENGTH}x}" for mark in sorted(marks))
