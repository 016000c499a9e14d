"""What a session did before a step, as far as it explains the step."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from eidos.core.lazy import lazy
from eidos.core.steps import Step
from eidos.evidence.facts import Facts

FARTHEST = 80


class WrittenScript(NamedTuple):
    """A file that the session wrote: where, and its text with that of later edits."""

    path: str
    content: str


class EarlierSteps:
    """The steps before one, latest first. `earlier` is called only at need, since a hook has to load them."""

    def __init__(self, earlier: Callable[[], Sequence[Facts]], present: Facts) -> None:
        self._earlier, self._present = earlier, present

    @lazy
    def steps(self) -> Sequence[Facts]:
        return self._earlier()

    @property
    def cwd(self) -> str:
        return self._present.step.cwd

    @property
    def escalated(self) -> bool:
        """Whether the present call asks to run outside the harness's sandbox, in Codex's words or Claude Code's."""
        asked = self._present.step.input.get
        outside = asked("with_escalated_permissions") or asked("dangerouslyDisableSandbox")
        return bool(outside) or asked("sandbox_permissions") == "require_escalated"

    def of(self, back: int) -> "EarlierSteps":
        """The steps before `steps[back]`."""
        return EarlierSteps(lambda: self.steps[back + 1 :], self.steps[back])

    def touched(self, path: str) -> bool:
        """Whether the session has read or written a file, and not deleted it since."""
        name = file_name(path)
        for facts in self.steps:
            if path in facts.step.paths and facts.step.status == "ok":
                return True
            if name in facts.step.command and any(_deletes(facts, name)):
                return False
        return False

    def script(self, name: str) -> WrittenScript | None:
        """The file of this name, as the session last wrote it, the step itself included."""
        edits: list[str] = []
        for facts in (self._present, *self.steps):
            if (facts.step.paths or name in facts.step.command) and _may_write(facts.step, name):
                meant = facts.before(facts.step.unfinished()) if facts is self._present else facts
                for write in reversed(meant.writes):
                    if file_name(write.path) == name and write.action in ("write", "edit", "append"):
                        edits.append(write.content or "")
                        if write.action == "write":
                            return WrittenScript(write.path, "\n".join(reversed(edits)))
        return None

    def folder(self) -> str:
        """The last full path that the session changed to, else the reported folder if its files bear that out."""
        cwd = self._present.step.cwd
        for facts in self.steps:
            if facts.step.status != "denied" and "cd /" in facts.step.command and facts.step.cwd == cwd:
                folders = [one.argv[-1] for one in facts.commands if one.program == "cd" and one.args]
                if folders:
                    return folders[-1] if folders[-1].startswith("/") else ""
        return cwd if any(path.startswith(cwd) for facts in self.steps for path in facts.step.paths) else ""


def file_name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2].rpartition("\\")[2]


def _may_write(step: Step, name: str) -> bool:
    if step.kind == "edit":
        return any(path.endswith(name) for path in step.paths)
    return name in step.command and (">" in step.command or step.command.startswith(("mv ", "cp ", "sed ", "tee ")))


def _deletes(facts: Facts, name: str) -> Iterator[bool]:
    return (write.action == "delete" and file_name(write.path) == name for write in facts.writes)
