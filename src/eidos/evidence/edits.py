"""A change to one file, and the changes that edit tools and patches describe."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from eidos.core.steps import Step
from eidos.evidence.roles import Role, role_of

Action = Literal["write", "append", "edit", "delete", "restore", "capture"]

_WHOLE = ("content", "file_text", "contents")
_NEW = ("new_string", "new_str", "new_source", "insert_text", "new_text", "newText")
_OLD = ("old_string", "old_str", "old_text", "oldText")
_PATCH = ("patch", "input", "command", "diff", "unified_diff")
_PATH = ("file_path", "path", "notebook_path", "absolute_path", "filePath")
_ENVELOPE: Mapping[str, Action] = {"*** Add File": "write", "*** Update File": "edit", "*** Delete File": "delete"}
_NO_FILE = "/dev/null"


class Write(NamedTuple):
    """A change to one file.

    path     As the step spelt it, after any `cd` in it. Empty where the step changes files that it does not name.
    action   "restore" takes the file back from git, and "capture" fills it with a program's output.
    content  The new text, where known: the whole file for "write", a part of it otherwise.
    lines    How many were added and removed, where known.
    place    Which of a shell step's simple commands made the change.
    """

    path: str
    action: Action
    content: str | None = None
    lines: int | None = None
    place: int = 0

    def role(self, root: str = "") -> Role:
        """`root` is the project's folder. Captured output is scratch, whatever its name."""
        return "scratch" if self.action == "capture" else role_of(self.path, root)


@lru_cache(maxsize=256)
def written(path: str, action: Action, content: str | None) -> Write:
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


def patch_writes(patch: str) -> list[Write]:
    """The files of a unified diff, or of the `*** Begin Patch` envelope that `apply_patch` takes."""
    lines = patch.splitlines()
    heads = list(_envelope_heads(lines) if "*** Begin Patch" in patch else _diff_heads(lines))
    ends = [head[0] for head in heads[1:]] + [len(lines)]
    return [_patched(path, action, lines[body:end]) for (_, body, path, action), end in zip(heads, ends, strict=False)]


def _envelope_heads(lines: list[str]) -> Iterator[tuple[int, int, str, Action]]:
    """For each file: where its header starts, where its body starts, its path, and what happens to it."""
    for place, line in enumerate(lines):
        label, _, path = line.partition(": ")
        if label in _ENVELOPE:
            yield place, place + 1, path.strip(), _ENVELOPE[label]
        elif label == "*** Move to":
            yield place, place + 1, path.strip(), "edit"


def _diff_heads(lines: list[str]) -> Iterator[tuple[int, int, str, Action]]:
    for place, line in enumerate(lines[1:]):
        if line.startswith("+++ ") and lines[place].startswith("--- "):
            old, new = (header[4:].partition("\t")[0].strip().strip('"') for header in (lines[place], line))
            if new == _NO_FILE:
                yield place, place + 2, old.removeprefix("a/"), "delete"
            else:
                yield place, place + 2, new.removeprefix("b/"), "write" if old == _NO_FILE else "edit"


def _patched(path: str, action: Action, body: list[str]) -> Write:
    if action == "delete":
        return Write(path, action)
    added = [line[1:] + "\n" for line in body if line.startswith("+")]
    return Write(path, action, "".join(added), len(added) + sum(line.startswith("-") for line in body))


def _listed_change(path: str, change: object) -> Write:
    fields: Mapping[str, Any] = change if isinstance(change, Mapping) else {}
    if fields.get("type") == "delete":
        return Write(path, "delete")
    if (whole := _text(fields, _WHOLE)) is not None:
        return written(path, "write", whole)
    diff = _text(fields, _PATCH)
    return Write(path, "edit") if diff is None else _patched(path, "edit", diff[diff.find("@@") :].splitlines())


@lru_cache(maxsize=256)
def _lines_changed(old: str, new: str) -> int:
    """Lines on one side only. Those on both are context, which an edit tool needs to find its place."""
    return len(set(old.splitlines()) ^ set(new.splitlines()))


def _text(fields: Mapping[str, Any], names: tuple[str, ...]) -> str | None:
    for name in names:
        if name in fields and isinstance(value := fields[name], str):
            return value
    return None
