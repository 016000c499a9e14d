"""Finding the tests in a piece of code."""

from typing import NamedTuple

from eidos.core.patterns import compiled
from eidos.sources.changes.change import HunkSide, Line, joined, words

_NAMED = r"""\s*\(?\s*["'`](.*?)(?:["'`]\s*(?:[,)]|do\b|$)|$)"""
_DECLARATIONS = {
    "python": r"\s*(?:async )?def (test(?!s\b)\w*)",
    "js": rf"\s*[xf]?(?:it|test|specify|Deno\.test)(?:\.\w+)*(?:\(.*\)(?=\())?{_NAMED}|\s*(?:it|test)\.(each)\b",
    "go": r"func (?:\(\w+ \*?\w+\) )?((?:Test|Fuzz)(?!Main\b)\w*)\(|\s*t\.Run\(\"(.*?)\"",
    "ruby": rf"\s*def (test_\w+)|\s*x?(?:it|test|specify){_NAMED}",
    "rust": r"\s*(?:pub )?(?:async )?fn (\w+)",
    "java": r"\s*(?:\w+ ){0,3}(?:void|fun|func|function|Task) `?(\w[\w ]*)`?\(",
}
_ATTRIBUTE = r"\s*(?:#\[(?:\w+::)?(?:rs)?test|@(?:Parameterized|Repeated)?Test\b|\[(?:Fact|Theory|Test))"
GRAMMAR = words(
    "def self assert expect const let var await async fn func t if for while switch catch return err nil got want "
    "Errorf Fatalf Fatal Error assert_eq assertEqual toBe toEqual in is not new mut result v d s q"
)


class Test(NamedTuple):
    name: str
    side: HunkSide
    head: Line
    body: list[Line]

    @property
    def terms(self) -> set[str]:
        text = joined(self.body) or self.head.plain.replace(self.name, "")
        return words(text) - GRAMMAR


def test_name(side: HunkSide, index: int) -> str:
    """The name of the test that this line declares, if it does."""
    line, language = side.lines[index], side.file.language
    if language not in _DECLARATIONS or not line.code.strip("~ \t"):
        return ""
    text = joined(side.lines[index : index + 2]) if line.code.endswith("(") else line.text[: len(line.code)]
    found = compiled(_DECLARATIONS[language]).match(text)
    if not found:
        return ""
    name = next((group for group in found.groups() if group), "")
    above = side.lines[max(index - 3, 0) : index]
    if language in ("rust", "java") and not any(compiled(_ATTRIBUTE).match(one.code) for one in above):
        return name if name.startswith("test") and (language == "java" or not above) else ""
    return "" if language == "python" and any("fixture" in one.code for one in above[-1:]) else name


def tests_in(side: HunkSide) -> list[Test]:
    named = ((index, test_name(side, index)) for index in range(len(side.lines)))
    return [Test(name, side, side.lines[at], _body(side, at)) for at, name in named if name]


def _body(side: HunkSide, index: int) -> list[Line]:
    signature = len(side.statement(index)) - 1 if side.file.language == "python" else 0
    return side.body(index + signature)
