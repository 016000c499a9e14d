"""Finding the folder of a Gemini CLI chat, which records only the folder's SHA-256."""

import hashlib
import os
from collections.abc import Iterator

from eidos.config.files import MEGABYTE, read_text
from eidos.core.errors import BadInput
from eidos.harnesses.fields import Row, content_text, embedded, mapping, mappings, text

_LONGEST_PATH = 1024
_WORKSPACES = ("**Workspace Directories:**\n  - ", "I'm currently working in the directory: ")


def project_folder(path: str, digest: str, messages: list[Row]) -> str:
    """The folder that the CLI noted beside its chats or told the model, else a known one with that hash, else ""."""
    chats = os.path.dirname(os.path.abspath(path))
    state = os.path.dirname(chats if os.path.basename(chats) == "chats" else os.path.dirname(chats))
    if noted := _read(os.path.join(state, ".project_root")).strip():
        return noted
    opening = content_text(messages[0].get("content")) if messages else ""
    for cue in _WORKSPACES:
        if cue in opening:
            return opening.partition(cue)[2].partition("\n")[0].strip()
    return next((folder for folder in _known_folders(state, messages) if _digest(folder) == digest), "")


def _known_folders(state: str, messages: list[Row]) -> Iterator[str]:
    registry = embedded(_read(os.path.join(os.path.dirname(os.path.dirname(state)), "projects.json")))
    yield from mapping(registry.get("projects"))
    calls = (call for message in messages for call in mappings(message.get("toolCalls")))
    paths = (text(value) for call in calls for value in mapping(call.get("args")).values())
    for path in dict.fromkeys([*(path for path in paths if len(path) < _LONGEST_PATH), os.getcwd()]):
        if path.startswith("/") or path[1:3] == ":\\":
            yield from (path[:end] for end, character in enumerate(path + "/") if end and character in "/\\")


def _digest(folder: str) -> str:
    return hashlib.sha256(folder.encode("utf-8", "replace")).hexdigest()


def _read(path: str) -> str:
    try:
        return read_text(path, 4 * MEGABYTE) if os.path.isfile(path) else ""
    except BadInput:
        return ""
