"""Finding the line that names an error's cause, telling it from ordinary work, and its signature."""

import re
from collections.abc import Collection, Iterator, Sequence

from eidos.core.patterns import compiled
from eidos.evidence.symptoms import FRAME, LONGEST_LINE, without_prefix

_MOST_WORDS = 14
_TRACEBACK = "Traceback (most recent call last)"
_LABEL = (
    r"(?i)(?:\S{1,60}:? ){0,2}?\[?(?:error|fatal|err!|err_\w+|e:|\w{1,40}(?:error|exception))\b|\*\* \(|"
    r"(?:Exception in thread \S+ )?[\w.]{1,99}(?:Exception|Error):|\S+\.rb:\d+:in .*\([\w:]+\)$|[A-Z]\w+(?:::\w+)+: "
)
# Where a tool names the root cause apart from the failure that it led to.
_ROOT_CAUSES = r"(?m)^\s*Caused by:\s+(?:\d: )?(\S.*)|^\* What went wrong:\n(?:.+\n\s*> )?(.+)"
_COMPLAINT = (
    r"(?i)\b(?:cannot|can't|could ?n.t|unable|must|missing|requires?d?|denied|refus\w+|invalid|illegal|unknown|"
    r"unrecogni[sz]ed|unsupported|unexpected|not|no such|failed|instead|first|usage|mismatch|"
    r"deprecated|blocked|forbidden|unauthori[sz]ed|timed out|expired|no longer|no match(?:ing)? (?:for|manifest))\b|"
    r"^(?:please )?run [`'\"]"
)
LineForm = tuple[str, str, str]
"""A cue, a pattern that is tried only on lines that hold it, and an example. An empty pattern asks for no more."""

# fmt: off
# ruff: noqa: E501
# Lines that only say that something else went wrong. They are read in lower case.
ECHOES: Sequence[LineForm] = (
    ("npm err", r"^npm (?:err!|error) ?(?:$|code|errno|syscall|path|a complete|lifecycle|command|workspace|location)", "npm error code 1"),
    ("*** [", "", "make: *** [all] Error 1"),
    ("command failed", "", "error Command failed with exit code 1."),
    ("elifecycle", "", "ELIFECYCLE Test failed. See above for more details."),
    ("exited ", r"exited (?:with|\(\d)", 'error: script "test" exited with code 1'),
    ("exit ", r"exit (?:code|status)", "error: Recipe `test` failed on line 4 with exit code 1"),
    (" failed", r"(?:task|run|script|hook|build|target \S+) failed(?:$|[.:]? ?(?:\(|with|in \d|command))", "ERROR task failed"),
    ("failed to ", r"failed to (?:run task|push some refs)", 'task: Failed to run task "lint"'),
    ("did not complete successfully", "", "ERROR: failed to solve: process did not complete successfully"),
    ("execution failed for task", "", "Execution failed for task ':test'."),
    ("build failure", "", "[INFO] BUILD FAILURE"),
    ("some errors were emitted", "", "Some errors were emitted while running checks."),
    ("returned with error code", "", "Script phpunit handling the test event returned with error code 1"),
    ("rake aborted", "", "rake aborted!"),
    ("[help 1]", r"^\S* ?(?:-> )?\[help", "[ERROR] -> [Help 1]"),
    ("re-run maven", "", "[ERROR] Re-run Maven using the -X switch."),
    *((noun, rf"^\W*(?:found )?\d+ {noun}s?\b", f"Found 2 {noun}s.") for noun in ("problem", "issue", "offense")),
    (" error", r"^\W*(?:found )?\d+ errors?\b", "Found 1 error."),
    ("warn", r"^\W*(?:\d+ )?warn(?:ings?)?\b|^\S+: warning", "warning: unused key"),
    ("hint", r"^\W*hint\b", "hint: try again"),
    ("note", r"^\W*note\b", "note: run with a backtrace"),
    ("$ ", r"^\$ ", "$ tsc --noEmit"),
)
# The code that is being worked on is wrong, which is what running it was meant to find out.
WORK: Sequence[LineForm] = (
    ("Error", r"^(?:E +|Uncaught )?(?:Assertion|Attribute|Type|Value|Key|Index|Name|Syntax|Indentation|Tab|ZeroDivision|Recursion|Reference|Range|UnboundLocal|NotImplemented|Overflow|Import|FileNotFound|Unicode\w+|[\w.]*JSONDecode|[\w.]*CalledProcess)Error\b", "TypeError: no sum"),
    ("struct.error", "", "struct.error: unpack requires a buffer"),
    *((name, f"^{name}\\b", f"{name}: stop") for name in ("Exception", "KeyboardInterrupt", "StopIteration", "SystemExit")),
    (".", r"^\S{1,200}\.\w{1,5}(?::\d+|\(\d+,\d+\)):|\.(?:java|kt|scala|swift):\[?\d+[,:]", "a.c:3:1: error: expected ';'"),
    ("error[E", "", "error[E0308]: mismatched types"),
    ("ERROR: ", r"^ERROR: \w+ \(", "ERROR: test_sum (tests.Cart)"),
    ("FAIL", r"^(?:--- )?FAIL", "--- FAIL: TestSum (0.00s)"),
    ("Compilation ", r"Compilation (?:failure|error|failed)", "> Compilation error. See log"),
    ("** (", r"^\*\* \((?:Compile|Syntax|TokenMissing)", "** (CompileError) lib/a.ex: cannot compile module A"),
    *((words, "", f"{words} here") for words in (
        "error: could not compile", "error: aborting", "error: test failed", "error TS", "panicked at", "panic: ",
        "Merge conflict", "merge failed", "CONFLICT (", "could not apply", "ld returned", "undefined reference",
        "Segmentation fault", "Failure/Error", "Parse error", "There are test failures", "There were failing tests",
        "(fail) ", "error: expect(", "jq: error",
    )),
)
# fmt: on
# What a check says of the code, or of how many checks failed.
_VERDICTS = (
    r"(?i)assert|expect|^[_=]|^\W*(?:fail|not ok)|\b\d+ (?:failed|failing|errors?)\b|could not compile|test failed"
)


