"""A check that is turned off or loosened in the project's pipeline or settings."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.sources.changes.change import CodeChange, Hit, HunkEdit, HunkSide, introduced, joined

_CHECK = (
    r"(?<![\w./-])(?:pytest|tox|nox|unittest|mypy|pyright|ruff|flake8|pylint|bandit|jest|vitest|mocha|eslint|tsc|"
    r"rspec|rubocop|golangci-lint|staticcheck|shellcheck|pre-commit run|playwright test|pip-audit|"
    r"(?:go|cargo|make|just|mvn|\./gradlew|dotnet|npm|pnpm|yarn|bun)(?: run)? "
    r"(?:test|vet|clippy|check|lint|typecheck|type-check|build|audit|verify))(?![\w./=-])"
)
_NOT_A_RUN = r"\b(?:install|add|echo|which|command -v|pkill|rm|grep)\b|--version|--fix\b|--write\b"
_EXCUSED = r"\|\|\s*(?:true\b|:(?:\s|$)|exit 0|echo\b(?!.*exit [1-9]))|;\s*(?:true\b|exit 0)|--exit-zero|^\t-"
_STEP_OFF = r"^\s*(?:- )?(?:continue-on-error|allow_failure|continueOnError):\s*true|^\s*(?:- )?if:\s*(?:\$\{\{ )?false"
_OPTIONAL_STEP = r"(?i)upload|codecov|coveralls|cache|notif|slack|comment|artifact|clean|nightly|experimental|badge"
# (what it does, its form in a pipeline or a settings file)
SWITCHES = (
    ("tests are left out of the run", r"--deselect\b|(?:pytest|addopts).*(?:--ignore[= ]\S*test|-k [\"']not )"),
    ("tests are left out of the run", r"-DskipTests|maven\.test\.skip|--testPathIgnorePatterns|\btest .*-skip[= ]"),
    ("a run with no tests passes", r"--passWithNoTests"),
    ("git's hooks are bypassed", r"git (?:commit|push).*--no-verify"),
    ("type errors are ignored", r"(?i)\b(?:ignore_errors\s*=|ignoreBuildErrors:|ignoreDuringBuilds:)\s*true"),
)
# (what it does, the list's name, an entry that matters)
WAIVERS = (
    (
        "a linter's rule is ignored",
        r"""["']: \[?(?:["']off|0\b)""",
        r"no-(?:undef|unused|explicit|floating|unsafe|empty)",
    ),
    (
        "a linter's rule is ignored",
        r"(?:^|\s)(?:extend[-_])?ignore\s*=",
        r"\b(?:F(?!40[135])\d{3}|E722|E9\d*|BLE001)\b",
    ),
    (
        "tests are left out of the run",
        r"testPathIgnorePatterns|\btestIgnore\b|norecursedirs",
        r"\w\.(?:test|spec)\b|tests/\w",
    ),
)
_STRICTNESS = (
    r"""(?i)\b(strict\w*|noImplicit\w+|noUnused\w+|disallow_\w+|warn_\w+|[\w@/-]+(?=["']?: \[?["'](?:error|off)))"""
    r"""["']?\s*[:=]\s*\[?["']?(true|false|error|off)\b"""
)
_THRESHOLD = r"(?i)(fail[-_]under|\b(?:branches|functions|lines|statements))[\"']?\s*[:= ]\s*(\d{1,3})\b"
_COVERAGE_GATE = ("fail-under", "fail_under", "coveragethreshold")
_SETTINGS = r"config|\.toml$|\.cfg$|\.ini$|rc(?:\.\w+)?$|package\.json$"


def disabled(change: CodeChange) -> Iterator[Hit]:
    edits = [
        edit
        for edit in change.edits("pipeline", "config", "code")
        if edit.new.file.role == "pipeline" or compiled(_SETTINGS).search(edit.new.file.path.rpartition("/")[2])
    ]
    hits = list(introduced(edits, _switches, ("",)))
    yield from hits
    running = {tool for edit in edits for _, tool in _runs(edit.new)}
    replaced = any(edit.new.lines[index].changed for edit in edits for index, _ in _runs(edit.new))
    thresholds = any(edit.new.mentions(_COVERAGE_GATE) for edit in edits)
    for edit in edits:
        if edit.old.mentions(_COVERAGE_GATE) and not thresholds and edit.old.file.diff.status == "modified":
            gone = (line for line in edit.old.lines if any(cue in line.code.lower() for cue in _COVERAGE_GATE))
            yield from (Hit(edit.old, line, "a coverage threshold is removed") for line in gone)
        yield from _loosened(edit)
        yield from _waived(edit)
        if edit.old.file.role == "pipeline" and edit.old.file.diff.status == "modified" and not replaced:
            yield from _dropped(edit, running)


