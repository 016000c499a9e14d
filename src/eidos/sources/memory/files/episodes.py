"""What a finished turn leaves behind: its prompt's keywords, the files that it touched and the checks that passed."""

import posixpath
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, takewhile
from typing import Any, NamedTuple

from eidos.config.project import checkout_of, current_branch
from eidos.core.events import key_of
from eidos.core.moments import Moment
from eidos.core.steps import Prompt, Session, Step
from eidos.core.text import excerpt
from eidos.evidence.facts import Facts
from eidos.evidence.roles import role_of
from eidos.loop.scene import Scene, ThreadSoFar
from eidos.sources.memory.keywords import commonest, keywords
from eidos.sources.memory.scratch import is_present

SOURCE, NAME = "learning", "files"
MOST_RECALLED = 5
_MOST_FILES, _MOST_WORDS, _MOST_CHECKS = 24, 24, 2
_LONGEST_PATH, _LONGEST_CHECK, _LONGEST_PROMPT = 200, 100, 1_500
_SEARCH_FIELDS = frozenset(("pattern", "query", "dir_path"))  # The path of a search or a listing is not read.


class FinishedTurn(NamedTuple):
    """The files that a finished turn touched.

    `text` is its episode's, and empty if it touched no file. `opened` leaves out files that its prompt named.
    """

    text: dict[str, Any]
    opened: set[str]
    branch: str = ""


def finished_turn(thread: ThreadSoFar, moment: Moment) -> FinishedTurn:
    """Sum up the calls between the last prompt or stop and this moment."""
    history, own = thread.history, moment.name != "end"
    steps = takewhile(lambda item: isinstance(item, Step), islice(reversed(history), own, None))
    calls = [thread.facts(step) for step in steps if isinstance(step, Step)][::-1]
    edited, read = _touched(calls, thread.session.cwd)
    if not edited and not read:
        return FinishedTurn({}, set())
    prompts = (item for item in islice(reversed(history), own, None) if isinstance(item, Prompt))
    prompt = next(prompts, Prompt("", 0))
    passed = [one.command for facts in reversed(calls) for one in facts.checks if one.result == "passed"]
    text = {
        "terms": " ".join(commonest(keywords(excerpt(prompt.text, _LONGEST_PROMPT)), _MOST_WORDS)),
        "edited": edited[:_MOST_FILES],
        "read": read[: max(_MOST_FILES - len(edited), 0)],
        "checks": [one for one in dict.fromkeys(passed) if len(one) <= _LONGEST_CHECK][:_MOST_CHECKS],
    }
    opened = {path for path in edited + read if path.rpartition("/")[2] not in prompt.text}
    return FinishedTurn({name: value for name, value in text.items() if value}, opened, prompt.branch)


def branch_of(scene: Scene, recorded: str) -> str:
    """The branch that a transcript recorded, or else the one that is checked out, if the moment is now."""
    return recorded or (current_branch(scene.session.cwd) if is_present(scene) else "")


def _touched(calls: Sequence[Facts], cwd: str) -> tuple[list[str], list[str]]:
    """The project's files that some calls edited, and those that they only read. Deleted ones are left out."""
    root = checkout_of(cwd)
    edited: dict[str, None] = {}
    read: dict[str, None] = {}
    for facts in calls:
        step = facts.step
        if step.kind == "other" or step.status == "denied" or (step.kind == "edit" and step.status == "error"):
            continue
        for path in facts.reads if _SEARCH_FIELDS.isdisjoint(step.input) else ():
            read[_relative(path, step.cwd or cwd, root)] = None
        for write in facts.writes:
            path = _relative(write.path, step.cwd or cwd, root)
            if write.action == "delete":
                edited.pop(path, None)
                read.pop(path, None)
            elif write.action != "capture":
                edited[path] = None
    return [path for path in edited if path], [path for path in read if path and path not in edited]


def episodes_id(session: Session) -> str:
    """The id under which a session's episodes and recalls of files are forgotten."""
    return key_of("episodes", session.harness, session.id)[:16]


def file_id(project: str, path: str) -> str:
    """The id whose tombstone keeps a file from being recalled."""
    return key_of("recalled file", project, path)[:16]


@lru_cache(maxsize=8192)
def _relative(path: str, folder: str, root: str) -> str:
    """A path from the project's root, or "" for one that is outside it, is scratch, or names no single file."""
    path, folder, root = (one.replace("\\", "/") for one in (path, folder, root))
    if not path or path.startswith("~") or path.endswith("/") or any(mark in path for mark in "*?$\n"):
        return ""
    full = posixpath.normpath(path if path[1:2] == ":" else posixpath.join(folder, path))
    inside = full.removeprefix(root.rstrip("/") + "/") if root else full
    if (root and inside == full) or inside.startswith(("/", "../", "node_modules/")) or len(inside) > _LONGEST_PATH:
        return ""
    return "" if role_of(inside) == "scratch" else inside