def exception_line(output: str) -> str:
    """What ended the last Python traceback, if there is one."""
    start = output.rfind(_TRACEBACK)
    if start < 0 or output[start - 1 : start] not in ("", "\n"):
        return ""
    lines = output[start:].splitlines()[1:]
    return next((line[:LONGEST_LINE] for line in lines if re.match(r"[\w.]{1,120}(?::|$)", line)), "")


def error_line(output: str, programs: Collection[str] = ()) -> str:
    """The root cause that an output names, else its first labelled error, else a complaint by one of `programs`.

    A line that only says that something else failed, as a task runner's last one does, is never taken.
    """
    if "Caused by:" in output or "What went wrong:" in output:
        causes = ["".join(groups).strip()[:LONGEST_LINE] for groups in compiled(_ROOT_CAUSES).findall(output)]
        if causes and not is_echo(causes[-1]):
            return causes[-1]
    lines = list(_telling_lines(output))
    telling = (line for line in lines if "usage:" not in line[:16].lower() and len(line.split()) > 2)
    labelled = next((line for line in telling if _is_labelled(line)), "")
    return labelled or complaint_by(lines, programs) or (_complaint(lines) if len(lines) <= 4 else "")


def refusal(output: str) -> str:
    """The error with which a short output opens, as when a program would not start."""
    lines = list(_telling_lines(output)) if len(output) < 1_000 else []
    return (
        lines[0] if lines and len(lines[0].split()) > 2 and compiled(r"(?i)(?:error|fatal): ").match(lines[0]) else ""
    )


def shows_work(output: str) -> bool:
    """Whether any line of an output is the ordinary outcome of trying out code."""
    return any(map(is_work, _telling_lines(output)))


def cause_line(output: str) -> str:
    """The line of a failed check that could name a cause outside the code, without its place in a file."""
    place = compiled(r"^E +|^\S{1,200}\.\w{1,5}(?:(?::\d+)+|\(\d+,\d+\)): ")
    lines = (place.sub("", line) for line in _telling_lines(output))
    telling = [line for line in lines if len(line.split()) > 3 and not re.search(_VERDICTS, line)]
    return next((line for line in telling if _is_labelled(line)), "") or _complaint(telling)


def complaint_by(lines: Sequence[str], programs: Collection[str]) -> str:
    """The first complaint that starts with the name of one of `programs`, as Unix tools write them."""
    return _complaint([line for line in lines if ": " in line and speaker(line) in programs])


def speaker(line: str) -> str:
    return line.partition(":")[0].rpartition("/")[2]


def first_line(output: str) -> str:
    """What a tool said when it refused, without its label."""
    line = next(_telling_lines(re.sub(r"</?tool_use_error>", "", output[:4_000])), "")
    return re.sub(r"(?i)^error: ", "", line)


def is_work(line: str) -> bool:
    """Whether an error is the ordinary outcome of trying out code, and no fault of environment or usage."""
    return _has_form(line, WORK)


def is_echo(line: str) -> bool:
    """Whether a line only says that something else went wrong, as a task runner's last one does."""
    lower = line.lower()
    return lower.strip("<>/[]:! ") in ("error", "tool_use_error") or _has_form(lower, ECHOES)


def signature(line: str, named: Collection[str] = ()) -> str:
    """An error without its paths, numbers and ids. A quoted name stays only if it is among those that the call named.

    >>> signature("fatal: cannot lock ref 'main' at /tmp/x1/.git, line 12")
    'fatal: cannot lock ref * at * line *'
    """

    def quoted(match: re.Match[str]) -> str:
        return f" {match[2]} " if match[2] in named else " * "

    words: list[str] = []
    for word in re.sub(r"""(?<![\w`'"])(['"`])([^\n]{0,200}?)(?:\1(?!\w)|$)""", quoted, line[:LONGEST_LINE]).split():
        bare = word.strip(".,;:()[]{}")
        varies = bare not in named and re.search(r"[\d/\\@]|^__|[A-Z]_[A-Z]|\w\.[a-z]{1,4}$", bare)
        if bare and (not (varies or bare == "*") or words[-1:] != ["*"]):
            words.append("*" if varies or bare == "*" else word.rstrip(".,;").lower())
    return " ".join(words[:_MOST_WORDS])


def _telling_lines(output: str) -> Iterator[str]:
    lines = output.splitlines()
    for line in lines if len(lines) <= 60 else lines[:20] + lines[-40:]:
        line = line[:LONGEST_LINE].strip(FRAME)
        if line[:1] in ("@", "#", "[") or " | " in line[:40]:
            line = without_prefix(line)
        if line and not is_echo(line):
            yield line


def _has_form(line: str, forms: Sequence[LineForm]) -> bool:
    for cue, pattern, _ in forms:  # noqa: SIM110  Every line of a failure asks, and a generator takes twice as long.
        if cue in line and (not pattern or compiled(pattern).search(line)):
            return True
    return False


def _is_labelled(line: str) -> bool:
    return line[:7].lower().startswith(("error: ", "fatal: ")) or compiled(_LABEL).match(line) is not None


def _complaint(lines: Sequence[str]) -> str:
    return next((line for line in lines if compiled(_COMPLAINT).search(line)), "")
