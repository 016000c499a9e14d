"""What a session did before a step, as far as it explains the step."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from eidos.core.lazy import lazy
from eidos.core.steps import Step
from eidos.evidence.facts import Facts
from eidos.sources.lessons.cues import is_escalated

FARTHEST = 80


class WrittenScript(NamedTuple):
    """A file that the session wrote: where, and its text with that of later edits."""

    path: str
    content: str


class EarlierSteps:
    """The steps before one, latest first. `earlier` is called only at need, since a hook has to load them."""

    def __init__(
        self, present: Facts, earlier: Callable[[], Sequence[Step]] = list, facts_of: Callable[[Step], Facts] = Facts
    ) -> None:
        self._earlier, self._present, self._facts_of = earlier, present, facts_of

    @lazy
    def steps(self) -> Sequence[Step]:
        return self._earlier()

    @property
    def cwd(self) -> str:
        return self._present.step.cwd

    @property
    def escalated(self) -> bool:
        return is_escalated(self._present.step)

    def facts(self, back: int) -> Facts:
        return self._facts_of(self.steps[back])

    def of(self, back: int) -> "EarlierSteps":
        """The steps before `steps[back]`."""
        steps = self.steps
        return EarlierSteps(self.facts(back), lambda: steps[back + 1 :], self._facts_of)

    def touched(self, path: str) -> bool:
        """Whether the session has read or written a file, and not deleted it since."""
        name = file_name(path)
        for step in self.steps:
            if path in step.paths and step.status == "ok":
                return True
            if name in step.command and any(_deletes(self._facts_of(step), name)):
                return False
        return False

    def script(self, name: str) -> WrittenScript | None:
        """The file of this name, as the session last wrote it, the step itself included."""
        edits: list[str] = []
        for facts in self._writers(name):
            for write in reversed(facts.writes):
                if file_name(write.path) == name and write.action in ("write", "edit", "append"):
                    edits.append(write.content or "")
                    if write.action == "write":
                        return WrittenScript(write.path, "\n".join(reversed(edits)))
        return None

    def folder(self) -> str:
        """The last full path that the session changed to, else the reported folder if its files bear that out."""
        cwd = self.cwd
        for step in self.steps:
            if "cd /" in step.command and step.status != "denied" and step.cwd == cwd:
                folders = [one.argv[-1] for one in self._facts_of(step).commands if one.program == "cd" and one.args]
                if folders:
                    return folders[-1] if folders[-1].startswith("/") else ""
        return cwd if any(path.startswith(cwd) for step in self.steps for path in step.paths) else ""

    def _writers(self, name: str) -> Iterator[Facts]:
        """The steps that may have written a file, latest first. The present one counts as it was meant."""
        if _may_write(present := self._present.step, name):
            yield self._present if present.status in ("ok", "unknown") else self._present.before(present.unfinished())
        for step in self.steps:
            if (step.paths or name in step.command) and _may_write(step, name):
                yield self._facts_of(step)


def file_name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2].rpartition("\\")[2]


def _may_write(step: Step, name: str) -> bool:
    if step.kind == "edit":
        return any(path.endswith(name) for path in step.paths)
    return name in step.command and (">" in step.command or step.command.startswith(("mv ", "cp ", "sed ", "tee ")))


def _deletes(facts: Facts, name: str) -> Iterator[bool]:
    return (write.action == "delete" and file_name(write.path) == name for write in facts.writes)
