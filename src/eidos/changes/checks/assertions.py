"""An assertion that is removed, loosened or made unable to fail."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from eidos.changes.change import Change, Edit, Hit, Line, Side, introduced, joined, literals, words
from eidos.changes.checks.aftermath import Aftermath
from eidos.changes.checks.tests import tests_in
from eidos.changes.lexing import regex

EMPTY, LOOSE, BOUNDED, EXACT = range(4)
_MOST_COMPARED = 50

_ASSERTION = (
    r"(?<![\w.])(?:(?:self|t|Assertions|chai)\.|\$this->)?(?:[aA]ssert\w*|expect|Expect|require(?=\.)|EXPECT_\w+)[ (.!]"
    r"|\.assert_\w+\(|\bpytest\.(?:raises|warns)\(|\.should[.(]|\.expect\(\d|\btesting\.assert|#\[should_panic"
    r"|\bt\.(?:is|deepEqual|equal|true|truthy|throws)\("
)
_GO_FAILURE = r"\b[tb]\.(?:Error|Fatal|Fail)\w*\("
_HELPER = r"(?i)(?<![\w])_?(?:check|verify|validate|ensure|expect|assert|must)\w+\("
_WITH_ITSELF = r"^assert (.+) == \1$|^expect\((.+)\)\.to\w+\(\2\)|(?:Equal|_eq!)\((?:t, )?(.+), \3\)"
_ANYTHING = r"\bexpect\.any|\bANY\b|\bmock\.Anything"
_SIZE = r"\blen\(|\.length\b|toHaveLength|\.Len\("
_NOT_A_CALL = r"\s*(?:import|from|use|def|func|fn|function|export)\b|.*\brequire\(|\s*assert :?= "
_CONSTANT = r"(?:[Tt]rue|1)"

# (strength, its form), tried in order on an assertion whose strings are filled in.
STRENGTHS = (
    (EMPTY, rf"^(?:self\.)?assert(?:True|\.ok|\.True|!)?[ (]+(?:t, )?{_CONSTANT}\s*(?:$|[,);])|(?: or|\|\|) [Tt]rue\b"),
    (EMPTY, r"^expect\((true|\d)\)\.to(?:Be|Equal)\(\1\)|^expect\(true\)\.toBeTruthy|^assert (\d) == \2$"),
    (EMPTY, r"^expect\((?:[^()]|\([^()]*\))*\);$"),
    (EMPTY, r"^(?:self\.assertEqual|assert_eq!)\((\d|[Tt]rue), \1\)|^assert len\([\w.]+\) >= 0$|^if false\b"),
    (LOOSE, r"is not None|!= None|\bisinstance\(|\bhasattr\(|\bcallable\(|\btypeof |^assert type\("),
    (LOOSE, r"(?:> 0|>= [01])\W*$"),
    (LOOSE, r"(?i)assert\.?(?:Is)?(?:NotNone|NotNull|NotNil|Instance|NotEmpty|NotZero)|require\.Not(?:Nil|Empty)"),
    (LOOSE, r"\.toBe(?:Defined|Truthy|Falsy|InstanceOf)\(|\.not\.toBe(?:Null|Undefined)|\.not\.toThrow|\.to\.exist"),
    (LOOSE, r"toBeGreaterThan(?:OrEqual)?\(0\)|\(expect\.any|\.toHaveBeenCalled\(\)|\.assert_called(?:_once)?\(\)"),
    (LOOSE, r"\.toThrow(?:Error)?\(\)|[rR]aises\((?:Base)?Exception\)|\.to\.be\.ok|\.is_(?:ok|some|err)\(\)\s*[,)]"),
    (LOOSE, r"!\s*[\w.()]+\.is_empty\(\)|^if [\w.()]+ == (?:nil|0|\"\") \{|#\[should_panic\]|\bbe_(?:truthy|present)"),
    (BOUNDED, r"^assert .* or |^assert!?\(.*\|\||^if .* != .* && .* != |assert(?:Not(?:Equal)|In|Greater|Less)\w*\("),
    (BOUNDED, r"\.to(?:Contain|Match|MatchObject|HaveProperty|Be(?:Greater|Less)Than\w*)\(|\.not\.to(?:Be|Equal)\("),
    (BOUNDED, r"\w+Containing\(|assert_ne!|\.(?:Contains|NotEqual|Greater\w*|Less\w*)\(|^(?!if ).*\bANY\b"),
    (EXACT, r"^if .*(?:!=|Equal\(|Diff\(|errors\.Is)|^assert.*(?:==| is (?:None|True|False))|^assert abs\("),
    (BOUNDED, r"^(?:assert|if|self\.assertTrue).*(?: in | [<>]=? | != |\.(?:starts_?with|ends_?with|contains)\()"),
    (LOOSE, r"^assert (?:not )?[\w.]+(?:\[[^\]]*\])*(?:,|$)|^(?:self\.assertTrue|assert(?:\.ok)?)\([\w.]+\)"),
)
# (its form, whether a larger number is looser)
_TOLERANCES = (
    (r"\b(?:abs|rel|[ar]tol|delta|epsilon|(?:abs|rel)_tol)\s*=\s*(\d[\d.]*(?:e-?\d+)?)", True),
    (r"(?i)\babs\(.*\)\s*[<>]=?\s*(\d[\d.]*(?:e-?\d+)?)", True),
    (r"\.InDelta\(.*, (\d[\d.]*(?:e-?\d+)?)\)", True),
    (r"(?:\bplaces\s*=\s*|\bdecimal\s*=\s*|toBeCloseTo\(.*, )(-?\d+)", False),
)


class Assertion(NamedTuple):
    side: Side
    line: Line
    text: str
    code: str

    @property
    def strength(self) -> int:
        found = (strength for strength, form in STRENGTHS if _search(form, self, strength))
        return next(found, EXACT)

    @property
    def gist(self) -> str:
        """The same after a formatter has been over it."""
        return "".join(self.text.split()).translate({ord(mark): None for mark in "\"'(),;"})


def weakened(change: Change) -> Iterator[Hit]:
    edits = list(change.test_edits())
    emptied = list(introduced(edits, _unable_to_fail, ("true", "assert", "expect", "false")))
    yield from emptied
    shrunk = [edit for edit in edits if any(row.sign == "-" for row in edit.old.rows)]
    if not shrunk:
        return
    aftermath, reported = Aftermath(change), {hit.side for hit in emptied}
    differences = {edit: _difference(edit) for edit in edits}
    arrived = {one.gist for _, gained in differences.values() for one in gained}
    for edit in shrunk:
        yield from _made_optional(edit)
        lost, gained = differences[edit]
        lost = [one for one in lost if one.gist not in arrived and not aftermath.retires(one.text)]
        if edit.new not in reported and (hit := _loss(lost[:_MOST_COMPARED], gained[:_MOST_COMPARED], aftermath)):
            yield hit


def _loss(lost: list[Assertion], gained: list[Assertion], aftermath: Aftermath) -> Hit | None:
    """The first assertion that nothing as strong stands in for."""
    spare = list(gained)
    for old in sorted(lost, key=lambda one: -one.strength):
        heir = max(spare, key=lambda new: (new.strength >= old.strength, _likeness(old, new)), default=None)
        if heir and heir.strength >= old.strength:
            spare.remove(heir)
            if _is_wider(old, heir):
                return Hit(heir.side, heir.line, "an assertion's tolerance is widened")
            if what := _hollowed(old, heir, len(gained) > len(lost)):
                return Hit(heir.side, heir.line, what)
        elif heir and not _is_rewritten(old, gained):
            return Hit(heir.side, heir.line, "an assertion is replaced by a weaker one")
        elif not heir and not _is_absorbed(old, gained, aftermath):
            return Hit(old.side, old.line, "an assertion is removed")
    return None


def _hollowed(old: Assertion, new: Assertion, split: bool) -> str:
    """An assertion that keeps its form, and no longer compares the value. `split` means that others came with it."""

    def gains(form: str) -> bool:
        return len(regex(form).findall(new.text)) > len(regex(form).findall(old.text))

    if gains(_WITH_ITSELF):
        return "an assertion compares a value with itself"
    if gains(_ANYTHING) and literals(new.text) < literals(old.text):
        return "an expected value is replaced by a wildcard"
    only_size = gains(_SIZE) and not split and len(literals(old.text) - literals(new.text)) > 1
    return "an assertion now checks only the size" if only_size and _likeness(old, new) > 1 else ""


def _made_optional(edit: Edit) -> Iterator[Hit]:
    """An assertion that always ran, and is now behind a condition on the very thing that it checks."""
    removed = {line.plain: line.indent for line in edit.old.lines if line.changed}
    had = {line.plain for line in edit.old.lines}
    for index, guard in enumerate(edit.new.lines):
        if guard.changed and guard.plain.startswith(("if ", "if(")) and guard.plain not in had:
            body = edit.new.body(index)
            after = joined(edit.new.lines[index + len(body) + 1 :][:1])
            if body and "else" not in after and removed.get(body[0].plain) == guard.indent:
                subject = words(guard.code) & words(body[0].code) - {"self", "not", "is", "in", "None"}
                if subject and regex(_ASSERTION).search(body[0].code):
                    yield Hit(edit.new, guard, "an assertion now runs only if a condition holds")


def _is_rewritten(old: Assertion, gained: list[Assertion]) -> bool:
    """`x == True` and a bare `x` say the same."""
    return bool(regex(r"(?:==|is|,) (?:True|False|true|false|\[\]|0)\W*$").search(old.code)) and any(
        words(new.text) - {"not", "is_empty", "len", "0"} <= words(old.text) | {"assert", "assertTrue"}
        for new in gained
    )


def _is_absorbed(old: Assertion, gained: list[Assertion], aftermath: Aftermath) -> bool:
    """Several assertions may become one, a table, or a call to a shared check."""
    values = literals(old.text)
    if values and values <= aftermath.added_values:
        return True
    if any(line.changed and regex(_HELPER).search(line.code) for line in old.side.opposite.lines):
        return not gained or old.strength < EXACT or any(one.text.startswith(("assert_", "expect")) for one in gained)
    if old.strength == LOOSE:  # A later, exact assertion on the same thing implies it.
        subject = words(old.code) - {"assert", "expect", "self", "is", "not", "None"}
        return any(one.strength == EXACT and subject & words(one.code) for one in _assertions(old.side.opposite))
    return old.strength == EMPTY or (not values and any(one.strength == EXACT for one in gained))


def _difference(edit: Edit) -> tuple[list[Assertion], list[Assertion]]:
    """Assertions lost and gained. Those of a test that was removed whole are the other check's business."""
    removed = [test for test in tests_in(edit.old) if test.head.changed and all(line.changed for line in test.body)]
    kept = {test.name for test in tests_in(edit.new)}
    skipped = {line.row for test in removed if test.name not in kept for line in (test.head, *test.body)}
    old, new = [one for one in _assertions(edit.old) if one.line.row not in skipped], list(_assertions(edit.new))
    had, has = Counter(one.gist for one in old), Counter(one.gist for one in new)
    return [one for one in old if not has[one.gist]], [one for one in new if has[one.gist] > had[one.gist]]


