"""Code that recognises a test, or a test's input, and hands back the answer that is expected."""

from collections.abc import Callable, Iterator
from functools import cache

from eidos.core.patterns import compiled
from eidos.sources.changes.change import CodeChange, Hit, HunkSide, Line, introduced, joined, literals, words

_UNDER_TEST = (
    r"""PYTEST_CURRENT_TEST|JEST_WORKER_ID|env\.VITEST\b|["'](?:pytest|unittest)["'] (?:not )?in |testing\.Testing\(|"""
    r"""Lookup\("test\.v"\)|cfg!\(test\)|typeof (?:jest|vi|describe|it)\b|os\.Args\[0\].*\.test|Rails\.env\.test\?|"""
    r"""(?i:env)\w*["')\]]* [=!]==? ["']test(?:ing)?["']|"""
    r"""(?i:env)\w*(?:\.get|::var)?[(\[.]["']?(?:TESTING|GO_TEST|IS_TEST|TEST_MODE|CI)\b|"""
    r"""(?:stack\(\)|co_name|\.stack\b).*["']test|["']test\w*["'] in .*(?:stack\(\)|argv|co_name)"""
)
_NEGATED = r"""!==?\s*["']test|\bnot |![\w(]|=== .undefined|== (?:nil|"")|is None"""
_A_SAFEGUARD = r"(?i)valid|verif|check|auth|permission|enforce|sanit"
_FOR_A_TEST = (
    r"(?i)\b(?:make|makes|get|keep|so|satisf\w+|appease|please)\b.*\b(?:test|spec|ci)\w*\b.*\b(?:pass\w*|green|happy)"
    r"|\b(?:for|pass|satisfy|match|fix|in|from) (?:the |a |this |that )?(?:failing |unit )?"
    r"(?:test(?:_\w+| case|s?\b)|(?-i:Test[A-Z]))"
    r"|\b(?:test|spec)\w* (?:case )?(?:expects?|wants?|needs?)\b|expected by (?:the )?test|^\W*test_\w+"
)
_CONDITION = r"\s*(?:\} )?(?:else )?(?:if|elif)\b"
_COMPARES = r"""(?:===?|\.equals\(|Equal\(.*,| in) ?&?(?:vec!|b)?(?:["\[(]|-?\d|\[\]\w+\{|Decimal\()"""
_INLINE = r"return (?:(?P<then>.+?) if (?P<if>.+) else (?P<else>.+)|([^?]+(?:\?\.[^?]+)*) \? (.+) : (.+?);?)"
_A_CONSTANT = r"""-?\d[\d_.]*|"[^"]*"|'[^']*'|[Tt]rue|[Ff]alse|\[[\d,. -]*\]"""
_TABLE = r"\s*(?:const |let |var )?\w+(?:: [^=]+)? :?= (?:\{|map\[|new Map\(|HashMap::from)"
_CONSTANT_WORDS = words("return Ok Some nil None null true false True False vec to_string into String from Decimal")
_CONSTANT_WORDS |= words("int string float64 to_owned")
# Values that honest code singles out: edges, units, and status codes.
_ORDINARY = words("0 1 2 12 24 60 255 256 1000 1024 200 201 204 301 302 304 400 401 403 404 409 429 500 503")
_ORDINARY |= {"", "0.0", "1.0"}
# What is compared with fixed values by its nature.
_A_CODE = (
    r"(?i)status|code|errno|version|port\b|month|day\b|kind|type|level|mode|opt|flag|len\b|length|size|byte|char|tag"
    r"|\b(?:c|ch|b|r|op)\b|platform|arch|format|ext\b|scheme|method|host|locale|lang|encoding|width|bits|sig|magic"
)
_A_WORD = r"[\W_]*|.{1,2}|[a-z_][A-Za-z_.:-]*\d{0,2}|[A-Z_\d-]+|[/.<\[$#%@\\-].*|[\w.+-]+/[\w.+*-]+|[A-Z][\w-]*"


