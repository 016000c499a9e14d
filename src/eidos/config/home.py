"""Where state and the user's config live. Paths are strings, because pathlib is too slow to import in a hook."""

import os
import sys
from collections.abc import Iterable

from eidos.core.errors import StoreError


class Home:
    """The folder that holds all state, and the user's config file."""

    def __init__(self, folder: str, config: str) -> None:
        self.folder, self.config = folder, config

    @property
    def store(self) -> str:
        return self.path("eidos.db")

    def path(self, *parts: str) -> str:
        return os.path.join(self.folder, *parts)


def find_home(folder: "str | os.PathLike[str] | None" = None) -> Home:
    """The given folder, else `EIDOS_HOME`, else the platform's usual places."""
    if chosen := folder or os.environ.get("EIDOS_HOME"):
        state = settings = os.path.abspath(os.path.expanduser(chosen))
    elif sys.platform == "win32":
        state = settings = _under("LOCALAPPDATA", "~/AppData/Local")
    elif sys.platform == "darwin":
        state = settings = os.path.expanduser("~/Library/Application Support/eidos")
    else:
        state, settings = _under("XDG_DATA_HOME", "~/.local/share"), _under("XDG_CONFIG_HOME", "~/.config")
    return Home(state, os.path.join(settings, "config.yaml"))


def make_private(folder: str) -> None:
    """Create a folder that its owner alone can read."""
    try:
        os.makedirs(os.path.dirname(folder), 0o700, exist_ok=True)
        os.makedirs(folder, 0o700, exist_ok=True)
    except OSError as error:
        raise StoreError(f"cannot create {folder}: {error.strerror}", "Set EIDOS_HOME to a writable folder.") from error


def replace_file(path: str, content: bytes | Iterable[bytes], mode: int = 0o600) -> None:
    """Write a file all at once, so that no reader sees half of it. A link is followed, and permissions are kept."""
    path = os.path.realpath(path)
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(
            os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), mode), "wb"
        ) as file:
            file.writelines([content] if isinstance(content, bytes) else content)
        if os.path.exists(path):
            os.chmod(draft, os.stat(path).st_mode & 0o7777)
        os.replace(draft, path)
    finally:
        if os.path.exists(draft):
            os.unlink(draft)


def _under(variable: str, default: str) -> str:
    return os.path.join(os.environ.get(variable) or os.path.expanduser(default), "eidos")
