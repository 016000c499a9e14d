"""What a stretch of steps amounts to: what it changed, what it checked, and what it repeated."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.core.steps import Item, Prompt, Step
from eidos.evidence.runners.checks import Check, checks_of
from eidos.evidence.shell.commands import split
from eidos.evidence.writes import Write, WriteTracker

# Programs that look at files or move them about. Running one shows nothing about whether the work is right.
_HANDLING = """apply_patch awk cat cd chmod cp cut diff du echo export false fd file find git grep head ln ls mkdir
    mv nl od patch perl printf pwd rg rm sed set sleep sort source stat tail tee touch tr tree true uniq wc which xxd"""
_RUNS_NOTHING = frozenset(("", *_HANDLING.split()))


class Work(NamedTuple):
    """`changes` and `checks` come with the index of their step. A change is to a source file that is still there."""

    steps: Sequence[Step]
    changes: Sequence[tuple[int, Write]]
    checks: Sequence[tuple[int, Check]]

    @property
    def last_change(self) -> int:
        return self.changes[-1][0] if self.changes else 0


def work_of(steps: Sequence[Step], root: str = "") -> Work:
    """`root` is the project's folder."""
    tracker = WriteTracker()
    changes: list[tuple[int, Write]] = []
    checks: list[tuple[int, Check]] = []
    deleted: dict[str, int] = {}
    for index, step in enumerate(steps):
        for write in tracker.writes(step):
            if write.action == "delete":
                deleted[write.path.rstrip("/")] = len(changes)
            elif write.action != "restore" and write.role(root) == "source":
                changes.append((index, write))
        if found := checks_of(step):
            checks += [(index, check) for check in found]
    lasting = [change for place, change in enumerate(changes) if _deleted_at(change[1].path, deleted) <= place]
    return Work(steps, lasting, checks)


def latest_work(history: Sequence[Item], root: str = "") -> Work:
    """The work that the last message is about.

    That is the latest turn. One that changed nothing ("commit it") is read with those before it, back to one that did.
    """
    steps: list[Step] = []
    tried = 0
    for item in reversed(history):
        if isinstance(item, Step):
            steps.append(item)
        elif isinstance(item, Prompt) and item is not history[0] and len(steps) > tried:
            if work_of(steps[tried:][::-1], root).changes:
                break
            tried = len(steps)
    return work_of(steps[::-1], root)


def exercises(step: Step) -> bool:
    """Whether a step ran a program, as opposed to reading, editing or moving files."""
    return step.kind == "shell" and any(one.program not in _RUNS_NOTHING for one in split(step.command))


def failed(step: Step) -> bool:
    """A refusal or an interruption is the user's doing, and no failure."""
    return step.status in ("error", "timeout") or any(check.bad for check in checks_of(step))


def call_of(step: Step) -> str:
    """What is the same when an agent makes a call again."""
    return step.command or f"{step.tool} {step.input}"


def _deleted_at(path: str, deleted: dict[str, int]) -> int:
    """When a file, or the folder that it is in, was last deleted."""
    return max(deleted.get(path, 0), deleted.get(path.rpartition("/")[0], 0), deleted.get(path.partition("/")[0], 0))
