"""Asking git about the files of a project. Where git cannot answer, the answer is empty."""

import os
import subprocess

_PATIENCE = 10  # seconds
_SETTINGS = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "core.quotePath=false")
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}


def ask_git(root: str, *arguments: str, given: str = "") -> bytes:
    """What a git command prints in a repository's root, with `given` as its input."""
    if not os.path.exists(os.path.join(root, ".git")):
        return b""
    try:
        command, environment = ["git", *_SETTINGS, *arguments], os.environ | _ENVIRONMENT
        done = subprocess.run(
            command,
            cwd=root,
            env=environment,
            input=given.encode(),
            capture_output=True,
            timeout=_PATIENCE,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return b""
    return done.stdout


def tracked_files(root: str, *patterns: str) -> list[str]:
    """The files in the index, or those that some patterns match."""
    return os.fsdecode(ask_git(root, "ls-files", "-z", "--", *patterns)).split("\0")[:-1]
