"""What a folder's path says about the repository that it was a worktree of, by the layouts that worktree tools use."""

import re
from typing import NamedTuple


class Layout(NamedTuple):
    """Where a worktree tool keeps a repository's worktrees.

    `group` is the start of the path that all worktrees of one repository share.

    Where the tool keeps them in or beside the main checkout, that is `group` itself. Where it keeps them in a folder
    of its own, `name` is the repository's.
    """

    group: str
    name: str = ""


_NAME, _BELOW = r"(?P<name>[^/]+)", r"(?:/|$)"
# Each pattern, with a path that it matches. The first to match counts.
_ELSEWHERE = (
    (rf"/conductor/workspaces/{_NAME}(?=/.)", "/home/ann/conductor/workspaces/shop/oslo"),
    (rf"/\.(?:cursor|superset|windsurf)/worktrees/{_NAME}(?=/.)", "/home/ann/.cursor/worktrees/shop/a1b"),
    (rf"/\.claude-worktrees/{_NAME}(?=/.)", "/home/ann/.claude-worktrees/shop/brave-bell"),
    (
        rf"(?P<task>/(?:\.codex|vibe-kanban)/worktrees/[^/]+)/{_NAME}(?={_BELOW})",
        "/home/ann/.codex/worktrees/3f2a/shop",
    ),
)
_BESIDE = (
    (r"/\.(?:claude|gemini|opencode)/worktrees/.", "/code/shop/.claude/worktrees/fix-cart"),
    (r"/\.(?:worktrees?|trees|wt|conductor)/.", "/code/shop/.worktrees/fix-cart"),
    (r"(?<=[^/])(?:\.|-|__)worktrees/.", "/code/shop.worktrees/fix-cart"),
)
EXAMPLES = tuple(example for _, example in (*_ELSEWHERE, *_BESIDE))
_HOME = r"(?i)(?:[a-z]:|/mnt/[a-z])?(?:/(?:home|users)(?:/[^/]+)?|/root|/tmp|/private/tmp|/var/home/[^/]+)?/?"


def layout_of(folder: str) -> Layout | None:
    """
    >>> layout_of("/code/shop/.worktrees/fix-cart"), layout_of("/code/shop")
    (Layout(group='/code/shop', name=''), None)
    """
    path = folder.replace("\\", "/")
    for pattern, _ in _ELSEWHERE:
        if found := re.search(pattern, path):
            if task := found.groupdict().get("task"):  # The task's own folder comes before the repository's name.
                shared = found.start() + task.rindex("/") + 1
                return Layout(folder[:shared] + found["name"], found["name"])
            return Layout(folder[: found.end()], found["name"])
    for pattern, _ in _BESIDE:
        if (found := re.search(pattern, path)) and not is_home(folder[: found.start()]):
            return Layout(folder[: found.start()])
    return None


def is_home(folder: str) -> bool:
    """Whether a folder is a user's own or a system's top, where unrelated projects lie side by side."""
    return re.fullmatch(_HOME, folder.replace("\\", "/")) is not None
