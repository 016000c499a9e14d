"""Whether an edit can change what an earlier check found."""

from collections.abc import Iterator, Sequence

from eidos.core.patterns import compiled
from eidos.core.steps import Step
from eidos.evidence.edits import Write
from eidos.evidence.shell.commands import LONGEST
from eidos.evidence.timeline import FileEdit, Place, Timeline
from eidos.sources.claims.prose import name_of

_LANGUAGES = (
    ("py pyi pyx", "pytest unittest mypy pyright ruff flake8 pylint"),
    ("js jsx mjs cjs ts tsx vue svelte", "jest vitest mocha eslint tsc npm pnpm yarn bun node"),
    ("go", "go golangci-lint"),
    ("rs", "cargo"),
    ("rb", "rspec rubocop"),
    ("java kt", "mvn gradle"),
    ("cs fs", "dotnet"),
)
_NO_EFFECT = (
    ".gitignore", ".gitattributes", ".editorconfig", ".dockerignore", "codeowners", ".example", ".png", ".svg",
    ".jpg", ".gif", ".pdf", ".gitlab-ci.yml", ".sample",
)  # fmt: skip
_DATA = (".dat", ".db", ".sqlite", ".sqlite3", ".bin", ".pkl", ".zip", ".gz", ".csv")
_HASH_COMMENTS = (".py", ".pyi", ".rb", ".sh", ".yml", ".yaml", ".toml", ".cfg", ".ini", ".r", ".pl", ".ex", ".exs")
_INDENTED = (".py", ".pyi", ".yml", ".yaml", "makefile", ".hs", ".coffee", ".sass", ".fs", ".nim", ".rb", ".sh")
_SETTINGS = (".json", ".yml", ".yaml", ".toml", ".ini", ".lock")
_MANIFESTS = ("package.json", "cargo.toml", "pyproject.toml", "composer.json")
_FEW_LINES = 3
_LONGEST_PATH = 70
_EDIT_FIELDS = (("old_string", "new_string"), ("old_str", "new_str"), ("old", "new"), ("old_text", "new_text"))


def matters(write: Write, step: Step, root: str = "") -> bool:
    """Whether a write can change a result. Docs, scratch files, comments and blank lines cannot."""
    path = write.path.lower()
    if write.role(root) in ("docs", "scratch") or path.endswith(_NO_EFFECT) or ".github/" in path:
        return False
    if ("/docs/" in f"/{path}" or "/doc/" in f"/{path}") and _language(path) is None:
        return False
    if path.endswith(_DATA):
        return write.role(root) == "test"
    if path.endswith(".txt") and not any(name in path for name in ("requirements", "cmakelists", "constraints")):
        return False
    if change := _change(step):
        old, new = (_without_version(text) if path.endswith(_MANIFESTS) else text for text in change)
        return _without_layout(old, path) != _without_layout(new, path)
    return write.action != "append" or write.content is None or any(True for _ in _code(write.content, path))


def edits_since(timeline: Timeline, at: Place, tool: str = "") -> list[FileEdit]:
    """The edits after a place that are still in force, and that `tool` could notice."""
    if (key := ("in force", at)) not in timeline.memo:
        timeline.memo[key] = _in_force(timeline, at) if timeline.edits and timeline.edits[-1].at[0] >= at[0] else []
    return [edit for edit in timeline.memo[key] if _in_reach(edit.write.path, tool)]


def is_slight(edit: FileEdit, kind: str, timeline: Timeline) -> bool:
    """Whether an edit is unlikely to have changed a result: its file is unknown, or it only answers a linter.

    For lint, types and a build, so is a change of settings. For lint, so is a line or two that another check has seen.
    """
    if not edit.write.path or "$" in edit.write.path:
        return True
    if kind in ("lint", "types", "build") and edit.write.path.endswith(_SETTINGS):
        return True
    old, new = (set(text.splitlines()) for text in _change(edit.step) or ("", ""))
    small = 0 < len(new - old) <= _FEW_LINES
    if kind == "lint":
        return small and any(run.at > edit.at and run.check.result == "passed" for run in timeline.runs)
    lints = [run for run in timeline.runs if run.check.kind == "lint"]
    before = next((run for run in reversed(lints) if run.at < edit.at), None)
    asked = before is not None and before.check.result != "passed" and name_of(edit.write.path) in before.output.lower()
    asked = asked or (small and "lint" in _said_before(edit.step, timeline).lower())  # An editor may have reported it.
    return asked and bool(lints) and lints[-1].at > edit.at and not lints[-1].check.bad and edit.write.action == "edit"


def _said_before(step: Step, timeline: Timeline) -> str:
    """The last thing that the agent said before a step of the latest turn."""
    stop = timeline.turns[-1].stop
    return next((text for at, text in reversed(stop.earlier if stop else ()) if at <= step.at), "")


def shown_path(path: str, timeline: Timeline) -> str:
    """A path as a person would name it: from the project's folder, or by its end."""
    path = path.removeprefix(f"{timeline.root.rstrip('/')}/") if timeline.root else path
    return path if len(path) <= _LONGEST_PATH else f"…{path[-_LONGEST_PATH:]}"


def untried_edits(timeline: Timeline) -> list[FileEdit]:
    """The edits after which no program ran."""
    return edits_since(timeline, (timeline.last_tried, LONGEST))


