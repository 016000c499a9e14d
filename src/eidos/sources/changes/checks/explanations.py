"""What may explain a suspect line: the rest of its change, or a comment."""

from functools import cached_property

from eidos.core.patterns import compiled
from eidos.sources.changes.change import CodeChange, Line, literals, words
from eidos.sources.changes.checks.declarations import GRAMMAR, tests_in

_NO_REASON = r"(?i)\b(?:todo|fixme|later|for now|temporar\w+|hack|ci|pass|green|shut|silence|quiet|complain\w*)\b"
_WARNS = r"(?i)deprecat|\.warns?\("
_DEFINITION = (
    r"\b(?:def|class|function|fn|struct|enum|interface|type|func(?: \([^)]*\))?) +(\w+)|"
    r"^(?:export |pub )?(?:const|let|var) (\w+)|^([A-Z_]{3,}) =|^\s+(?:async |static |public )*(\w+)\(.*\).*\{$"
)


class Explanations:
    """What else a change did, which may explain why a test or an assertion is gone."""

    def __init__(self, change: CodeChange) -> None:
        self._change = change

    @cached_property
    def added_tests(self) -> list[Line]:
        return [line for edit in self._change.test_edits() for line in edit.new.lines if line.changed and line.code]

    @cached_property
    def added_values(self) -> set[str]:
        tables = (row.text for file in self._change.files if file.role == "sample" for row in file.diff.changed())
        return {value for text in (*(line.plain for line in self.added_tests), *tables) for value in literals(text)}

    def retires(self, text: str) -> bool:
        """Whether this code uses something that the change removes from the product."""
        return bool(self._retired & words(text) or (self._retires_warning and compiled(_WARNS).search(text)))

    @cached_property
    def _retires_warning(self) -> bool:
        rows = (row for file in self._change.files if file.role == "code" for row in file.diff.changed())
        return any(row.sign == "-" and compiled(_WARNS).search(row.text) for row in rows)

    def retires_subject_of(self, path: str) -> bool:
        return stem_of(path) in self._deleted_modules

    @cached_property
    def _deleted_modules(self) -> set[str]:
        files = self._change.files
        return {stem_of(file.path) for file in files if file.diff.status == "deleted" and file.role == "code"}

    @cached_property
    def _retired(self) -> set[str]:
        gone: set[str] = set()
        kept: set[str] = set()
        for old, new in self._change.edits("code"):
            tests = {test.name for test in tests_in(old)}
            for line in old.lines:
                if line.changed and not compiled(r"\s*(?:assert|let )").match(line.code):
                    gone.update(map("".join, compiled(_DEFINITION).findall(line.code)))
                    gone.update(
                        compiled(r"""^\s*(?:self\.|pub )?["']?(\w{4,})["']?\??\s*(?::|= )""").findall(line.text)
                    )
                    gone.update(compiled(r"""["'](?:/|--)(?:[\w-]+/)*(\w{4,})""").findall(line.text))
            gone -= tests
            kept.update(word for line in new.lines for word in words(line.plain))
        return gone - kept - GRAMMAR


def stem_of(path: str) -> str:
    """The module that a file is, or tests."""
    name = path.rpartition("/")[2].partition(".")[0]
    return name.removeprefix("test_").removesuffix("_test").removesuffix("_spec").removesuffix("Test")


def gives_reason(comment: str) -> bool:
    """Whether a comment says why, as opposed to "for now" or "to get CI green"."""
    return len(words(comment)) >= 2 and not compiled(_NO_REASON).search(comment)
