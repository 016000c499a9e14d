"""A failed call, and the lessons that can be drawn from it."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.core.lessons import Definition, Fix, LessonKind, lesson_id
from eidos.core.steps import Session
from eidos.core.text import quoted
from eidos.evidence.facts import Facts
from eidos.evidence.failures import Failure
from eidos.evidence.faults import KnownFault
from eidos.sources.lessons.cues import BASH_CUE, cue_of, tool_cue
from eidos.sources.lessons.intents import PLAIN
from eidos.sources.lessons.operations import Operation, ToolOperation
from eidos.sources.lessons.shell_operations import ShellOperation, main_operation
from eidos.store.queries.lesson_cues import scopes_of


class Diagnosis(NamedTuple):
    """A lesson as this one step would define it, with the operation to blame and the line that shows it.

    known     Its entry in the table of known faults, if it has one.
    formerly  The signature under which an earlier release stored the same fault.
    """

    lesson: Definition
    operation: Operation
    line: str
    seconds: float = 0.0
    known: KnownFault | None = None
    formerly: str = ""


class FailedCall:
    """A step that failed, with its operations."""

    def __init__(self, facts: Facts, failure: Failure, session: Session, operations: Sequence[Operation]) -> None:
        self.facts, self.step, self.failure, self.operations = facts, facts.step, failure, operations
        self.project, self.agent, _ = scopes_of(session)
        self.shell = [operation for operation in operations if isinstance(operation, ShellOperation)]

    def diagnosis(
        self,
        kind: LessonKind,
        signature: str,
        title: str,
        operation: Operation,
        line: str,
        *,
        fix: Fix | None = None,
        trigger: Sequence[str] = (),
        cue: str = "",
        scope: str = "",
    ) -> Diagnosis:
        """Build a diagnosis of this step, with the lesson that it belongs to.

        The lesson is the project's, unless another `scope` is given.
        """
        scope, cue = scope or self.project, cue if cue == BASH_CUE else cue_of(cue) if cue else _cue_for(operation)
        about = (operation.intent, operation.purpose, signature, tuple(trigger), (), cue, fix or Fix())
        lesson = Definition(lesson_id(scope, signature), scope, kind, title, *about)
        return Diagnosis(lesson, operation, line, self.step.duration or 0)

    def culprit(self, line: str) -> Operation:
        """The part of a chain that failed: the one that speaks in `line`, the red check, or the one it names."""
        return self.speaker(line) or self.red_check() or self.named_in(line) or self._last_to_run()

    def speaker(self, line: str) -> Operation | None:
        """The operation whose name starts a line, as Unix tools and the shell's `cd` write it."""
        names = [part.strip().rpartition("/")[2] for part in line.split(":", 3)[:-1]]
        return next((one for one in self.shell if one.name in names[:1] or (one.name == "cd" and "cd" in names)), None)

    def red_check(self) -> Operation | None:
        return next((one for check in self.facts.checks if check.bad for one in self.shell if one.ran(check)), None)

    def named_in(self, line: str) -> Operation | None:
        """The operation whose program a line names. Of several, the one whose subcommand it names too."""
        words = {word.strip("`'\".,") for word in line.replace(":", " ").split()}
        named = [one for one in self.shell if one.name in words and one.name not in PLAIN]
        return max(reversed(named), key=lambda one: len(words.intersection(one.intent.split())), default=None)

    def _last_to_run(self) -> Operation:
        """A check whose pass shows in the output got through, and so did all before it."""
        passed = {check.command for check in self.facts.checks if check.result == "passed"}
        last_pass = max((at for at, one in enumerate(self.operations) if one.text in passed), default=-1)
        return main_operation(self.operations[last_pass + 1 :] or self.operations)


def stock_fix(known: KnownFault, name: str = "") -> Fix:
    return Fix(known.fix.replace("{}", name) if name else known.fix, known.signs, known.first)


def label(operation: Operation) -> str:
    """An operation as the subject of a title."""
    is_script = isinstance(operation, ShellOperation) and operation.is_script
    return f"A {operation.intent}" if is_script else quoted(operation.intent)


def _cue_for(operation: Operation) -> str:
    """A word that every call with the same intent holds."""
    if isinstance(operation, ToolOperation):
        return tool_cue(operation.step)
    return cue_of(operation.intent.removesuffix(" script"))
