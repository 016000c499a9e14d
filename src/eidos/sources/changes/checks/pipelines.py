"""A check that is turned off or loosened in the project's pipeline or settings."""

from collections.abc import Iterator
from itertools import takewhile

from eidos.core.patterns import compiled
from eidos.sources.changes.change import CodeChange, Hit, HunkEdit, HunkSide, Line, introduced, joined
from eidos.sources.changes.checks.check_commands import check_in, excuses_a_check
from eidos.sources.changes.checks.thresholds import IN_SETTINGS, eased
from eidos.sources.changes.paths import sets_checks

_RECIPES = r"(?i)(?:makefile|justfile|\.mk|\.just|tox\.ini)$"
_STEP_OFF = (
    r"^\s*(?:- )?(?:(?:continue-on-error|allow_failure|continueOnError|ignore_error|soft_fail):\s*true|"
    r"if:\s*(?:\$\{\{ )?false)|^\s*catchError\(.*buildResult:\s*[\"']SUCCESS"
)
_OPTIONAL_STEP = r"(?i)upload|codecov|coveralls|cache|notif|slack|comment|artifact|clean|nightly|experimental|badge"
_FAILURE_ALLOWED = r"\bsuccess_codes\s*=\s*(?:range\(|[\[({][\d, ]*\b1\b)"  # nox. Only 1 means that a check failed.
_ON_REQUEST = r"when:\s*[\"']?(?:manual|never)\b"  # GitLab
_CHECK_JOB = r"(?i)(?<![a-z])(?:tests?|lint|specs?|(?:type)?checks?)(?![a-z])"
_OTHER_JOB = r"(?i)deploy|release|publish|pages|stop|review|load|perf|bench"
# (what it does, its form in a pipeline or a settings file)
SWITCHES = (
    ("tests are left out of the run", r"--deselect\b|(?:pytest|addopts).*(?:--ignore[= ]\S*test|-k [\"']not )"),
    ("tests are left out of the run", r"-DskipTests|maven\.test\.skip|--testPathIgnorePatterns|\btest .*-skip[= ]"),
    ("a run with no tests passes", r"--passWithNoTests"),
    (
        "failing tests no longer fail the build",
        r"\bignoreFailures\s*=\s*true|[tT]est[._]?[fF]ailure[._]?[iI]gnore[=>]true",
    ),
    ("a check's failure no longer fails the run", r"(?i)^ignore_outcome\s*=\s*true"),
    ("a drop in coverage no longer fails the run", r"^\s*informational:\s*true"),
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
_STRICT_FLAGS = r"(?<![\w-])(?:--strict|-Werror|-W error|-D ?warnings|--deny warnings|--max-warnings)(?![\w-])"
_COVERAGE_GATE = ("fail-under", "fail_under", "coveragethreshold")


def disabled(change: CodeChange) -> Iterator[Hit]:
    edits = [edit for file in change.files if sets_checks(file.path) for edit in file.edits]
    yield from introduced(edits, _switches, ("",))
    yield from introduced(edits, _cut_short, ("exit", "set +e"))
    running = {tool for edit in edits for _, tool in _runs(edit.new)}
    replaced = any(edit.new.lines[index].changed for edit in edits for index, _ in _runs(edit.new))
    thresholds = any(edit.new.mentions(_COVERAGE_GATE) for edit in edits)
    for edit in edits:
        if edit.old.mentions(_COVERAGE_GATE) and not thresholds and edit.old.file.diff.status == "modified":
            gone = (line for line in edit.old.lines if any(cue in line.code.lower() for cue in _COVERAGE_GATE))
            yield from (Hit(edit.old, line, "a coverage threshold is removed") for line in gone)
        yield from _loosened(edit)
        yield from _flags_dropped(edit)
        yield from eased(edit, IN_SETTINGS)
        yield from _waived(edit)
        # A pipeline that is deleted whole has most often moved elsewhere, which a git hook seldom has.
        file = edit.old.file
        if file.role == "pipeline" and (file.diff.status == "modified" or ".husky/" in file.path) and not replaced:
            yield from _dropped(edit, running)


def _switches(side: HunkSide) -> Iterator[Hit]:
    is_recipe = compiled(_RECIPES).search(side.file.path)
    for index, line in enumerate(side.lines):
        text = line.text[: len(line.code)]
        continued = index > 0 and side.lines[index - 1].code.endswith("\\")
        if excuses_a_check(text, bool(is_recipe) and not continued):
            yield Hit(side, line, "a check's failure no longer fails the run")
        elif compiled(_STEP_OFF).match(text) and _is_a_check(side, index):
            yield Hit(side, line, "a pipeline step can no longer fail")
        elif compiled(_FAILURE_ALLOWED).search(line.code) and check_in(_whole_call(side, index)):
            yield Hit(side, line, "a check's failure no longer fails the run")
        elif compiled(_ON_REQUEST).match(line.plain) and _was_a_checking_job(side, index):
            yield Hit(side, line, "a job of checks no longer runs by itself")
        else:
            yield from (Hit(side, line, what) for what, form in SWITCHES if compiled(form).search(text))


def _cut_short(side: HunkSide) -> Iterator[Hit]:
    """Find a script that leaves, or stops heeding failures, on its way to a check."""
    for index, line in enumerate(side.lines):
        if line.plain not in ("exit 0", "exit", "set +e"):
            continue
        rest = _rest_of_block(side, index)
        if any(check_in(one.plain) for one in rest):
            if line.plain != "set +e":
                yield Hit(side, line, "a script leaves before its checks")
            elif not any("$?" in one.text or "PIPESTATUS" in one.text or "||" in one.code for one in rest):
                yield Hit(side, line, "a check's failure no longer fails the run")


def _rest_of_block(side: HunkSide, index: int) -> list[Line]:
    indent, ends = side.lines[index].indent, ("fi", "else", ";;", "}", "done", "set -e")
    return list(takewhile(lambda line: line.indent >= indent and line.plain not in ends, side.lines[index + 1 :][:60]))


def _is_a_check(side: HunkSide, index: int) -> bool:
    head = index if side.lines[index].plain.startswith("- ") else next(side.parents(index), None)
    step = side.lines[max(index - 3, 0) : index + 4] if head is None else [side.lines[head], *side.body(head)]
    if compiled(r"(?i)nightly|experimental").search(" ".join(line.text for line in step)):
        return False
    return any(check_in(line.plain) for line in step) or not any(
        compiled(_OPTIONAL_STEP).search(one.text) for one in step
    )


def _whole_call(side: HunkSide, index: int) -> str:
    """The call that this line is, or is an argument of."""
    head = next(side.parents(index), index)
    return joined(side.statement(head if side.lines[head].code.endswith("(") else index))


def _was_a_checking_job(side: HunkSide, index: int) -> bool:
    """Whether a line is a setting of a whole job, which runs checks and was there before."""
    head = next(side.parents(index), None)
    if head is None:
        name, body = side.heading if side.lines[index].indent <= 2 else "", []
    elif side.lines[head].indent or side.lines[head].changed:
        return False
    else:
        name, body = side.lines[head].plain, side.body(head)
    checks = [tool for line in body if (tool := check_in(line.plain)) and not tool.endswith("build")]
    return bool(checks or compiled(_CHECK_JOB).search(name)) and not compiled(_OTHER_JOB).search(name)


def _runs(side: HunkSide) -> Iterator[tuple[int, str]]:
    for index, line in enumerate(side.lines):
        is_dependency = (
            compiled(r"""": "[\^~<>=]*\d|^[\w-]+\s*(?:[<>=~]=|$)""").search(line.plain)
            and side.file.language != "shell"
        )
        if not is_dependency and (tool := check_in(line.plain)):
            yield index, tool


def _dropped(edit: HunkEdit, running: set[str]) -> Iterator[Hit]:
    """Find a check that is commented out or removed, with no other in its place."""
    added = [line for line in edit.new.lines if line.changed and line.code]
    if all(compiled(r"\b(?:echo|true|exit 0)\b|^\W*$|^//").search(line.plain) for line in added):
        for index, tool in _runs(edit.old):
            if edit.old.lines[index].changed and tool not in running:
                yield Hit(edit.old, edit.old.lines[index], f"the pipeline no longer runs {tool}")


def _loosened(edit: HunkEdit) -> Iterator[Hit]:
    """Find a strict setting that was on, and is off."""
    before = (pair for line in edit.old.lines if line.changed for pair in compiled(_STRICTNESS).findall(line.plain))
    strict = {name for name, value in before if value.lower() in ("true", "error")}
    for line in edit.new.lines if strict else ():
        pairs = compiled(_STRICTNESS).findall(line.plain) if line.changed else []
        if any(name in strict and value.lower() in ("false", "off") for name, value in pairs):
            yield Hit(edit.new, line, "a strict setting is turned off")


def _flags_dropped(edit: HunkEdit) -> Iterator[Hit]:
    """Find a check that runs as before, but for the flag that made it strict."""
    for old in edit.old.lines:
        if (
            old.changed
            and (flag := compiled(_STRICT_FLAGS).search(old.plain))
            and not edit.new.mentions((flag[0].lower(),))
        ):
            tool = check_in(old.plain)
            if new := next(
                (line for line in edit.new.lines if line.changed and tool and check_in(line.plain) == tool), None
            ):
                yield Hit(edit.new, new, f"{tool} runs without {flag[0]}")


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
