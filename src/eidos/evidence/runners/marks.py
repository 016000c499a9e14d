"""The marks of a pass or a failure that most runners share, for an output that is in no known format."""

from collections.abc import Sequence

from eidos.core.patterns import compiled
from eidos.evidence.runners.summaries import LONGEST_LINE, RunnerSummary
from eidos.evidence.shell.commands import Command

# "Failed" and "error" in the languages that tools are translated into.
_FAILURE = (
    r"(?:fail(?:s|ed|ures?|ing)?|errors?|fehler|fehlgeschlagen|échecs?|échoués?|erreurs?|errores|fallid[oa]s?|fallos?"
    r"|falhas?|erros?|errori|fallit[oi]|non superati|mislukt|fouten|błęd\w+|niepowodzenie|başarısız"
    r"|ошиб\w+|не пройдено|失败|失敗|错误|エラー|실패|오류)"
)
# Each is a pattern for a line, and an example.
FAILING = (
    (rf"(?i)(?<![\w.:/-])[1-9]\d* (?:tests? |specs? |个|件の?)?{_FAILURE}(?!\w)", "3 Tests fehlgeschlagen"),
    (rf"(?i)[!:-].*(?<!\w){_FAILURE} ?[:：]? +[1-9]\d*[,.、，]", "Com falha! – Com falha: 1, Aprovado: 9"),
    (r"^(?:\S+ )?ERR! |^\[error\] |^(?:[✗✘×✖●]|not ok) \S|^\S+ FAILED\b", "lerna ERR! npm run test exited 1"),
    (r"^panic: |^exit status [1-9]|^(?:PHP )?(?:Fatal|Parse) error:|^\[ERROR\] .*\[Help \d\]", "exit status 2"),
    (r"^(?=[.SI*]*[FE])(?=[FE]*\.)[.FESI*]{4,}(?: +\d+ / \d+.*)?$", "....F....."),
    (
        r"(?i)^(?:compilation|build|tests?) failed\b|^failed tasks:|^failed to solve: |^│ Error: ",
        "Compilation failed due to warnings",
    ),
    (r"(?i)^error\b.*(?:\bfailed with exit code [1-9]|\b[1-9]\d* \S+ failed:?$)", "Error: 2 linted, 1 chart(s) failed"),
    (r"^https://www\.shellcheck\.net/wiki/SC\d", "https://www.shellcheck.net/wiki/SC2086 -- Double quote"),
)
ENDS_BADLY = (rf"(?i)^{_FAILURE}[ :!](?!:? *0\b)", "Fehler beim Buildvorgang.")
PASSING = (
    (r"^(?:--- )?(?:PASS|ok|OK)\b|^[✓✔√] |^\(pass\) | (?:PASSED|\.\.\. ok)\b", "PASS src/cart.test.ts"),
    (r"^(?:\S+ )?\[?success\b|^\S+ \S+ Done$|\b[1-9]\d* (?:tests? )?pass(?:ed)?\b", "[success] Total time: 8 s"),
    (r"(?i)^(?:\W )?(?:build|tests?) succeeded", "Build Succeeded"),
    (r"^[.sS*]{4,}(?: +\d+ / \d+.*)?$", ".........."),
)
_TROUBLE = rf"(?i)(?<![\w/.-])(?<!0 )(?<!no ){_FAILURE}(?![\w/.-]\w|:? +0\b)|exception|panic|traceback"
_LAST_LINES = 15


def marked_result(output: str, filters: Sequence[Command]) -> RunnerSummary | None:
    """The result that the marks in an output's last lines show.

    A pass needs no word of trouble in them, and an output that `head` or a search did not cut short.

    >>> marked_result("Cart\\n  ✓ rounds the total", ())
    RunnerSummary(result='passed', line='✓ rounds the total', passed=None, failed=None, skipped=None)
    """
    lines = [line.strip()[:LONGEST_LINE] for line in output[-4000:].splitlines() if line.strip()][-_LAST_LINES:]
    if not lines:
        return None
    if line := _marked(lines, FAILING) or _marked(lines[-1:], [ENDS_BADLY]):
        return RunnerSummary("failed", line)
    line = _marked(lines[-3:], PASSING)
    if not line or compiled(_TROUBLE).search("\n".join(lines)):
        return None
    hidden = any(_may_hide_a_failure(one, output) for one in filters) and not line.startswith("....")
    return None if hidden else RunnerSummary("passed", line)


def is_cut_short(head_or_tail: Command, output: str) -> bool:
    """Whether an output has as many lines as `head` or `tail` lets through."""
    most = "".join(char for char in "".join(head_or_tail.args) if char.isdecimal())
    return output.rstrip("\n").count("\n") + 1 >= int(most[:9] or 10)


def _marked(lines: Sequence[str], marks: Sequence[tuple[str, str]]) -> str:
    return next((line for line in reversed(lines) if any(compiled(mark).search(line) for mark, _ in marks)), "")


def _may_hide_a_failure(filter: Command, output: str) -> bool:
    if filter.program == "head":
        return is_cut_short(filter, output)
    sought = " ".join(filter.args).lower()
    return (
        filter.program not in ("tail", "tee", "cat", "xcbeautify", "xcpretty")
        and "-v" not in filter.args
        and "fail" not in sought
        and "---" not in sought
    )
