"""Whether a command or an edit lies in the session's own project, and within an instruction's reach."""

import os
import posixpath
from fnmatch import fnmatchcase
from functools import lru_cache

from eidos.config.project import nearest, project_id
from eidos.core.steps import Session
from eidos.evidence.facts import Facts
from eidos.evidence.roles import role_of
from eidos.sources.instructions.book import Instruction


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


def covers(instruction: Instruction, path: str) -> bool:
    """Whether an edit of a file is one that an instruction is about."""
    if instruction.folder and not path.startswith(f"{instruction.folder}/"):
        return False
    return not instruction.obligation.paths or any(path_fits(one, path) for one in instruction.obligation.paths)


def path_fits(pattern: str, path: str) -> bool:
    """Whether a path is, or lies in, what an instruction names. "~a b" is any path that holds both words.

    >>> [path_fits(one, "web/src/gen/api.ts") for one in ("src/gen/", "*.ts", ".ts", "web/**/*.{js,ts}", "~api", "ge")]
    [True, True, True, True, True, False]
    """
    if pattern.startswith("~"):
        return all(word in path.lower() for word in pattern[1:].split())
    before, brace, rest = pattern.partition("{")
    if brace and "}" in rest:
        choices, _, after = rest.partition("}")
        return any(path_fits(before + choice + after, path) for choice in choices.split(",")[:20])
    pattern = pattern.removeprefix("./").strip("/").replace("**/", "*")
    if pattern.startswith(".") and "/" not in pattern and path.endswith(pattern):
        return True
    return fnmatchcase(f"/{path}/", f"*/{pattern}/*")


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