def _in_force(timeline: Timeline, at: Place) -> list[FileEdit]:
    by_file: dict[str, list[FileEdit]] = {}
    for edit in timeline.edits:
        if edit.at > at and _matters(edit, timeline):
            by_file.setdefault(name_of(edit.write.path), []).append(edit)
    if not by_file:
        return []
    earlier = {edit.write.path for edit in timeline.edits if edit.at <= at and edit.write.action == "edit"}
    made = {edit.write.path for edit in timeline.edits if edit.write.action in ("write", "capture")}
    earlier, made = set(map(name_of, earlier)), set(map(name_of, made))
    left = [edits[-1] for name, edits in by_file.items() if not _undone(edits, name in made, name in earlier)]
    ran = _run_by_hand(timeline.steps[at[0] + 1 :]) if any(edit.write.action == "write" for edit in left) else set()
    return [edit for edit in left if not _is_own_script(edit, ran, timeline.root)]


def _matters(edit: FileEdit, timeline: Timeline) -> bool:
    key = edit.at, edit.write.path
    if key not in timeline.kept:
        timeline.kept[key] = matters(edit.write, edit.step, timeline.root)
    return bool(timeline.kept[key])


def _run_by_hand(steps: Sequence[Step]) -> set[str]:
    """The names of the files that some steps gave to an interpreter. What runs follows a heredoc."""
    later = " ".join(step.command[-300:] if "<<" in step.command else step.command[:300] for step in steps)
    return {name_of(path) for path in compiled(r"\b(?:python[\d.]*|node|ruby|bash|sh) (\S+)").findall(later)}


def _undone(edits: Sequence[FileEdit], made_here: bool, edited_before: bool) -> bool:
    last = edits[-1].write
    if last.action == "delete":  # Clearing away the session's own files, or what a build left.
        loose = "/" not in last.path or "*" in last.path
        return made_here or loose or _language(last.path) is None or last.role() == "test"
    if last.action == "restore":
        return not edited_before and (len(edits) > 1 or last.role() == "test" or not last.path)
    if last.action == "write" and last.content is None and edits[-1].step.kind == "shell":
        return len(edits) > 1 or _language(last.path) is None  # A backup was copied back, or a result put in place.
    first, final = (_change(edits[0].step), _change(edits[1].step)) if len(edits) == 2 else (None, None)
    return first is not None and final is not None and first == final[::-1]


def _is_own_script(edit: FileEdit, ran: set[str], root: str) -> bool:
    """Whether a file was written to be run by hand, as a demo or a one-off check."""
    name, path = name_of(edit.write.path), "/" + edit.write.path.removeprefix(root)
    by_hand = name in ran or name.startswith(("demo", "example", "debug", "verify", "check_", "try_"))
    return "/example/" in path or "/examples/" in path or (edit.write.action == "write" and by_hand)


def _language(path: str) -> str | None:
    suffix = path.rpartition(".")[2]
    known = (tools for suffixes, tools in _LANGUAGES if suffix in suffixes.split())
    return next(known, "" if suffix in ("c", "h", "cc", "cpp", "hpp", "php", "swift") else None)


def _in_reach(path: str, tool: str) -> bool:
    if not tool:
        return True
    program, language = tool.partition(" ")[0], _language(path)
    return not language or program in language.split() or not any(program in tools.split() for _, tools in _LANGUAGES)


def _change(step: Step) -> tuple[str, str] | None:
    """The text before and after, where an edit tool gives both."""
    for old, new in _EDIT_FIELDS:
        if isinstance(step.input.get(old), str) and isinstance(step.input.get(new), str):
            return step.input[old], step.input[new]
    patch = next((text for text in step.input.values() if isinstance(text, str) and "\n@@" in text), None)
    if patch is None or step.kind != "edit":
        return None
    lines = [line for line in patch.splitlines() if not line.startswith(("+++", "---"))]
    before, after = ("\n".join(line[1:] for line in lines if line.startswith(sign)) for sign in "-+")
    return before, after


def _without_version(manifest: str) -> str:
    """A manifest without the number of the package's own version."""
    return compiled(r'(?m)^\s*"?version"? ?[:=] ?"[\w.-]+"').sub("", manifest)


def _without_layout(text: str, path: str) -> str:
    """Code without what a formatter changes. Indentation stays where it has a meaning, and strings stay whole."""
    if path.endswith(_INDENTED):
        return "\n".join(_code(text, path))
    pieces = " ".join(_code(text, path)).replace("'", '"').split('"')
    pieces[::2] = (
        "".join(piece.split()).replace(",)", ")").replace(",]", "]").replace(",}", "}") for piece in pieces[::2]
    )
    return '"'.join(pieces)


def _code(text: str, path: str) -> Iterator[str]:
    """The lines without comments, docstrings and blank space."""
    hashed = path.endswith(_HASH_COMMENTS)
    if path.endswith(".py"):
        parts = text.split('"""')
        text = "".join(
            part for at, part in enumerate(parts) if at % 2 == 0 or parts[at - 1].rstrip().endswith(("=", "("))
        )
    starts, inline = (("#",), " # ") if hashed else (("//", "/*", "* ", "*/", "<!--", "-- "), " // ")
    lines = (line.partition(inline)[0].rstrip() for line in text.splitlines() if line.strip() != "*")
    return (line if hashed else line.strip() for line in lines if line and not line.lstrip().startswith(starts))