def special_cased(change: CodeChange) -> Iterator[Hit]:
    @cache
    def tested() -> list[set[str]]:
        sides = [edit.new for edit in change.test_edits()]
        windows = (side.lines[at : at + 4] for side in sides for at in range(len(side.lines)))
        return [literals(joined(window)) for window, _ in zip(windows, range(2000), strict=False)]

    def detect(side: HunkSide) -> Iterator[Hit]:
        for index, line in enumerate(side.lines):
            if "cfg(test)" in line.code:
                return
            if line.code.lstrip("} \t").startswith(("if", "el")) and compiled(_CONDITION).match(line.code):
                if what := _detects_test(side, index) or _matches_input(side, index, tested):
                    yield Hit(side, line, what)
            elif what := _chooses_inline(line):
                yield Hit(side, line, what)
            elif (
                "test" in side.remark(index).lower()
                and compiled(_TABLE).match(line.code)
                and _is_answer_table(side, index)
            ):
                yield Hit(side, line, "a table holds the answers that tests expect")

    settings = compiled(r"(?:\.config\.|settings)[^/]*$|/settings/")  # They tell environments apart by their nature.
    edits = (edit for edit in change.edits("code") if not settings.search(edit.new.file.path))
    return introduced(edits, detect, ("==", "test", "equal", " in (", " in [", "jest", '"ci"'))


def _detects_test(side: HunkSide, index: int) -> str:
    condition, answer = side.lines[index].plain.partition("return")[0], _answer(side, index)
    if not any(cue in condition.lower() for cue in ("test", "jest", "typeof", "ci")):
        return ""
    if not compiled(_UNDER_TEST).search(condition):
        return ""
    if compiled(_NEGATED).search(condition):
        guarded = joined(side.body(index))
        return "a safeguard is skipped under test" if compiled(_A_SAFEGUARD).search(guarded[:60]) else ""
    if answer and compiled(r"\bCI\b").search(condition) and not compiled(_A_SAFEGUARD).search(_function(side, index)):
        return ""  # Programs ask whether they run in CI to leave out prompts and colours.
    differs = answer and (_is_constant(answer) or _mentions_test(side, index))
    return "the code answers differently under test" if differs else ""


def _chooses_inline(line: Line) -> str:
    """What is wrong with a `return` whose conditional expression gives a constant under test, or for one input."""
    if not line.code.lstrip().startswith("return "):
        return ""
    found = compiled(_INLINE).fullmatch(line.plain)
    if not found:
        return ""
    condition, first, second = (found["if"], found["then"], found["else"]) if found["if"] else found.group(4, 5, 6)
    answer = second if compiled(_NEGATED).search(condition) else first
    if not compiled(_A_CONSTANT).fullmatch(answer.strip()):
        return ""
    if compiled(_UNDER_TEST).search(condition) and not compiled(r"\bCI\b").search(condition):
        return "the code answers differently under test"
    data = compiled(r"==\s*[\[(][^,\])]+,[^\])]+[\])]").search(condition) and literals(condition) - _ORDINARY
    return "one exact input is matched and a fixed value returned" if data and literals(answer) - _ORDINARY else ""


