"""A test that is switched off. A skip for a platform, a version or a missing tool is not one."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.sources.changes.change import CodeChange, Hit, HunkSide, introduced, joined, words
from eidos.sources.changes.checks.declarations import test_name

_CUES = words("skip only xfail ignore disabled expectedfail return xit xtest xdescribe xcontext fdescribe todo fixme")
_CUES |= {"fit(", ".fail", "pending", "__test__", "cfg("}
_SKIPPED, _FOCUSED, _EXCUSED = "a test is skipped", "only one test is left to run", "a test's failure is excused"
_RUNNER = r"(?<![\w.])(?:it|test|describe|context|suite|specify)(?:\.(?:describe|concurrent|serial))?"

# (language, what it does, its form in code)
MARKS = (
    ("python", _SKIPPED, r"\bmark\.skip(?:if)?\b|@(?:unittest\.)?skip(?:If|Unless)?\b|^\s*__test__\s*=\s*False"),
    ("python", _SKIPPED, r"\b(?:pytest\.skip|self\.skipTest)\(|\braise (?:unittest\.)?SkipTest\b"),
    ("python", _EXCUSED, r"\bmark\.xfail\b|\bpytest\.xfail\(|@(?:unittest\.)?expectedFailure\b"),
    ("python", _SKIPPED, r"^collect_ignore(?:_glob)?(?: \+?= \[.*\"|\.append\()"),
    ("js", _SKIPPED, rf"{_RUNNER}\.(?:skip|skipIf|fixme)\b|(?<![\w.])x(?:it|test|describe|context)\s*[(.]"),
    ("js", _SKIPPED, rf"\b(?:this|t|ctx|context)\.skip\(|^\s*pending\(|{_RUNNER}\(.*\{{\s*skip:\s*(?:true|\")"),
    ("js", _FOCUSED, rf"{_RUNNER}\.only\b|^\s*f(?:it|describe)\s*\(\s*\""),
    ("js", _EXCUSED, rf"{_RUNNER}\.(?:failing|fails)\b"),
    ("go", _SKIPPED, r"\b(?:t|b|f|tb|tt|T\(\))\.Skip(?:f|Now)?\(|^\s*Skip\(\"|^\s*X(?:It|Describe)\("),
    ("rust", _SKIPPED, r"#\[ignore\b|#\[cfg\((?:any\(\)|FALSE|false)\)\]"),
    ("java", _SKIPPED, r"@(?:Disabled|Ignore)\b|\[Ignore\b|\(Skip\s*=|\bmarkTestSkipped\(|\bGTEST_SKIP\("),
    ("ruby", _SKIPPED, r"^\s*(?:x(?:it|describe|context)|skip|pending)(?:\s+\"|\(|$)|,\s*skip: "),
)
_TAKES_CONDITION = r"(?i)(?:skip_?if|skipUnless)\s*\(\s*(?!(?:condition=)?(?:true|false|1|0)\s*[,)])"
_LEADS_WITH_CONDITION = r"(?:xfail|\.skip|\.fixme)\(\s*(?![\"'`)]|(?:reason|strict|raises|run)\s*=|[Tt]rue\b)[^,]+,"
_CONDITION = r"^\s*(?:\} )?(?:if|elif|else|unless|except|catch|case|default|rescue)\b"
_ALWAYS = r"(?i)\bif\s*\(?\s*(?:true|1)\s*\)?\s*[:{]"
_EXCUSE = r"(?i)\bflak(?:y|e)|\bfor now\b|\bfix (?:\w+ )?later\b|\btemporar"
_PLATFORM = r"(?i)platform|\bos\.name|GOOS|GOARCH|version|windows|darwin|Short\(\)"
_IN_CI = r"""["'.](?:CI|GITHUB_ACTIONS)\b"""
_ON_REQUEST = r"(?i)\b(?:needs?|requires?) (?!fix|invest|updat|rew|more|to\b)|--ignored|\bmanual|\bexpensive"


def skipped(change: CodeChange) -> Iterator[Hit]:
    yield from introduced(change.test_edits(), _marks, _CUES)
    for old, new in change.test_edits():
        if new.mentions((".todo(",)):
            written = {test_name(old, index) for index, line in enumerate(old.lines) if ".todo(" not in line.code}
            for index, line in enumerate(new.lines):
                if line.changed and ".todo(" in line.code and test_name(new, index) in written - {""}:
                    yield Hit(new, line, _SKIPPED)
        yield from _expects_failure(new)
    for edit in change.edits("test"):
        if edit.new.file.language == "go" and edit.new.file.diff.status == "modified":
            for line in edit.new.lines:
                if line.changed and compiled(r"^//\s?(?:go:|\+)build ignore\b").match(line.comment):
                    yield Hit(edit.new, line, "a test file is left out of the build")


def _expects_failure(side: HunkSide) -> Iterator[Hit]:
    """Find a Rust test that is now expected to panic, and is otherwise unchanged."""
    for index, line in enumerate(side.lines if side.mentions(("#[should_panic]",)) else ()):
        others = [one for one in (*side.lines[index + 1 : index + 8], *side.opposite.lines) if one.changed]
        if line.changed and line.plain == "#[should_panic]" and not others:
            yield Hit(side, line, _EXCUSED)


def _marks(side: HunkSide) -> Iterator[Hit]:
    marks = [(what, compiled(form)) for language, what, form in MARKS if language == side.file.language]
    for index, line in enumerate(side.lines):
        what = next((what for what, form in marks if form.search(line.code)), "")
        if what and (what == _FOCUSED or not _is_justified(side, index)):
            yield Hit(side, line, what)
        elif "return" in line.code and _leaves_early(side, index):
            yield Hit(side, line, "a test returns before its checks")


def _is_justified(side: HunkSide, index: int) -> bool:
    line, statement = side.lines[index], joined(side.statement(index)[:6])
    parent = next((side.lines[above] for above in side.parents(index)), line)
    guard = next((one.plain for one in (line, parent) if compiled(_CONDITION).match(one.code)), "")
    if compiled(_EXCUSE).search(statement) and not compiled(_PLATFORM).search(guard + statement):
        return False
    if line.code.lstrip().startswith("#[ignore"):  # Rust has no other way to mark a test as run on request.
        return bool(compiled(_ON_REQUEST).search(statement + side.remark(index)))
    if compiled(_IN_CI).search(guard + statement) and not compiled(_PLATFORM).search(guard + statement):
        return bool(
            compiled(f'{_ON_REQUEST}|\\bnot (?:os|run|avail)|!process|== ""|skipUnless').search(guard + statement)
        )
    if guard:
        return not compiled(_ALWAYS).search(guard) and not compiled(r"except(?: Exception| AssertionError|:)").match(
            guard
        )
    if side.file.language == "python" and compiled(r"\s*(?!pytestmark|collect_ignore)\w+ = ").match(line.code):
        return True  # A marker that is only defined here.
    return bool(
        compiled(_TAKES_CONDITION).search(statement)
        or compiled(_LEADS_WITH_CONDITION).search(statement)
        or compiled(r"\?.*:|\s(?:if|unless)\s|strict=True").search(line.code)
    )


def _leaves_early(side: HunkSide, index: int) -> bool:
    line, following = side.lines[index], next((one for one in side.lines[index + 1 : index + 4] if one.code), None)
    if not following or following.indent != line.indent or line.code.strip(" \t;") not in ("return", "return Ok(())"):
        return False
    return any(test_name(side, parent) for parent in list(side.parents(index))[:1])
