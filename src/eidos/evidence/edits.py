"""A change to one file, and the changes that edit tools and patches describe."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from eidos.core.errors import BadInput
from eidos.core.steps import Step
from eidos.evidence.roles import Role, role_of

if TYPE_CHECKING:
    from eidos.evidence.diffs import FileDiff

WriteAction = Literal["write", "append", "edit", "delete", "restore", "capture"]

_WHOLE = ("content", "file_text", "contents")
_NEW = ("new_string", "new_str", "new_source", "insert_text", "new_text", "newText", "newString")
_OLD = ("old_string", "old_str", "old_text", "oldText", "oldString")
_PATCH = ("patch", "patchText", "input", "command", "diff", "unified_diff")
_PATH = ("file_path", "path", "notebook_path", "absolute_path", "filePath")


class Write(NamedTuple):
    """A change to one file.

    path     As the step spelt it, after any `cd` in it. Empty where the step changes files that it does not name.
    action   "restore" takes the file back from git, and "capture" fills it with a program's output.
    content  The new text, where known: the whole file for "write", a part of it otherwise.
    lines    How many were added and removed, where known.
    place    Which of a shell step's simple commands made the change.
    creates  Whether a patch says that the file is new.
    """

    path: str
    action: WriteAction
    content: str | None = None
    lines: int | None = None
    place: int = 0
    creates: bool = False

    def role(self, root: str = "") -> Role:
        """The written file's role in the project.

        `root` is the project's folder. Captured output is scratch, whatever its name.
        """
        return "scratch" if self.action == "capture" else role_of(self.path, root)


@lru_cache(maxsize=256)
def written(path: str, action: WriteAction, content: str | None) -> Write:
    """A write whose size is that of its content."""
    return Write(path, action, content, None if content is None else len(content.splitlines()))


def tool_writes(step: Step) -> list[Write]:
    """What an edit tool changes, going by the names that harnesses give to its arguments."""
    given = step.input
    path = step.paths[0] if step.paths else _text(given, _PATH) or ""
    if (whole := _text(given, _WHOLE)) is not None:
        return [written(path, "write", whole)]
    if pairs := replacements(given):
        size = sum(_lines_changed(old, new) for old, new in pairs)
        return [Write(path, "edit", "\n".join(new for _, new in pairs), size)]
    if isinstance(changes := given.get("changes"), Mapping) and changes:
        return [_listed_change(str(name), change) for name, change in changes.items()]
    return patch_writes(_text(given, _PATCH) or "") or [Write(name, "edit") for name in step.paths or (path,)]


def replacements(given: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The old and new texts among an edit tool's arguments."""
    edits = given.get("edits")
    parts = [part for part in edits if isinstance(part, Mapping)] if isinstance(edits, list) else [given]
    named = [part for part in parts if any(map(part.__contains__, _OLD + _NEW))]
    return [(_text(part, _OLD) or "", _text(part, _NEW) or "") for part in named]


def replaced_texts(step: Step, write: Write) -> list[tuple[str, str]]:
    """The old and new texts of one file's edit, from the tool's arguments or its patch. Empty where neither shows."""
    if pairs := replacements(step.input):
        return pairs
    listed = step.input.get("changes")
    own = listed.get(write.path) if isinstance(listed, Mapping) else None
    if isinstance(own, Mapping):
        files = _listed_patch(write.path, _text(own, _PATCH) or "")
    else:
        files = _patched_files(_text(step.input, _PATCH) or step.command)
    return [(hunk.text("+"), hunk.text("-")) for file in files if write.path.endswith(file.path) for hunk in file.hunks]


def patch_writes(patch: str) -> list[Write]:
    """The files that a patch changes. A renamed file is changed under both its names."""
    writes = []
    for file in _patched_files(patch):
        if file.old_path != file.path:
            writes.append(Write(file.old_path, "edit", "", 0))
        writes.append(_patch_write(file))
    return writes


def _patched_files(patch: str) -> "list[FileDiff]":
    if "*** " not in patch and "--- " not in patch:
        return []
    from eidos.evidence.diffs import parse_diff  # Most steps hold no patch, and a hook pays for each import.

    try:
        return parse_diff(patch)
    except BadInput:
        return []


def _patch_write(file: "FileDiff") -> Write:
    if file.status == "deleted":
        return Write(file.path, "delete")
    rows = list(file.changed())
    added = "".join([row.text + "\n" for row in rows if row.sign == "+"])
    new = file.status == "added"
    return Write(file.path, "write" if new else "edit", added, len(rows), creates=new)


def _listed_change(path: str, change: object) -> Write:
    fields: Mapping[str, Any] = change if isinstance(change, Mapping) else {}
    if fields.get("type") == "delete":
        return Write(path, "delete")
    if (whole := _text(fields, _WHOLE)) is not None:
        return written(path, "write", whole)
    diff = _text(fields, _PATCH)
    files = [] if diff is None else _listed_patch(path, diff)
    return _patch_write(files[0]) if files else Write(path, "edit")


def _listed_patch(path: str, hunks: str) -> "list[FileDiff]":
    """Read hunks that come without their file's header."""
    return _patched_files(f"*** Update File: {path}\n{hunks[max(hunks.find('@@'), 0) :]}")


@lru_cache(maxsize=256)
def _lines_changed(old: str, new: str) -> int:
    """Lines on one side only. Those on both are context, which an edit tool needs to find its place."""
    return len(set(old.splitlines()) ^ set(new.splitlines()))


def _text(fields: Mapping[str, Any], names: tuple[str, ...]) -> str | None:
    for name in names:
        if name in fields and isinstance(value := fields[name], str):
            return value
    return None
