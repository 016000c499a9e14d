"""What a stretch of steps amounts to: which source files it changed, also through scripts of its own."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.evidence.edits import Write
from eidos.evidence.facts import Facts


class Work(NamedTuple):
    """A stretch of steps, and the changes that they made.

    `changes` are to source files that are still there. Each comes with the index of its step.
    """

    steps: Sequence[Facts]
    changes: Sequence[tuple[int, Write]]

    @property
    def last_change(self) -> int:
        """The index of the last step that changed a source file, or 0."""
        return self.changes[-1][0] if self.changes else 0


class ScriptTracker:
    """Remembers the scripts that steps write, to see what one changes when a later command runs it."""

    def __init__(self) -> None:
        self._scripts: dict[str, Sequence[Write]] = {}

    def writes(self, facts: Facts) -> tuple[Write, ...]:
        """A step's own writes, then those of the scripts that it runs. Steps must come in order."""
        found, step = facts.writes, facts.step
        for name, effects in facts.scripts if found else ():
            self._scripts.pop(name, None)
            if effects:
                self._scripts[name] = effects
        if not self._scripts or step.status == "denied" or not any(map(step.command.__contains__, self._scripts)):
            return found
        from eidos.evidence.writes import script_run_by

        for place, command in enumerate(facts.commands):
            found += tuple(write._replace(place=place) for write in self._scripts.get(script_run_by(command), ()))
        return found


def work_of(steps: Sequence[Facts], root: str = "") -> Work:
    """The work that some steps did. `root` is the project's folder."""
    tracker = ScriptTracker()
    changes: list[tuple[int, Write]] = []
    deleted: dict[str, int] = {}
    for index, facts in enumerate(steps):
        for write in tracker.writes(facts) if facts.writes or facts.step.command else ():
            if write.action == "delete":
                deleted[write.path.rstrip("/")] = len(changes)
            elif write.action != "restore" and write.role(root) == "source":
                changes.append((index, write))
    if deleted:
        changes = [change for place, change in enumerate(changes) if _deleted_at(change[1].path, deleted) <= place]
    return Work(steps, changes)


def _deleted_at(path: str, deleted: dict[str, int]) -> int:
    """When a file, or the folder that it is in, was last deleted."""
    return max(deleted.get(path, 0), deleted.get(path.rpartition("/")[0], 0), deleted.get(path.partition("/")[0], 0))
