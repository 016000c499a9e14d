"""Which project a folder belongs to. Git's files are read directly, since a hook cannot afford a subprocess."""

import json
import os

from eidos.config.home import find_home

JOINED_FILE = "projects.json"


def project_id(folder: str) -> str:
    """The id of a folder's project, or of the project that it has been joined to."""
    own = own_project_id(folder)
    try:
        joined = json.loads(_read(find_home().path(JOINED_FILE)) or "{}")[own]
    except (ValueError, LookupError, TypeError):
        return own
    return joined if isinstance(joined, str) else own


def own_project_id(folder: str) -> str:
    """The normalised git remote, else git's common directory, else the folder. Worktrees and teammates share it."""
    if not os.path.isdir(folder):  # A transcript may come from another machine.
        return folder.rstrip("/\\") or folder
    folder = os.path.realpath(folder)
    root = nearest(folder, ".git")
    if root is None:
        return folder
    common = _common_directory(os.path.join(root, ".git"))
    return normalise_remote(_remote(common)) or common


def checkout_of(folder: str) -> str:
    """The top of the work tree that a session's folder lies in. A folder that is gone stands for itself."""
    return (nearest(folder, ".git") if os.path.isdir(folder) else None) or folder


def project_name(project: str) -> str:
    """A short name to show."""
    parts = [part for part in project.replace("\\", "/").split("/") if part and part != ".git"]
    return "everywhere" if project == "*" else parts[-1] if parts else project


def current_branch(folder: str) -> str:
    """The branch that is checked out in a folder's work tree, or "" where there is none."""
    if (root := nearest(folder, ".git") if os.path.isdir(folder) else None) is None:
        return ""
    head = _read(os.path.join(_git_directory(os.path.join(root, ".git")), "HEAD"))
    return head.partition("ref: refs/heads/")[2].strip()


def nearest(folder: str, name: str) -> str | None:
    """The closest folder, from this one upward, that holds `name`."""
    while not os.path.exists(os.path.join(folder, name)):
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return None
    return folder


def normalise_remote(url: str) -> str:
    """One spelling for HTTPS and SSH remotes, without credentials. A local path gives "".

    >>> normalise_remote("git@Example.org:Shop/API.git")
    'example.org/shop/api'
    """
    scheme, has_scheme, rest = url.partition("://")
    authority, separator, path = rest.partition("/") if has_scheme else url.partition(":")
    if scheme == "file" or not separator or len(authority) < 2 or (not has_scheme and "/" in authority):
        return ""
    host = authority.rpartition("@")[2].partition(":")[0]
    return f"{host}/{path.strip('/')}".lower().removesuffix(".git")


def _git_directory(git: str) -> str:
    """The directory that a work tree's `.git` is, or points to."""
    return (
        os.path.join(os.path.dirname(git), _read(git).removeprefix("gitdir:").strip()) if os.path.isfile(git) else git
    )


def _common_directory(git: str) -> str:
    git = _git_directory(git)
    return os.path.realpath(os.path.join(git, _read(os.path.join(git, "commondir")).strip()))


def _remote(common: str) -> str:
    remotes: dict[str, str] = {}
    section = ""
    for line in map(str.strip, _read(os.path.join(common, "config")).splitlines()):
        name, _, value = line.partition("=")
        if line.startswith("["):
            section = line
        elif section.startswith("[remote ") and name.strip().lower() == "url":
            remotes.setdefault(section, value.strip().strip('"'))
    return remotes.get('[remote "origin"]') or next(iter(remotes.values()), "")


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read(1 << 20)
    except OSError:
        return ""