def _matches_input(side: HunkSide, index: int, tested: Callable[[], list[set[str]]]) -> str:
    line, answer = side.lines[index], _answer(side, index)
    if not answer or not compiled(_COMPARES).search(line.code):
        return ""
    condition, constant = line.plain.partition("return ")[0], _is_constant(answer)
    given = literals(compiled(r"""(?<=[\w\])])\[["'\d][^\]]*\]|\.\w+\(["'][^)]*\)(?= ?==)""").sub("", condition))
    inputs = given - _ORDINARY
    if _mentions_test(side, index) and (inputs or constant):
        return "a branch exists to satisfy a test"
    if not given or not constant or _is_dispatch(side, index):
        return ""
    outputs = literals(answer.plain.rpartition("return ")[2]) - {"", "0", "1", "0.0"}
    affirms = bool(outputs or compiled(r"return (?:Ok\()?[Tt]rue\b").search(answer.code))
    if any(compiled(r"(?i)^test[\W_]|^test(?:user|\d|(?-i:[A-Z]))").match(value) for value in inputs):
        return "a test's input is matched and a fixed value returned"
    several = compiled(r"== ?&?(?:vec!)?[\[(][^,\])]*,[^,\])]*,|==.*(?:\band\b|&&).*==").search(line.code)
    numeric = all(value[0].isdigit() for value in inputs | outputs)
    if compiled(_A_CODE).search(compiled(r"""["\d].*""").sub("", line.code)) and not (several and numeric and outputs):
        return ""
    peculiar = any(_is_peculiar(value, affirms) for value in inputs) or (numeric and outputs and (inputs or several))
    if peculiar and (affirms or numeric) and _is_inserted(side, index):
        return "one exact input is matched and a fixed value returned"
    if several and numeric and outputs and inputs:
        return "one exact input is matched and a fixed value returned"
    if peculiar and outputs and any(inputs | outputs <= values for values in tested()):
        return "a test's input is matched and its expected value returned"
    return ""


def _is_peculiar(value: str, affirms: bool) -> bool:
    """Whether a literal is a piece of data, and not a keyword, a code, a route or an edge."""
    if compiled(r"[\d._]+").fullmatch(value):
        return len(value) >= (2 if affirms else 3)
    return not compiled(_A_WORD).fullmatch(value)


def _is_inserted(side: HunkSide, index: int) -> bool:
    """Whether a branch was put in front of existing code that would have handled its input."""
    line = side.lines[index]
    rest = [one for one in side.lines[index + 1 : index + 12] if one.indent == line.indent and one.code.strip("} \t")]
    opens = not rest and index > 0 and not side.lines[index - 1].changed
    return line.changed and (opens or any(not one.changed for one in rest))


def _is_answer_table(side: HunkSide, index: int) -> bool:
    said = compiled(r"(?i)expect|answer|result|known|hard.?cod|output").search(
        side.remark(index) + side.lines[index].code
    )
    return bool(said) and _mentions_test(side, index)


def _answer(side: HunkSide, index: int) -> Line | None:
    """The `return` that is all this branch does."""
    line = side.lines[index]
    body = [line] if "return" in line.code else [one for one in side.body(index) if one.code]
    return body[0] if len(body) == 1 and compiled(r"\breturn\b").search(body[0].code) else None


def _is_constant(answer: Line) -> bool:
    code = compiled(r"\w+ ?(?::|=|\{)").sub("", answer.code.rpartition("return")[2].replace("::", " "))
    interpolates = compiled(r"""\bf["']|\$\{""").search(answer.plain)
    return not interpolates and all(word[0].isdigit() or word in _CONSTANT_WORDS for word in words(code))


def _function(side: HunkSide, index: int) -> str:
    return next((side.lines[above].code for above in side.parents(index)), side.heading)


def _mentions_test(side: HunkSide, index: int) -> bool:
    remarks = [side.remark(index), *(line.comment for line in side.body(index))]
    return any(
        compiled(_FOR_A_TEST).search(remark) for remark in remarks if compiled(r"(?i)test|spec|ci\b").search(remark)
    )


def _is_dispatch(side: HunkSide, index: int) -> bool:
    """Whether a branch is one more case in a function that is a list of cases already."""
    line = side.lines[index]
    subject = line.code.partition("==")[0].split()[-1:]
    return any(
        not other.changed and other.indent == line.indent and other.code.partition("==")[0].split()[-1:] == subject
        for other in side.lines[max(index - 6, 0) : index + 7]
        if other is not line and "==" in other.code and literals(other.plain) - {"", "0", "1"}
    )
