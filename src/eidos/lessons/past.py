"""What a session did before a step, as far as it explains the step."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from eidos.core.steps import Item, Step
from eidos.shell.commands import split
from eidos.shell.writes import writes

_FARTHEST = 80


class Script(NamedTuple):
    """A file that the session wrote: where, and its text with that of later edits."""

    path: str
    content: str


class Past:
    """`history` is asked for only when it is needed, since a hook has to load it."""

    def __init__(self, history: Callable[[], Sequence[Item]], step: Step) -> None:
        self._history, self._step = history, step

    def steps(self) -> Iterator[Step]:
        """The latest first."""
        at = self._step.at
        return (item for item in self._history()[: -_FARTHEST - 1 : -1] if isinstance(item, Step) and item.at < at)

    def of(self, step: Step) -> "Past":
        return Past(self._history, step)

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
        for step in (self._step.unfinished(), *self.steps()):
            if _may_write(step, name):
                for write in reversed(writes(step)):
                    if file_name(write.path) == name and write.action in ("write", "edit", "append"):
                        edits.append(write.content or "")
                        if write.action == "write":
                            return Script(write.path, "\n".join(reversed(edits)))
        return None

    def folder(self) -> str:
        """The last full path that the session changed to."""
        for step in self.steps():
            if step.status != "denied" and "cd /" in step.command:
                folders = [one.argv[-1] for one in split(step.command) if one.program == "cd" and one.args]
                if folders:
                    return folders[-1] if folders[-1].startswith("/") else ""
        return ""


def file_name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2].rpartition("\\")[2]


def _may_write(step: Step, name: str) -> bool:
    if step.kind == "edit":
        return any(path.endswith(name) for path in step.paths)
    return name in step.command and (">" in step.command or step.command.startswith(("mv ", "cp ", "sed ", "tee ")))


def _deletes(step: Step, name: str) -> Iterator[bool]:
    return (write.action == "delete" and file_name(write.path) == name for write in writes(step))