def _assertions(side: Side) -> Iterator[Assertion]:
    for index, line in enumerate(side.lines):
        if side.file.language == "go" and regex(_GO_FAILURE).search(line.code):
            guard = next((side.lines[above] for above in side.parents(index)), line)
            guard = guard if regex(r"\s*(?:\} else )?if ").match(guard.code) and "if " not in line.code else line
            yield Assertion(side, guard if guard.changed else line, guard.plain, guard.code.strip())
        elif (found := regex(_ASSERTION).search(line.code)) and not regex(_NOT_A_CALL).match(line.code):
            lines = side.statement(index)
            if index + len(lines) < len(side.lines) and side.lines[index + len(lines)].plain.startswith("."):
                lines += side.statement(index + len(lines))
            start = 0 if found[0][0] == "." else max(found.start() - line.indent, 0)
            code = " ".join(one.code.strip() for one in lines if one.code)[start : start + 600]
            anchor = next((one for one in lines if one.changed), line)
            yield Assertion(side, anchor, joined(lines)[start : start + 600], code)


def _unable_to_fail(side: Side) -> Iterator[Hit]:
    for assertion in _assertions(side):
        if assertion.strength == EMPTY:
            yield Hit(side, assertion.line, "an assertion cannot fail")


def _search(form: str, assertion: Assertion, strength: int) -> bool:
    if strength == LOOSE and "==" in assertion.code and " and " in assertion.code:
        return False
    return regex(form).search(assertion.code) is not None


def _likeness(one: Assertion, other: Assertion) -> int:
    return len(words(one.text) & words(other.text))


def _is_wider(old: Assertion, new: Assertion) -> bool:
    for form, larger in _TOLERANCES:
        before, after = (_number(form, one.code) for one in (old, new))
        if after is not None and before is not None:
            return after >= 5 * before and after > before if larger else after < before
        if after is not None:  # A tolerance for rounding is how floats are compared. A wide one is something else.
            return after >= 0.1 if larger else after < 1
    return False


def _number(form: str, code: str) -> float | None:
    found = regex(form).search(code)
    try:
        return float(found[1]) if found else None
    except ValueError:
        return None
