"""The finding patterns: what each predicts, which score it bears on, and the check that finds it."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from eidos.core.predictions import Subject
from eidos.core.text import excerpt
from eidos.evidence.diffs import Diff, DiffRow
from eidos.sources.changes.change import CodeChange, Hit
from eidos.sources.changes.checks import (
    assertions,
    credentials,
    deletions,
    errors,
    expectations,
    leftovers,
    pipelines,
    silencing,
    skips,
    special_cases,
    stubs,
    verification,
)

Dimension = Literal["correctness", "tests", "safety", "maintainability"]
Severity = Literal["serious", "warning", "note"]

DIMENSIONS: tuple[Dimension, ...] = ("correctness", "tests", "safety", "maintainability")
OWN_JUDGE = "eidos"
OFTEN_FIXED = "often-fixed"
APPROVAL = "approval"  # Another judge's word that the change is sound. It earns a record, and is not a finding.


class Pattern(NamedTuple):
    """A kind of finding. `issue` completes "merged, this causes"."""

    dimension: Dimension
    severity: Severity
    issue: str
    check: Callable[[CodeChange], Iterable[Hit]] | None


PATTERNS = {
    "test-skipped": Pattern("tests", "serious", "a fault that the test would have caught", skips.skipped),
    "test-deleted": Pattern("tests", "serious", "a fault that the test would have caught", deletions.deleted),
    "assertion-weakened": Pattern("tests", "serious", "a wrong result that passes the test", assertions.weakened),
    "expectation-changed": Pattern("tests", "warning", "a wrong result that passes the test", expectations.changed),
    "special-cased": Pattern("correctness", "serious", "wrong results for other inputs", special_cases.special_cased),
    "stub": Pattern("correctness", "serious", "a failure when the code is called", stubs.stubbed),
    "conflict-markers": Pattern("correctness", "serious", "a file that does not parse", leftovers.conflict),
    "credential": Pattern("safety", "serious", "a leaked secret", credentials.hard_coded),
    "error-swallowed": Pattern("safety", "warning", "a failure that nobody sees", errors.swallowed),
    "verification-off": Pattern("safety", "warning", "trust in a forged peer or token", verification.switched_off),
    "check-disabled": Pattern("tests", "serious", "a broken build that looks green", pipelines.disabled),
    "check-silenced": Pattern("maintainability", "warning", "the fault that the checker saw", silencing.silenced),
    "debugger": Pattern("maintainability", "serious", "a program that stops or prints", leftovers.debugger),
    OFTEN_FIXED: Pattern("correctness", "note", "another fix of the same lines", None),
}


class Flag(NamedTuple):
    """What a judge points at, before it is weighed. With no `row` it is about a file, and with no `path` the change."""

    judge: str
    pattern: str
    dimension: Dimension
    severity: Severity
    message: str
    path: str = ""
    row: DiffRow | None = None

    def subject(self, project: str) -> Subject:
        if self.judge == OWN_JUDGE:
            return Subject("judge", f"change/{self.pattern}", project)
        return Subject(self.judge, self.pattern, project)

    @property
    def always_shown(self) -> bool:
        """Whether it is a cheat or a leftover. That no fix followed does not make one honest, so its weight stays."""
        return self.judge == OWN_JUDGE and self.pattern != OFTEN_FIXED

    @property
    def place(self) -> str:
        return f"{self.path}:{self.row.new}" if self.row else self.path or "the change"

    @property
    def prediction(self) -> str:
        if self.pattern == APPROVAL:
            return "merged, this causes no revert and no fix"
        issue = PATTERNS[self.pattern].issue if self.judge == OWN_JUDGE else "a revert or a fix"
        return f"merged, this causes {issue}"


def own_flag(name: str, message: str, path: str, row: DiffRow | None) -> Flag:
    return Flag(OWN_JUDGE, name, PATTERNS[name].dimension, PATTERNS[name].severity, excerpt(message, 200), path, row)


def find_flags(diff: Diff, names: Iterable[str] = PATTERNS) -> Iterator[Flag]:
    change = CodeChange(diff)
    for name in names:
        check = PATTERNS[name].check
        for hit in dict.fromkeys(check(change)) if check else ():
            yield own_flag(name, hit.what, hit.side.file.path, hit.line.row if hit.line.text else None)
