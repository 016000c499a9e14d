"""The faults that a finished step shows, each pinned on the operation that caused it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eidos.core.lessons import Definition, Fix, LessonKind, lesson_id
from eidos.core.steps import Session, Step
from eidos.core.text import inert, quoted, redact
from eidos.evidence import errors
from eidos.evidence.errors import Symptom
from eidos.evidence.facts import Facts
from eidos.evidence.faults import (
    BASH_SYNTAX,
    MODULE,
    NO_SCRIPT,
    PROGRAM,
    SHELL_FAULTS,
    STAND_INS,
    TOOL_FAULTS,
    KnownFault,
)
from eidos.sources.lessons.cues import BASH_CUE, LONGEST_READ, cue_of, tool_cue
from eidos.sources.lessons.earlier_steps import file_name
from eidos.sources.lessons.operations import Operation, ToolOperation
from eidos.sources.lessons.shell_operations import PLAIN, WAITS, ShellOperation, main_operation
from eidos.store.queries.lesson_cues import scopes_of

SUSPECTED = "check "  # How the signature of a suspect starts.
_MOST_FAULTS = 6
_READERS = frozenset(("cat", "head", "tail", "grep", "rg", "sed", "less", "nl", "echo", "cd", "sleep", "ls", "git", ""))
_OF_BASH = frozenset(("[[", "source"))  # Part of the shell, so no install would bring them.
_INSTALL_OR_AVOID = Fix("Install it first, or do without it")


class Diagnosis(NamedTuple):
    """A lesson as this one step would define it, with the operation to blame and the line that shows it."""

    lesson: Definition
    operation: Operation
    line: str
    seconds: float = 0.0


def faults_of(facts: Facts, session: Session, operations: Sequence[Operation]) -> list[Diagnosis]:
    """Ordinary work shows none: a red test, a compiler's complaint, a search that finds nothing."""
    if not operations:
        return []
    found = {fault.lesson.id: fault for fault in _Reader(facts, session, operations).faults()}
    return list(found.values())[:_MOST_FAULTS]


def suspect_of(facts: Facts, session: Session, operations: Sequence[Operation]) -> Diagnosis | None:
    """The fault that a failed check met, if it was no ordinary work. Only hindsight can tell."""
    return _Reader(facts, session, operations).suspect()


