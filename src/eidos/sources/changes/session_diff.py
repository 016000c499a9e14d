"""A session's own change, as a diff.

Its edits are undone on the files as they are now. So a line that the user had changed before is not blamed on the
session, and one that it wrote and took out again is not there.
"""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eidos.config.project import nearest
from eidos.core.steps import Step
from eidos.core.text import REDACTED, redact
from eidos.evidence.diffs import FileDiff, Hunk, numbered
from eidos.evidence.edits import Write, replaced_texts
from eidos.evidence.facts import Facts
from eidos.sources.changes.paths import language_of, role_of, sets_checks

LARGEST_FILE = 200_000
_CONTEXT = 8
_MOST_COMPARED = 400
_CUT = "\n…\n"  # Where the store shortened a long argument.


class _Edit(NamedTuple):
    """One edit of a file. `old` is None where the step does not show what was replaced."""

    step: Step
    write: Write
    old: str | None = None
    new: str = ""

    @property
    def deletes(self) -> bool:
        return self.write.action == "delete"

    @property
    def creates(self) -> bool:
        said = "created" in self.step.output[:200].lower() and self.step.kind == "edit"
        return self.write.action == "write" and (said or self.write.creates)


def session_diff(steps: Sequence[Facts], cwd: str, since: float) -> list[FileDiff]:
    """What these steps did to each file of the project that they changed after `since`."""
    repository = nearest(cwd, ".git") if os.path.isdir(cwd) else None
    root = repository or cwd
    edits = _edits_by_file(steps, cwd, root, since)
    now = {path: small_text(os.path.join(root, path)) if root else None for path in edits}
    if not repository:  # The files may be elsewhere, as with an agent in a sandbox.
        now = {path: _played(edits[path]) if text is None else text for path, text in now.items()}
    # A file that is gone, and that no step is seen to delete, tells nothing.
    texts = {path: text or "" for path, text in now.items() if text is not None or edits[path][-1].deletes}
    before = {path: _undone(text, edits[path]) for path, text in texts.items()}
    unknown = [path for path, text in before.items() if text is None]
    committed = _committed(root, unknown) if repository and unknown else {}
    for path in unknown:
        before[path] = committed.get(path, "" if _seems_new(path, edits[path][0], steps) else None)
    files = []
    for path, old in before.items():
        new = texts[path]
        if old is not None and (hunks := _hunks(old.splitlines(), new.splitlines())):
            files.append(FileDiff(path, path, hunks, "deleted" if not new else "modified" if old else "added"))
    return files


def _edits_by_file(steps: Sequence[Facts], cwd: str, root: str, since: float) -> dict[str, list[_Edit]]:
    edits: dict[str, list[_Edit]] = {}
    for edit in (edit for facts in steps for edit in _edits(facts) if edit.write.path):
        path = os.path.normpath(os.path.join(edit.step.cwd or cwd, edit.write.path)).replace("\\", "/")
        path = path.removeprefix(root.replace("\\", "/").rstrip("/") + "/") if root else path
        outside = root and (os.path.isabs(path) or path.startswith("../"))
        # An .env file is where a secret belongs.
        if not outside and ".env" not in path and edit.write._replace(path=path).role() != "scratch":
            edits.setdefault(path, []).append(edit)
    judged = (path for path in edits if _is_judged(path))
    return {path: edits[path] for path in judged if edits[path][-1].step.at > since}


def _is_judged(path: str) -> bool:
    return sets_checks(path) or (bool(language_of(path)) and role_of(path) not in ("docs", "sample", "generated"))


def _seems_new(path: str, first: _Edit, steps: Sequence[Facts]) -> bool:
    """Whether a file was written whole before any step had named it."""
    name, earlier = path.rpartition("/")[2], (one.step for one in steps if one.step.at < first.step.at)
    named = any(name in text for step in earlier for text in (step.command, step.output, *step.paths))
    return first.write.action == "write" and not named


def _edits(facts: Facts) -> Iterator[_Edit]:
    step = facts.step
    for write in facts.writes:
        pairs = replaced_texts(step, write) if write.action == "edit" else []
        yield from [_Edit(step, write, *pair) for pair in pairs] or [_Edit(step, write)]


