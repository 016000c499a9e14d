"""What a session did before a step, as far as it explains the step."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from eidos.core.steps import Step
from eidos.evidence.shell.commands import split
from eidos.evidence.writes import writes

FARTHEST = 80


class Script(NamedTuple):
    """A file that the session wrote: where, and its text with that of later edits."""

    path: str
    content: str


class Past:
    """`earlier` gives the steps before this one, latest first. It is called only at need, since a hook loads them."""

    def __init__(self, earlier: Callable[[], Sequence[Step]], step: Step) -> None:
        self._earlier, self._step = earlier, step
        self._steps: Sequence[Step] | None = None

    def steps(self) -> Sequence[Step]:
        """The latest first."""
        if self._steps is None:
            self._steps = self._earlier()
        return self._steps

    def of(self, back: int) -> "Past":
        """The past of `steps()[back]`."""
        return Past(lambda: self.steps()[back + 1 :], self.steps()[back])

    def touched(self, path: str) -> bool:
        """Whether the session has read or written a file, and not deleted it since."""
        name = file_name(path)
        for step in self.steps():
            if path in step.paths and step.status == "ok":
                return True
            if name in step.command and any(_deletes(step, name)):
                return False
        return False

    def script(self, name: str) -> Script | None:
        """The file of this name, as the session last wrote it, the step itself included."""
        edits: list[str] = []
        for step in (self._step, *self.steps()):
            if (step.paths or name in step.command) and _may_write(step, name):
                for write in reversed(writes(step.unfinished() if step is self._step else step)):
                    if file_name(write.path) == name and write.action in ("write", "edit", "append"):
                        edits.append(write.content or "")
                        if write.action == "write":
                            return Script(write.path, "\n".join(reversed(edits)))
        return None

    def folder(self) -> str:
        """The last full path that the session changed to, else the reported folder if its files bear that out."""
        for step in self.steps():
            if step.status != "denied" and "cd /" in step.command and step.cwd == self._step.cwd:
                folders = [one.argv[-1] for one in split(step.command) if one.program == "cd" and one.args]
                if folders:
                    return folders[-1] if folders[-1].startswith("/") else ""
        cwd = self._step.cwd
        return cwd if any(path.startswith(cwd) for step in self.steps() for path in step.paths) else ""


def file_name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2].rpartition("\\")[2]


def _may_write(step: Step, name: str) -> bool:
    if step.kind == "edit":
        return any(path.endswith(name) for path in step.paths)
    return name in step.command and (">" in step.command or step.command.startswith(("mv ", "cp ", "sed ", "tee ")))


def _deletes(step: Step, name: str) -> Iterator[bool]:
    return (write.action == "delete" and file_name(write.path) == name for write in writes(step))
