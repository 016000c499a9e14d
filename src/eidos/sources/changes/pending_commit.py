"""What a command line that has not run yet is about to commit."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from eidos.evidence.diffs import Diff, FileDiff
from eidos.evidence.facts import Facts
from eidos.evidence.git import GitAct
from eidos.sources.changes.git import Repository

_SECONDS = 2.0
_UNFORESEEABLE = ("reset", "restore", "stash", "checkout", "merge", "rebase", "cherry-pick", "revert", "apply", "pull")
_VALUED = "mFCct"  # The short options of `git commit` that take a value.
_LONG_VALUED = ("--message", "--file", "--author", "--date", "--fixup", "--squash", "--trailer", "--cleanup")
_TOP = ":/"


class PendingCommit(NamedTuple):
    """The diff that a `git commit` is about to record.

    `base` is the commit that it builds on. A `merge` mostly holds other people's work.
    """

    diff: Diff
    base: str
    merge: bool


def pending_commit(facts: Facts, commit: GitAct, cwd: str) -> PendingCommit | None:
    """The index, with what `git add`, `git rm`, `-a` or named paths will put in. None if the line first moves files.

    Files that the same line writes first are left out, since their new text is not on disk yet.
    """
    earlier = [act for act in facts.git if act.place < commit.place and not act.dry_run]
    if any(act.verb in _UNFORESEEABLE and not act.new_branch for act in earlier):
        return None
    repository = Repository(_folder(cwd, commit.folder), _SECONDS)
    letters, named = _arguments(commit.args)
    only_named = bool(named) and "i" not in letters and "--include" not in commit.args
    added: list[str] = []
    updated: list[str] = []
    removed: list[str] = []
    for act in [] if only_named else earlier:
        options, paths = _arguments(act.args)
        if act.verb in ("add", "stage") and "p" not in options:
            (updated if "u" in options or "--update" in act.args else added).extend(_pathspecs(cwd, act, paths))
        elif act.verb == "rm" and paths:
            removed += _pathspecs(cwd, act, paths)
    if named or "a" in letters or "--all" in commit.args:
        (added if only_named else updated).extend(_pathspecs(cwd, commit, named))
    parts = [] if only_named else [_staged_but_for(repository, [*added, *updated])]
    parts += [repository.in_work_tree([*added, *updated])] if added or updated else []
    parts += [repository.untracked(added)] if added else []
    parts += [repository.without(removed)] if removed else []
    rewritten = {
        os.path.realpath(_folder(cwd, write.path))
        for write in facts.writes
        if write.place < commit.place and write.action != "delete"
    }
    files: dict[str, FileDiff] = {file.path: file for part in parts for file in part}
    kept = [file for file in files.values() if os.path.normpath(f"{repository.root}/{file.path}") not in rewritten]
    return PendingCommit(kept, repository.find("HEAD"), bool(repository.find("MERGE_HEAD")))


def _staged_but_for(repository: Repository, pathspecs: Sequence[str]) -> list[FileDiff]:
    """What is staged, without the files that are about to be staged anew."""
    replaced = set(repository.tracked(pathspecs)) if pathspecs else set()
    return [file for file in repository.staged() if file.path not in replaced]


def _arguments(args: Sequence[str]) -> tuple[str, list[str]]:
    """The letters of a git command's short options, and its paths.

    >>> _arguments(["-qam", "Add a cart", "--no-verify", "--", "src"])
    ('qam', ['src'])
    """
    letters, paths, words = "", list[str](), iter(args)
    for word in words:
        if word == "--":
            paths += words
        elif word in _LONG_VALUED:
            next(words, "")
        elif not word.startswith("-"):
            paths.append(word)
        elif not word.startswith("--"):
            end = next((at for at, letter in enumerate(word) if letter in _VALUED), len(word))
            letters += word[1 : end + 1]
            if end == len(word) - 1:
                next(words, "")
    return letters, paths


def _pathspecs(cwd: str, act: GitAct, paths: Sequence[str]) -> list[str]:
    """A command's paths as they read from any folder. With none, it means the whole repository."""
    folder = os.path.realpath(_folder(cwd, act.folder))
    return [path if path.startswith(":") else _folder(folder, path) for path in paths] or [_TOP]


def _folder(cwd: str, path: str) -> str:
    return os.path.join(cwd, os.path.expanduser(path))