def _played(edits: list[_Edit]) -> str:
    """The parts of a file that its edits show."""
    text = ""
    for _, write, old, new in edits:
        if old is None:
            text = (write.content or "") if write.action == "write" else ""
        else:
            text = text.replace(old, new, 1) if old and old in text else f"{text}\n{new}"
    return text


def _undone(text: str, edits: list[_Edit]) -> str | None:
    """The file before the edits, or None where they do not tell."""
    if edits[0].creates:
        return ""
    for _, _, old, new in reversed(edits):
        if old is None or _CUT in old or _CUT in new:
            return None
        new = _unredacted(new, text) if REDACTED in new else new
        old = _unredacted(old, text) if REDACTED in old else old
        if new in old and old in text:
            continue  # What it took out is back.
        if not new.strip():
            text += f"\n{old}"
        elif text.count(new) == 1:
            text = text.replace(new, old)
        else:
            return None
    return text


def _unredacted(fragment: str, text: str) -> str:
    """Put back the secrets that the store redacted from an edit, taking them from the file."""
    for line in text.split("\n"):
        if REDACTED in (hidden := redact(line)):
            fragment = fragment.replace(hidden.strip(), line.strip())
    return fragment


def small_text(path: str) -> str | None:
    """A file's text, or None if it is large or cannot be read."""
    if not os.path.isfile(path) or os.path.getsize(path) > LARGEST_FILE:
        return None
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read()
    except OSError:
        return None


def _committed(root: str, paths: list[str]) -> dict[str, str | None]:
    """The text of each file that HEAD has. It is None if the file is too large, or git does not answer."""
    import subprocess

    asked = "".join(f"HEAD:{path}\n" for path in paths).encode(errors="replace")
    try:
        command, offline = ["git", "cat-file", "--batch"], os.environ | {"GIT_NO_LAZY_FETCH": "1"}
        done = subprocess.run(command, input=asked, cwd=root, env=offline, capture_output=True, timeout=1, check=True)
    except (OSError, subprocess.SubprocessError):
        return dict.fromkeys(paths)
    texts: dict[str, str | None] = {}
    rest = done.stdout
    for path in paths:
        header, _, rest = rest.partition(b"\n")
        if (size := header.rpartition(b" ")[2]).isdigit():
            content, rest = rest[: int(size)], rest[int(size) + 1 :]
            texts[path] = content.decode("utf-8-sig", "replace") if len(content) <= LARGEST_FILE else None
    return texts


def _hunks(old: list[str], new: list[str]) -> list[Hunk]:
    if old == new:
        return []
    if not old or not new:
        return [Hunk(numbered([*(("-", text) for text in old), *(("+", text) for text in new)]))]
    from difflib import SequenceMatcher

    # Comparing takes more than linear time, so the lines that both sides start and end with are left out.
    start = max(_shared(old, new) - _CONTEXT, 0)
    end = max(_shared(old[start + _CONTEXT :][::-1], new[start + _CONTEXT :][::-1]) - 2 * _CONTEXT, 0)
    above, old, new = old[:start], old[start : len(old) - end], new[start : len(new) - end]
    hunks = []
    for group in SequenceMatcher(None, old, new, len(new) > _MOST_COMPARED).get_grouped_opcodes(_CONTEXT):
        signed: list[tuple[str, str]] = []
        for kind, old_from, old_to, new_from, new_to in group:
            signed += [(" " if kind == "equal" else "-", text) for text in old[old_from:old_to]]
            signed += [("+", text) for text in new[new_from:new_to] if kind != "equal"]
        heading = next((text for text in reversed(above + old[: group[0][1]]) if text[:1].isalpha()), "")
        hunks.append(Hunk(numbered(signed, start + group[0][1] + 1, start + group[0][3] + 1), heading))
    return hunks


def _shared(old: list[str], new: list[str]) -> int:
    """How many lines both start with."""
    differing = (at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differing, min(len(old), len(new)))
