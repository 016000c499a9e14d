"""A project's instructions, parsed once and kept in the store until one of its files changes."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from eidos.config.project import nearest
from eidos.config.settings import PROJECT_CONFIG, Config
from eidos.core.events import key_of
from eidos.core.steps import Session
from eidos.core.times import DAY
from eidos.evidence.obligations.obligation import Obligation
from eidos.evidence.obligations.stated import stated_entries
from eidos.loop.scene import Scene
from eidos.store.log import Store

BOOKS, PROJECTS = "instructions.book:", "instructions.project:"
FILES = (
    "AGENTS.md",
    "AGENTS.override.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
    ".claude/CLAUDE.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
    ".windsurfrules",
)
RULE_FOLDERS = (".claude/rules", ".cursor/rules", ".github/instructions", ".windsurf/rules", ".clinerules")
# A harness's file for all projects: the variable that moves it, the folder that it replaces, and the rest.
PERSONAL_FILES = {
    "claude": ("CLAUDE_CONFIG_DIR", "~/.claude", "CLAUDE.md"),
    "codex": ("CODEX_HOME", "~/.codex", "AGENTS.md"),
    "gemini": ("GEMINI_CLI_HOME", "~", ".gemini/GEMINI.md"),
}
_LONG_PAST = 3600.0
_READING_VERSION = 2  # Raise it when files are read differently.


def lies_outside(path: str) -> bool:
    """Whether an instruction file's path is that of one of the user's own, and so not from the project's root."""
    return path.startswith("~/") or os.path.isabs(path)


class Instruction(NamedTuple):
    """An obligation, and the lines that state it.

    path    The file, relative to the project's root. One that the user stated elsewhere has line 0, and its path says
            where: "config", "memory" or "lesson".
    folder  The folder that a nested file governs.
    spans   From when to when it stood in the files. None is always, as far as is known.
    """

    id: str
    obligation: Obligation
    path: str
    line: int
    end_line: int
    text: str
    folder: str = ""
    spans: Sequence[Sequence[float]] | None = None

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path

    @property
    def is_personal(self) -> bool:
        return lies_outside(self.path)

    def stood_at(self, at: float) -> bool:
        return self.spans is None or any(start <= at < end for start, end in self.spans)


class Location(NamedTuple):
    """Where a project's instructions are: its `root` folder, and the one `file` that the user named, if any.

    Without such a file, the user's `personal` files for all projects count too.
    """

    root: str
    file: str = ""
    personal: tuple[str, ...] = ()

    def for_harnesses(self, names: Iterable[str]) -> "Location":
        """The location with the personal files that some harnesses load."""
        places = (PERSONAL_FILES[name] for name in names if name in PERSONAL_FILES and not self.file)
        paths = (os.path.expanduser(f"{os.environ.get(moved) or usual}/{name}") for moved, usual, name in places)
        return self._replace(personal=tuple(filter(os.path.isfile, paths)))

    @property
    def name(self) -> str:
        return key_of(*self)[:16]


def open_book(scene: Scene, at: float) -> str:
    """Bring the stored book of a session's project up to date, and return its name. Empty if it holds nothing.

    Git's history is read only for a moment that is older than the files. For moments long past, one look will do.
    """
    if at > scene.store.clock() - _LONG_PAST:
        return update_book(scene.store, scene.config, scene.session, at)
    session = scene.session
    key = BOOKS, session.harness, session.project, session.cwd, str(scene.config.user.get("instructions"))
    if key not in scene.store.cache or at < scene.store.cache[key][1]:
        scene.store.cache[key] = update_book(scene.store, scene.config, session, at), at
    return str(scene.store.cache[key][0])


