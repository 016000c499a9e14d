"""Which files hold a project's instructions: the usual names, rule folders, nested files, and what they import."""

import os
from collections.abc import Iterator
from glob import glob
from typing import NamedTuple

from eidos.config.files import MEGABYTE, read_text
from eidos.core.errors import BadInput
from eidos.core.patterns import compiled
from eidos.sources.instructions.book import FILES, RULE_FOLDERS, Location, lies_outside
from eidos.sources.instructions.git import tracked_files

LARGEST = MEGABYTE // 4
_MOST_TEXT = MEGABYTE // 2  # A hook parses them, if only once.
_MOST_FILES = 100
_NESTED = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_NOT_OURS = frozenset(("node_modules", "vendor", "third_party", "fixtures", "testdata", "templates", "template"))


class InstructionFile(NamedTuple):
    """An instruction file, and what it governs.

    `path` is relative to the root. A nested file governs its `folder`, and one with `globs` those files.
    """

    path: str
    text: str
    changed_at: float
    folder: str = ""
    globs: tuple[str, ...] = ()

    @property
    def is_personal(self) -> bool:
        return lies_outside(self.path)


def files_at(location: Location) -> list[InstructionFile]:
    """The project's files, and then the user's own, whose paths are from the home folder or whole."""
    files, home = _files_under(location), os.path.join(os.path.realpath(os.path.expanduser("~")), "")
    seen = {os.path.join(location.root, one.path) for one in files}
    for folder, name in (os.path.split(os.path.realpath(path)) for path in location.personal):
        for file in _files_under(Location(folder, name)):
            if (path := os.path.join(folder, file.path)) not in seen:
                seen.add(path)
                short = f"~/{path.removeprefix(home)}" if path.startswith(home) else path
                files.append(file._replace(path=short.replace(os.sep, "/")))
    return files


def _files_under(location: Location) -> list[InstructionFile]:
    """Each file once, under its real name. One that cannot be read, or lies outside the root, is left out."""
    root, files = location.root, dict[str, InstructionFile]()
    waiting = [(location.file, "")] if location.file else list(_usual_files(root))
    for name, folder in waiting:  # Imports are appended as they are met.
        real = os.path.realpath(os.path.join(root, name))
        if real in files or not real.startswith(os.path.join(root, "")) or not os.path.isfile(real):
            continue
        try:
            text = read_text(real, LARGEST)
        except BadInput:
            continue
        path = os.path.relpath(real, root).replace(os.sep, "/")
        files[real] = InstructionFile(path, text, os.path.getmtime(real), folder, _globs(text))
        waiting += [(os.path.join(os.path.dirname(name), imported), folder) for imported in _imports(text)]
        if len(files) == _MOST_FILES or sum(len(one.text) for one in files.values()) > _MOST_TEXT:
            break
    return list(files.values())


def front_matter(text: str) -> str:
    """The YAML between the dashes at a file's start, if there is any."""
    found = compiled(r"(?s)---\n(.{0,5000}?)\n---(?:\n|$)").match(text)
    return found[1] if found else ""


def _usual_files(root: str) -> Iterator[tuple[str, str]]:
    yield from ((name, "") for name in (*FILES, *RULE_FOLDERS))
    for folder in RULE_FOLDERS:
        names = glob(f"{folder}/**/*.md*", root_dir=root, recursive=True)
        yield from ((name, "") for name in sorted(names) if name.endswith((".md", ".mdc")))
    for path in tracked_files(root, *(f"*/{name}" for name in _NESTED)):
        if _NOT_OURS.isdisjoint(path.split("/")):
            yield path, os.path.dirname(path).removesuffix(".claude").rstrip("/")


def _imports(text: str) -> list[str]:
    """The documents that `@path` names, outside code."""
    prose = compiled(r"(?ms)^ *```.*?^ *```|`[^`\n]*`").sub("", text) if "@" in text else ""
    return compiled(r"(?<!\S)@([\w./-]+\.(?:mdc?|txt))\b").findall(prose)


def _globs(text: str) -> tuple[str, ...]:
    """The files that a rule file is limited to. Editors write `globs: *.ts` unquoted, which is not valid YAML."""
    matter = front_matter(text)
    found = compiled(r"(?m)^(?:paths|globs|applyTo):(.*(?:\n *- .*)*)").search(matter)
    if not found or compiled(r"(?mi)^alwaysApply: *true").search(matter):
        return ()
    globs = compiled(r"""(?:\{[^{}]*\}|[^\s,"'\[\]])+""").findall(found[1])
    return () if {"**", "**/*", "*"} & {*globs} else tuple(one for one in globs if one != "-")