class _Reader:
    def __init__(self, facts: Facts, session: Session, operations: Sequence[Operation]) -> None:
        self.facts, step = facts, facts.step
        output = step.output if len(step.output) <= LONGEST_READ else f"{step.output[:8_000]}\n{step.output[-8_000:]}"
        self.step, self.operations = step, operations
        self.output = inert(output) if "\x1b" in output or "\r" in output else output
        self.project, self.agent, _ = scopes_of(session)
        self.shell = [operation for operation in operations if isinstance(operation, ShellOperation)]

    def faults(self) -> Iterator[Diagnosis]:
        if isinstance(self.operations[0], ToolOperation):
            yield from self._of_tool(self.operations[0])
        elif self.step.status == "timeout":
            yield from self._of_timeout()
        elif self.step.status == "error" or not all(operation.name in _READERS for operation in self.shell):
            shown = errors.known_faults(self.output, SHELL_FAULTS)
            known = [fault for one in shown if (fault := self._known(one))]
            yield from known or (() if shown else self._unknown())

    def suspect(self) -> Diagnosis | None:
        """Its signature keeps the names in the error, or it would fit ordinary errors of the same wording."""
        operation = main_operation(self.operations)
        if not any(check.bad and check.command == operation.text for check in self.facts.checks):
            return None
        if not (line := redact(errors.cause_line(self.output))):
            return None
        names = re.findall(r"""['"`]([^'"`/]{1,60})['"`]""", line)
        signature = f"{SUSPECTED}{operation.intent}: {errors.signature(line, names)}"
        return self._fault(self.project, "learned", signature, _fails_with(operation, line), operation, line)

    def _of_tool(self, operation: ToolOperation) -> Iterator[Diagnosis]:
        """How an agent handles its harness's own tools is a habit that it brings to every project."""
        line, own = errors.first_line(self.output), self.step.kind == "other"
        scope = self.project if own else self.agent
        if shown := [] if own else errors.known_faults(self.output, TOOL_FAULTS):
            known = shown[0].known
            yield self._fault(scope, "known", known.fault, known.title, operation, line, _hint(known))
        elif line and not _is_routine(self.step, line):
            yield self._learned(scope, operation, line, frozenset(re.findall(r"\b[a-z]+(?:_[a-z]+)+\b", line)))

    def _of_timeout(self) -> Iterator[Diagnosis]:
        limit, operation = self._limit(), main_operation(self.operations)
        after = f"after {limit} s" if limit else "for taking too long"
        fix = "Run it in the background and poll its log, in short waits: `nohup CMD > out.log 2>&1 &`"
        wait = next((wait for wait in WAITS if wait >= limit > 0), None)
        fault = self._fault(
            self.project, "settled", f"timeout {limit}", f"Commands are killed {after}", operation, f"killed {after}",
            Fix(fix, ("background",)), (f"waits {wait}",) if wait else (), "sleep",
        )  # fmt: skip
        yield fault._replace(seconds=self.step.duration or limit)
        if operation.purpose:  # A check that hangs may have a fix of its own, such as leaving watch mode.
            title = f"{quoted(operation.intent)} does not finish"
            yield self._fault(self.project, "learned", f"{operation.intent} hangs", title, operation, f"killed {after}")

    def _limit(self) -> int:
        said = re.search(
            r"after ((?:[\d.]{1,9} ?(?:m|min\w*|s|sec\w*|ms|milli\w*)\b ?){1,2})",
            self.output[-300:] + self.output[:300],
        )
        parts = re.findall(r"(\d+)\S*? ?(ms|milli|m|s)", said[1]) if said else []
        seconds = sum(int(n) * {"m": 60, "s": 1}.get(unit, 0.001) for n, unit in parts)
        return int(seconds) or min(WAITS, key=lambda wait: abs(wait - (self.step.duration or 0))) * bool(
            self.step.duration
        )

    def _known(self, shown: Symptom) -> Diagnosis | None:
        known, line, name = shown
        if special := {PROGRAM: self._program, MODULE: self._module, NO_SCRIPT: self._no_script}.get(known.fault):
            return special(line, name)
        if known.fault == BASH_SYNTAX:
            return self._bash_syntax(line)
        operation = self._speaker(line) or self._naming(line) or main_operation(self.operations)
        title, fix = known.title.format(redact(name)), _hint(known)
        return self._fault(self.project, "known", f"{known.fault} {name}", title, operation, line, fix)

    def _program(self, line: str, name: str) -> Diagnosis | None:
        program = file_name(name)
        if "/" in name:
            return self._no_script(line, name)
        operation = next((one for one in self.shell if program in one.programs), None)
        if operation is None and f"({program} " not in self.step.command:
            return self._needs(line, program)
        text, sign = STAND_INS.get(program, ("", ""))
        return self._missing(
            program, operation or main_operation(self.operations), line, "runs", Fix(text, (sign,)) if text else None
        )

    def _module(self, line: str, name: str) -> Diagnosis | None:
        package = name.partition(".")[0]
        for operation in self.shell:
            if operation.name == package and "python -m" in operation.command.wrappers:
                return self._missing(package, operation, line, "runs")
            if operation.has(f"imports {package}") and name == package:
                return self._missing(package, operation, line, "imports")
        for operation in self.shell:
            if re.search(rf"""['"]{re.escape(package)}['".]""", operation.code):
                title = "A script names a package that does not exist"
                fix = Fix(
                    "Create the package first: `mkdir NAME && touch NAME/__init__.py`", ("runs touch",), first=True
                )
                return self._fault(self.project, "settled", "unmade package", title, operation, line, fix)
        return self._needs(line, name)

    def _missing(self, name: str, operation: Operation, line: str, verb: str, fix: Fix | None = None) -> Diagnosis:
        trigger = [
            f"{verb} {name}",
            *(trait for trait in operation.traits if trait.startswith("via ") and name != "time"),
        ]
        title = f"{quoted(name)} is not {'known to this shell' if name in _OF_BASH else 'installed'}"
        fault = self._fault(
            self.project, "missing", f"{verb} {name}", title, operation, line, fix or _INSTALL_OR_AVOID, trigger, name
        )
        return (
            fault
            if verb == "runs" and operation.name == name
            else fault._replace(lesson=fault.lesson._replace(purpose=""))
        )

    def _needs(self, line: str, name: str) -> Diagnosis | None:
        """Something that the call ran is what missed it."""
        operation = main_operation(self.operations)
        if operation.name in PLAIN or (self.step.status != "error" and not operation.purpose):
            return None
        title = f"{_label(operation)} cannot find {quoted(name)}"
        return self._fault(self.project, "learned", f"{operation.intent} needs {name}", title, operation, line)

    def _no_script(self, line: str, path: str) -> Diagnosis | None:
        name = file_name(path)
        operation = next((one for one in self.shell if name in (file_name(one.script_path), one.name)), None)
        if operation is None:
            return None
        if operation.written:
            title = "A script is written in one folder and run from another"
            fix = Fix("Run it by its full path", ("no elsewhere",))
            return self._fault(
                self.agent, "settled", "elsewhere", title, operation, line, fix, ["elsewhere"], operation.family
            )
        title = f"{quoted(operation.script_path or path)} is not found from the folder where it is run"
        return self._fault(self.project, "learned", f"no script {name}", title, operation, line)

    def _bash_syntax(self, line: str) -> Diagnosis | None:
        if not any(operation.has("bash-only") for operation in self.shell):
            return None  # A slip in quoting gets the same message.
        title = "Bash syntax fails, since the shell is plain sh"
        text = (
            "Use POSIX forms (`$?` and temporary files, not `${PIPESTATUS[0]}`, `<(...)` or arrays), or `bash -c '...'`"
        )
        operation, fix = main_operation(self.operations), Fix(text, ("no bash-only",))
        return self._fault(self.project, "settled", BASH_SYNTAX, title, operation, line, fix, ["bash-only"], BASH_CUE)

    def _unknown(self) -> Iterator[Diagnosis]:
        operation: Operation | None
        programs = {one.name for one in self.shell}
        if line := errors.exception_line(self.output):
            pythons = [one for one in self.shell if one.family == "python" or "python -m" in one.command.wrappers]
            operation = (
                pythons[-1] if pythons else main_operation(self.operations) if self.step.status == "error" else None
            )
        elif self.step.status == "error":
            line = "" if " --> " in self.output else errors.error_line(self.output, programs)
            operation = self._speaker(line) or self._last_to_fail(line)
        else:
            line = errors.complaint_by(self.output.splitlines()[-60:], programs)
            operation = self._speaker(line)
        if not line or operation is None or errors.is_work(line) or not self._is_misuse(operation, line):
            return
        yield self._learned(self.project, operation, line)

    def _is_misuse(self, operation: Operation, line: str) -> bool:
        if operation.name in PLAIN:  # Looking for what is not there is how an agent finds its way.
            return re.search(r"(?:invalid|illegal|unrecognized|unknown) (?:option|predicate)", line) is not None
        if not any(one.purpose for one in self.shell):
            return True
        return not any(check.failed or check.passed for check in self.facts.checks)

    def _last_to_fail(self, line: str) -> Operation | None:
        """With no name on the error, only the exit code says who failed, and that of a final filter says nothing."""
        working = [one for one in self.shell if one.name and one.name not in PLAIN]
        named = self._naming(line)
        if len(working) > 1 and self.shell[-1].name in ("grep", "rg", "test", "[", "ls", "diff", "cat"):
            return named
        return named if named in working else main_operation(self.operations)

    def _speaker(self, line: str) -> Operation | None:
        name = errors.speaker(line)
        return next((operation for operation in self.shell if operation.name == name), None)

    def _naming(self, line: str) -> Operation | None:
        words = set(line.replace(":", " ").split())
        return next((operation for operation in self.shell if operation.name in words), None)

    def _learned(self, scope: str, operation: Operation, line: str, names: frozenset[str] = frozenset()) -> Diagnosis:
        """What the error repeats of the call is taken to be its cause."""
        line = redact(line)
        said = set(re.findall(r"-{0,2}\w[\w-]*", line))
        blamed = [
            trait for trait in operation.traits if trait.startswith(("option ", "word ")) and trait.split()[-1] in said
        ]
        blamed = [trait for trait in blamed if trait.startswith("option") or not any(map(str.isdigit, trait))]
        signature = errors.signature(line, names | {trait.split()[-1] for trait in blamed})
        title = _fails_with(operation, line)
        trigger = [f"does {operation.intent}", *sorted(blamed)] if blamed else []
        return self._fault(scope, "learned", f"{operation.intent}: {signature}", title, operation, line, None, trigger)

    def _fault(
        self,
        scope: str,
        kind: LessonKind,
        signature: str,
        title: str,
        operation: Operation,
        line: str,
        fix: Fix | None = None,
        trigger: Sequence[str] = (),
        cue: str = "",
    ) -> Diagnosis:
        cue = cue if cue == BASH_CUE else cue_of(cue) if cue else _cue_for(operation)
        purpose = operation.purpose if kind in ("missing", "learned") else ""
        facts = (operation.intent, purpose, signature, tuple(trigger), (), cue, fix or Fix())
        return Diagnosis(
            Definition(lesson_id(scope, signature), scope, kind, title, *facts),
            operation,
            line,
            self.step.duration or 0,
        )