def update_book(store: Store, config: Config, session: Session, at: float) -> str:
    """Store a session's book anew if its files changed, and return its name as `open_book` does.

    Outside a transaction, it holds the lock only to store what it has parsed.
    """
    with store.reading():
        known = store.local(PROJECTS + session.project)
        if (location := _location_of(session, config, known and Location(*known))) is None:
            return ""
        location = location.for_harnesses([session.harness])
        book = stored_book(store, location.name)
    stale = not book or book["stamp"] != stamp_of(location, book["files"], config)
    if stale or (at < book["changed_at"] and not book["dated"]) or store.clock() > book["listed_at"] + DAY:
        from eidos.sources.instructions.compiling import refresh_book

        book = refresh_book(store, location, book, config, at)
    is_better = (
        location.file or os.path.isdir(os.path.join(location.root, ".git")) or not (known and os.path.isdir(known[0]))
    )
    if book["files"] and known != [location.root, location.file] and is_better:
        with store.writing():
            store.set_local(PROJECTS + session.project, [location.root, location.file])
    return location.name if book["instructions"] else ""


def stored_book(store: Store, name: str) -> dict[str, Any]:
    if (key := BOOKS + name) not in store.cache:
        store.cache[key] = store.local(key, {})
    book: dict[str, Any] = store.cache[key]
    return book


def instructions_of(scene: Scene, name: str | None, stated: bool) -> dict[str, Instruction]:
    """A session's instructions by id, in the order of the files. One that is said twice is the first."""
    book = stored_book(scene.store, name) if name else {}
    if "by_id" not in book:
        book["by_id"] = {}
        for id, obligation, *rest in book.get("instructions", ()):
            book["by_id"].setdefault(id, Instruction(id, Obligation.from_json(obligation), *rest))
    in_files: dict[str, Instruction] = book["by_id"]
    if not stated:
        return in_files
    said = stated_instructions(scene.store, scene.session.project)
    return {one.id: one for one in said if any(scene.now < end for _, end in one.spans or ())} | in_files


def stated_instructions(store: Store, project: str) -> list[Instruction]:
    """The preferences and the user's own lessons that a call can break, each with every span in which it held."""
    found: dict[str, Instruction] = {}
    for entry in sorted(stated_entries(store, project), key=lambda one: -one.at):
        since = entry.data.get("held_since")
        span = (entry.at, float("inf")) if since is None else (since, entry.at)
        for one in map(Obligation.from_json, entry.text["obligations"]):
            spans = [span, *(found[one.id].spans or () if one.id in found else ())]
            found[one.id] = Instruction(one.id, one, entry.data["by"], 0, 0, entry.text["sentence"], spans=spans)
    return list(found.values())


def stamp_of(location: Location, files: Sequence[str], config: Config) -> str:
    """A value that changes when any of the files, the rule folders or the settings do."""
    states = []
    for name in (*files, *location.personal, PROJECT_CONFIG, *(() if location.file else FILES + RULE_FOLDERS)):
        try:
            status = os.stat(os.path.join(location.root, os.path.expanduser(name)))
        except OSError:
            continue
        states.append((name, status.st_mtime_ns, status.st_size))
    return key_of(_READING_VERSION, states, config.user.get("instructions"))


def location_at(folder: str, file: str = "") -> Location:
    """The location of the repository that a folder lies in, or that of a named file."""
    if file:
        file = os.path.realpath(os.path.expanduser(file))
        folder = os.path.dirname(file)
    root = nearest(os.path.realpath(folder), ".git") or os.path.realpath(folder)
    return Location(root, file and os.path.relpath(file, root))


def _location_of(session: Session, config: Config, known: Location | None) -> Location | None:
    """A session in a worktree that is gone is held to the files of its project's main checkout."""
    file = config._replace(project={}).section("instructions").get("file", "")
    if file or os.path.isdir(session.cwd):
        return location_at(session.cwd, str(file))
    if known and not known.file and os.path.isdir(known.root):
        return known
    main = session.project.removesuffix(".git")
    return location_at(main) if os.path.isabs(main) and os.path.isdir(main) else None
