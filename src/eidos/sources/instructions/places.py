"""Whether a command or an edit lies in the session's own project."""

import os
import posixpath
from functools import lru_cache

from eidos.config.project import nearest, project_id
from eidos.core.steps import Session
from eidos.evidence.facts import Facts
from eidos.evidence.roles import role_of


def relative(session: Session, facts: Facts, path: str) -> str | None:
    """A path that a step names, from the root of the project or of its worktree. None if it lies elsewhere."""
    if path.startswith(("$", "~", "`")):
        return None
    start = facts.step.cwd or session.cwd or "/"
    return _relative(session.project, _slashed(session.cwd), _slashed(path if _is_whole(path) else f"{start}/{path}"))


def in_project(session: Session, facts: Facts, folder: str) -> bool:
    """Whether a command that ran in `folder` ran in the project, and not in a repository made on the spot."""
    makes_one = "init" in facts.step.command and any(act.verb == "init" for act in facts.git)
    return not makes_one and relative(session, facts, folder) is not None


def edited_paths(session: Session, facts: Facts) -> list[str]:
    """The project's files that a step changes, without scratch files."""
    paths = (relative(session, facts, write.path) for write in facts.writes if write.path and write.action != "capture")
    return [path for path in paths if path and (role_of(path) != "scratch" or path.startswith(".claude/skills"))]


@lru_cache(maxsize=4096)
def _relative(project: str, cwd: str, path: str) -> str | None:
    if root := _repository(path):
        if project_id(root) == project or _holds(root, cwd):
            return path[len(root) + 1 :]
        if len(root) > len(cwd) or not _holds(cwd, path):
            return None
    root = _slashed(project) if _holds(_slashed(project), cwd) else cwd
    if cwd == "." or _holds(root, path):
        inside = path[len(root) + 1 :] if cwd != "." else path.lstrip("/")
        return inside.split("/", 3)[-1] if inside.startswith(".claude/worktrees/") else inside
    return "" if _holds(path, cwd) and path.count("/") > 2 else None


def _repository(path: str) -> str:
    """The repository on this machine that holds a path."""
    return _slashed(nearest(path, ".git") or "") if os.path.isabs(path) and nearest(path, ".git") else ""


def _holds(folder: str, path: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def _is_whole(path: str) -> bool:
    return path.startswith(("/", "\\")) or path[1:2] == ":"


def _slashed(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))
