"""Finding the assertions in a piece of code, and how much each demands."""

from collections.abc import Iterator
from typing import NamedTuple

from eidos.core.patterns import compiled
from eidos.sources.changes.change import HunkSide, Line, joined

EMPTY, LOOSE, BOUNDED, EXACT = range(4)

ASSERTION = (
    r"(?<![\w.])(?:(?:self|t|Assertions|chai)\.|\$this->)?(?:[aA]ssert\w*|expect|Expect|require(?=\.)|EXPECT_\w+)[ (.!]"
    r"|\.assert_\w+\(|\bpytest\.(?:raises|warns)\(|\.should[.(]|\.expect\(\d|\btesting\.assert|#\[should_panic"
    r"|\bt\.(?:is|deepEqual|equal|true|truthy|throws)\("
)
_GO_FAILURE = r"\b[tb]\.(?:Error|Fatal|Fail)\w*\("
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
    (LOOSE, r"\.(?:to|should)\.be\.(?:an?|instanceOf)\("),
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


class Assertion(NamedTuple):
    side: HunkSide
    line: Line
    text: str
    code: str

    @property
    def strength(self) -> int:
        found = (strength for strength, form in STRENGTHS if _search(form, self, strength))
        return next(found, EXACT)

    @property
    def gist(self) -> str:
        """The assertion without layout and punctuation, so that a formatter does not change it."""
        return "".join(self.text.split()).translate({ord(mark): None for mark in "\"'(),;"})


def assertions_in(side: HunkSide) -> Iterator[Assertion]:
    for index, line in enumerate(side.lines):
        if side.file.language == "go" and compiled(_GO_FAILURE).search(line.code):
            guard = next((side.lines[above] for above in side.parents(index)), line)
            guard = guard if compiled(r"\s*(?:\} else )?if ").match(guard.code) and "if " not in line.code else line
            yield Assertion(side, guard if guard.changed else line, guard.plain, guard.code.strip())
        elif (found := compiled(ASSERTION).search(line.code)) and not compiled(_NOT_A_CALL).match(line.code):
            lines = side.statement(index)
            if index + len(lines) < len(side.lines) and side.lines[index + len(lines)].plain.startswith("."):
                lines += side.statement(index + len(lines))
            start = 0 if found[0][0] == "." else max(found.start() - line.indent, 0)
            code = " ".join(one.code.strip() for one in lines if one.code)[start : start + 600]
            anchor = next((one for one in lines if one.changed), line)
            yield Assertion(side, anchor, joined(lines)[start : start + 600], code)


def _search(form: str, assertion: Assertion, strength: int) -> bool:
    if strength == LOOSE and "==" in assertion.code and " and " in assertion.code:
        return False
    return compiled(form).search(assertion.code) is not None