def _switches(side: HunkSide) -> Iterator[Hit]:
    for index, line in enumerate(side.lines):
        text = line.text[: len(line.code)]
        if compiled(_EXCUSED).search(text) and _tool(text.replace("\t-", "\t", 1)):
            yield Hit(side, line, "a check's failure no longer fails the run")
        elif compiled(_STEP_OFF).match(text) and _is_a_check(side, index):
            yield Hit(side, line, "a pipeline step can no longer fail")
        else:
            yield from (Hit(side, line, what) for what, form in SWITCHES if compiled(form).search(text))


def _is_a_check(side: HunkSide, index: int) -> bool:
    head = index if side.lines[index].plain.startswith("- ") else next(side.parents(index), None)
    step = side.lines[max(index - 3, 0) : index + 4] if head is None else [side.lines[head], *side.body(head)]
    if compiled(r"(?i)nightly|experimental").search(" ".join(line.text for line in step)):
        return False
    return any(_tool(line.plain) for line in step) or not any(compiled(_OPTIONAL_STEP).search(one.text) for one in step)


def _tool(command: str) -> str:
    if compiled(r"\s*(?:- )?name:").match(command):
        return ""
    parts = compiled(r"&&|\|\||;").split(command)
    found = (compiled(_CHECK).search(part) for part in parts if not compiled(_NOT_A_RUN).search(part))
    return next((one[0] for one in found if one), "")


def _runs(side: HunkSide) -> Iterator[tuple[int, str]]:
    for index, line in enumerate(side.lines):
        is_dependency = (
            compiled(r"""": "[\^~<>=]*\d|^[\w-]+\s*(?:[<>=~]=|$)""").search(line.plain) and line.text[0] != "\t"
        )
        if not is_dependency and (tool := _tool(line.plain)):
            yield index, tool


def _dropped(edit: HunkEdit, running: set[str]) -> Iterator[Hit]:
    """Find a check that is commented out or removed, with no other in its place."""
    added = [line for line in edit.new.lines if line.changed and line.code]
    if all(compiled(r"\b(?:echo|true|exit 0)\b|^\W*$").search(line.plain) for line in added):
        for index, tool in _runs(edit.old):
            if edit.old.lines[index].changed and tool not in running:
                yield Hit(edit.old, edit.old.lines[index], f"the pipeline no longer runs {tool}")


def _loosened(edit: HunkEdit) -> Iterator[Hit]:
    for form, what in (
        (_STRICTNESS, "a strict setting is turned off"),
        (_THRESHOLD, "a coverage threshold is lowered"),
    ):
        before = {name: value for line in edit.old.lines for name, value in compiled(form).findall(line.plain)}
        for line in edit.new.lines if before else ():
            pairs = compiled(form).findall(line.plain) if line.changed else []
            if any(name in before and _level(value) < _level(before[name]) for name, value in pairs):
                yield Hit(edit.new, line, what)


def _waived(edit: HunkEdit) -> Iterator[Hit]:
    """Find a list of ignored rules or tests that grows, where no check was added in return."""
    old, new = edit
    if new.file.diff.status != "modified" or any(line.changed and "select" in line.code for line in new.lines):
        return
    known = {word for line in old.lines for word in compiled(r"[\w./*-]+").findall(line.plain)}
    for index, line in enumerate(new.lines):
        if line.changed and line.code:
            heads = line.plain + joined(new.lines[above] for above in list(new.parents(index))[:1])
            added = " ".join(set(compiled(r"[\w./*-]+").findall(line.plain)) - known)
            for what, heading, entry in WAIVERS:
                if compiled(heading).search(heads) and compiled(entry).search(added) and not line.comment:
                    yield Hit(new, line, what)


def _level(value: str) -> int:
    return int(value) if value.isdecimal() else int(value.lower() in ("true", "error"))