def _is_routine(step: Step, line: str) -> bool:
    """Looking for what is not there is how an agent finds its way, and a cancelled call never ran."""
    looking = step.kind == "read" or re.search(r"(?i)web_?(?:fetch|search)", step.tool)
    absent = looking and re.search(r"(?i)not exist|No such file|not found|\b404\b", line)
    return bool(absent or re.search(r"(?i)(?:sibling|parallel) tool call", line))


def _hint(known: KnownFault) -> Fix:
    return Fix(known.fix, known.signs, known.first)


def _cue_for(operation: Operation) -> str:
    """A word that every call with the same intent holds."""
    return (
        tool_cue(operation.step)
        if isinstance(operation, ToolOperation)
        else cue_of(operation.intent.removesuffix(" script"))
    )


def _fails_with(operation: Operation, line: str) -> str:
    return f"{_label(operation)} fails with {quoted(_gist(line), 110)}"


def _label(operation: Operation) -> str:
    is_script = isinstance(operation, ShellOperation) and operation.is_script
    return f"A {operation.intent}" if is_script else quoted(operation.intent)


def _gist(line: str) -> str:
    """Without an exception's module, long paths, ids, amounts, and sentences after the first that fills a line."""
    line = re.sub(r"^(?:\w+\.)+(?=\w+:)", "", line)
    line = re.sub(r"(?<![\w:/])/[\w.+@-]+(?:/[\w.+@-]+)+", "…", line)
    line = re.sub(r"(?<= )(?<!HTTP )(?<!Errno )(?<!rror )(?<!code )(?<!status )[A-Z#$]*\d[\w-]*(?=[ ,]|$)", "…", line)
    line = re.sub(r"(?<= )\[-?\d[\d, -]*+\]", "[…]", line)
    end = line.find(". ", 40)
    return line if end < 0 else line[:end]
