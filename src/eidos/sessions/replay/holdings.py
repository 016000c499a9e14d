"""Counting what transcripts hold."""

from collections.abc import Mapping
from typing import Any

from eidos.core.text import redact
from eidos.sessions.replay.contents import MARK_LENGTH, PackedThread
from eidos.sessions.replay.files import Problem


class Holdings:
    """What some files hold. Calls are kept as marks, so that one in a copied or resumed session counts once."""

    def __init__(self) -> None:
        self.sessions: dict[tuple[str, str], str] = {}  # each harness and id, with its project
        self.commands: set[str] = set()
        self.failures: set[str] = set()
        self.problems: list[Problem] = []
        self.transcripts = 0

    def count(self, thread: PackedThread) -> None:
        session = thread.session
        self.sessions.setdefault((session.harness, session.id), session.project)
        self.commands.update(thread.commands)
        self.failures.update(thread.failures)

    def pack(self) -> dict[str, Any]:
        return {
            "sessions": [[*key, project] for key, project in self.sessions.items()],
            "commands": "".join(sorted(self.commands)),
            "failures": "".join(sorted(self.failures)),
            "problems": [[redact(problem.cause), *problem[2:]] for problem in self.problems],
            "transcripts": self.transcripts,
        }

    def include(self, packed: Mapping[str, Any], path: str, joined: Mapping[str, str]) -> None:
        """Add what a file holds. `joined` gives the project that another now counts as."""
        self.sessions |= {(harness, id): joined.get(project, project) for harness, id, project in packed["sessions"]}
        for marks, text in ((self.commands, packed["commands"]), (self.failures, packed["failures"])):
            marks.update(text[start : start + MARK_LENGTH] for start in range(0, len(text), MARK_LENGTH))
        self.problems += [Problem(path, *problem) for problem in packed["problems"]]
        self.transcripts += packed["transcripts"]
