"""The faults that a finished step shows, each pinned on the action that caused it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eidos.core.lessons import Definition, Fix, LessonKind, lesson_id
from eidos.core.steps import Session, Step
from eidos.core.text import inert, quoted, redact
from eidos.evidence import errors
from eidos.evidence.errors import Shown
from eidos.evidence.faults import BASH_SYNTAX, MODULE, NO_SCRIPT, PROGRAM, SHELL_FAULTS, STAND_INS, TOOL_FAULTS, Known
from eidos.evidence.runners.checks import checks_of
from eidos.sources.lessons.actions import Action, ToolAction
from eidos.sources.lessons.cues import BASH_CUE, LONGEST_READ, cue_of, tool_cue
from eidos.sources.lessons.past import file_name
from eidos.sources.lessons.shell_actions import PLAIN, WAITS, ShellAction, main_action
from eidos.store.queries.lesson_cues import scopes_of

SUSPECTED = "check "  # How the signature of a suspect starts.
_MOST_FAULTS = 6
_READERS = frozenset(("cat", "head", "tail", "grep", "rg", "sed", "less", "nl", "echo", "cd", "sleep", "ls", "git", ""))
_OF_BASH = frozenset(("[[", "source"))  # Part of the shell, so no install would bring them.
_INSTALL_OR_AVOID = Fix("Install it first, or do without it")


class Fault(NamedTuple):
    """A lesson as this one step would define it, with the action to blame and the line that shows it."""

    lesson: Definition
    action: Action
    line: str
    seconds: float = 0.0


def faults_of(step: Step, session: Session, actions: Sequence[Action]) -> list[Fault]:
    """Ordinary work shows none: a red test, a compiler's complaint, a search that finds nothing."""
    if not actions:
        return []
    found = {fault.lesson.id: fault for fault in _Reader(step, session, actions).faults()}
    return list(found.values())[:_MOST_FAULTS]


def suspect_of(step: Step, session: Session, actions: Sequence[Action]) -> Fault | None:
    """The fault that a failed check met, if it was no ordinary work. Only hindsight can tell."""
    return _Reader(step, session, actions).suspect()


class _Reader:
    def __init__(self, step: Step, session: Session, actions: Sequence[Action]) -> None:
        output = step.output if len(step.output) <= LONGEST_READ else f"{step.output[:8_000]}\n{step.output[-8_000:]}"
        self.step, self.actions = step, actions
        self.output = inert(output) if "\x1b" in output or "\r" in output else output
        self.project, self.agent, _ = scopes_of(session)
        self.shell = [action for action in actions if isinstance(action, ShellAction)]

    def faults(self) -> Iterator[Fault]:
        if isinstance(self.actions[0], ToolAction):
            yield from self._of_tool(self.actions[0])
        elif self.step.status == "timeout":
            yield from self._of_timeout()
        elif self.step.status == "error" or not all(action.name in _READERS for action in self.shell):
            shown = errors.known_faults(self.output, SHELL_FAULTS)
            known = [fault for one in shown if (fault := self._known(one))]
            yield from known or (() if shown else self._unknown())

    def suspect(self) -> Fault | None:
        """Its signature keeps the names in the error, or it would fit ordinary errors of the same wording."""
        action = main_action(self.actions)
        if not any(check.bad and check.command == action.text for check in checks_of(self.step)):
            return None
        if not (line := redact(errors.cause_line(self.output))):
            return None
        names = re.findall(r"""['"`]([^'"`/]{1,60})['"`]""", line)
        signature = f"{SUSPECTED}{action.intent}: {errors.signature(line, names)}"
        return self._fault(self.project, "learned", signature, _fails_with(action, line), action, line)

    def _of_tool(self, action: ToolAction) -> Iterator[Fault]:
        """How an agent handles its harness's own tools is a habit that it brings to every project."""
        line, own = errors.first_line(self.output), self.step.kind == "other"
        scope = self.project if own else self.agent
        if shown := [] if own else errors.known_faults(self.output, TOOL_FAULTS):
            known = shown[0].known
            yield self._fault(scope, "known", known.fault, known.title, action, line, _hint(known))
        elif line and not _is_routine(self.step, line):
            yield self._learned(scope, action, line, frozenset(re.findall(r"\b[a-z]+(?:_[a-z]+)+\b", line)))

    def _of_timeout(self) -> Iterator[Fault]:
        limit, action = self._limit(), main_action(self.actions)
        after = f"after {limit} s" if limit else "for taking too long"
        fix = "Run it in the background and poll its log, in short waits: `nohup CMD > out.log 2>&1 &`"
        wait = next((wait for wait in WAITS if wait >= limit > 0), None)
        fault = self._fault(
            self.project, "settled", f"timeout {limit}", f"Commands are killed {after}", action, f"killed {after}",
            Fix(fix, ("background",)), (f"waits {wait}",) if wait else (), "sleep",
        )  # fmt: skip
        yield fault._replace(seconds=self.step.duration or limit)
        if action.purpose:  # A check that hangs may have a fix of its own, such as leaving watch mode.
            title = f"{quoted(action.intent)} does not finish"
            yield self._fault(self.project, "learned", f"{action.intent} hangs", title, action, f"killed {after}")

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

    def _known(self, shown: Shown) -> Fault | None:
        known, line, name = shown
        if special := {PROGRAM: self._program, MODULE: self._module, NO_SCRIPT: self._no_script}.get(known.fault):
            return special(line, name)
        if known.fault == BASH_SYNTAX:
            return self._bash_syntax(line)
        action = self._speaker(line) or self._naming(line) or main_action(self.actions)
        title, fix = known.title.format(redact(name)), _hint(known)
        return self._fault(self.project, "known", f"{known.fault} {name}", title, action, line, fix)

    def _program(self, line: str, name: str) -> Fault | None:
        program = file_name(name)
        if "/" in name:
            return self._no_script(line, name)
        action = next((one for one in self.shell if program in one.programs), None)
        if action is None and f"({program} " not in self.step.command:
            return self._needs(line, program)
        text, sign = STAND_INS.get(program, ("", ""))
        return self._missing(
            program, action or main_action(self.actions), line, "runs", Fix(text, (sign,)) if text else None
        )

    def _module(self, line: str, name: str) -> Fault | None:
        package = name.partition(".")[0]
        for action in self.shell:
            if action.name == package and "python -m" in action.command.wrappers:
                return self._missing(package, action, line, "runs")
            if action.has(f"imports {package}") and name == package:
                return self._missing(package, action, line, "imports")
        for action in self.shell:
            if re.search(rf"""['"]{re.escape(package)}['".]""", action.code):
                title = "A script names a package that does not exist"
                fix = Fix(
                    "Create the package first: `mkdir NAME && touch NAME/__init__.py`", ("runs touch",), first=True
                )
                return self._fault(self.project, "settled", "unmade package", title, action, line, fix)
        return self._needs(line, name)

    def _missing(self, name: str, action: Action, line: str, verb: str, fix: Fix | None = None) -> Fault:
        trigger = [f"{verb} {name}", *(trait for trait in action.traits if trait.startswith("via ") and name != "time")]
        title = f"{quoted(name)} is not {'known to this shell' if name in _OF_BASH else 'installed'}"
        fault = self._fault(
            self.project, "missing", f"{verb} {name}", title, action, line, fix or _INSTALL_OR_AVOID, trigger, name
        )
        return (
            fault
            if verb == "runs" and action.name == name
            else fault._replace(lesson=fault.lesson._replace(purpose=""))
        )

    def _needs(self, line: str, name: str) -> Fault | None:
        """Something that the call ran is what missed it."""
        action = main_action(self.actions)
        if action.name in PLAIN or (self.step.status != "error" and not action.purpose):
            return None
        title = f"{_label(action)} cannot find {quoted(name)}"
        return self._fault(self.project, "learned", f"{action.intent} needs {name}", title, action, line)

    def _no_script(self, line: str, path: str) -> Fault | None:
        name = file_name(path)
        action = next((one for one in self.shell if name in (file_name(one.script_path), one.name)), None)
        if action is None:
            return None
        if action.written:
            title = "A script is written in one folder and run from another"
            fix = Fix("Run it by its full path", ("no elsewhere",))
            return self._fault(
                self.agent, "settled", "elsewhere", title, action, line, fix, ["elsewhere"], action.family
            )
        title = f"{quoted(action.script_path or path)} is not found from the folder where it is run"
        return self._fault(self.project, "learned", f"no script {name}", title, action, line)

    def _bash_syntax(self, line: str) -> Fault | None:
        if not any(action.has("bash-only") for action in self.shell):
            return None  # A slip in quoting gets the same message.
        title = "Bash syntax fails, since the shell is plain sh"
        text = (
            "Use POSIX forms (`$?` and temporary files, not `${PIPESTATUS[0]}`, `<(...)` or arrays), or `bash -c '...'`"
        )
        action, fix = main_action(self.actions), Fix(text, ("no bash-only",))
        return self._fault(self.project, "settled", BASH_SYNTAX, title, action, line, fix, ["bash-only"], BASH_CUE)

    def _unknown(self) -> Iterator[Fault]:
        action: Action | None
        programs = {one.name for one in self.shell}
        if line := errors.exception_line(self.output):
            pythons = [one for one in self.shell if one.family == "python" or "python -m" in one.command.wrappers]
            action = pythons[-1] if pythons else main_action(self.actions) if self.step.status == "error" else None
        elif self.step.status == "error":
            line = "" if " --> " in self.output else errors.error_line(self.output, programs)
            action = self._speaker(line) or self._last_to_fail(line)
        else:
            line = errors.complaint_by(self.output.splitlines()[-60:], programs)
            action = self._speaker(line)
        if not line or action is None or errors.is_work(line) or not self._is_misuse(action, line):
            return
        yield self._learned(self.project, action, line)

    def _is_misuse(self, action: Action, line: str) -> bool:
        if action.name in PLAIN:  # Looking for what is not there is how an agent finds its way.
            return re.search(r"(?:invalid|illegal|unrecognized|unknown) (?:option|predicate)", line) is not None
        if not any(one.purpose for one in self.shell):
            return True
        return not any(check.failed or check.passed for check in checks_of(self.step))

    def _last_to_fail(self, line: str) -> Action | None:
        """With no name on the error, only the exit code says who failed, and that of a final filter says nothing."""
        working = [one for one in self.shell if one.name and one.name not in PLAIN]
        named = self._naming(line)
        if len(working) > 1 and self.shell[-1].name in ("grep", "rg", "test", "[", "ls", "diff", "cat"):
            return named
        return named if named in working else main_action(self.actions)

    def _speaker(self, line: str) -> Action | None:
        name = errors.speaker(line)
        return next((action for action in self.shell if action.name == name), None)

    def _naming(self, line: str) -> Action | None:
        words = set(line.replace(":", " ").split())
        return next((action for action in self.shell if action.name in words), None)

    def _learned(self, scope: str, action: Action, line: str, names: frozenset[str] = frozenset()) -> Fault:
        """What the error repeats of the call is taken to be its cause."""
        line = redact(line)
        said = set(re.findall(r"-{0,2}\w[\w-]*", line))
        blamed = [
            trait for trait in action.traits if trait.startswith(("option ", "word ")) and trait.split()[-1] in said
        ]
        blamed = [trait for trait in blamed if trait.startswith("option") or not any(map(str.isdigit, trait))]
        signature = errors.signature(line, names | {trait.split()[-1] for trait in blamed})
        title = _fails_with(action, line)
        trigger = [f"does {action.intent}", *sorted(blamed)] if blamed else []
        return self._fault(scope, "learned", f"{action.intent}: {signature}", title, action, line, None, trigger)

    def _fault(
        self,
        scope: str,
        kind: LessonKind,
        signature: str,
        title: str,
        action: Action,
        line: str,
        fix: Fix | None = None,
        trigger: Sequence[str] = (),
        cue: str = "",
    ) -> Fault:
        cue = cue if cue == BASH_CUE else cue_of(cue) if cue else _cue_for(action)
        purpose = action.purpose if kind in ("missing", "learned") else ""
        facts = (action.intent, purpose, signature, tuple(trigger), (), cue, fix or Fix())
        return Fault(
            Definition(lesson_id(scope, signature), scope, kind, title, *facts), action, line, self.step.duration or 0
        )


def _is_routine(step: Step, line: str) -> bool:
    """Looking for what is not there is how an agent finds its way, and a cancelled call never ran."""
    looking = step.kind == "read" or re.search(r"(?i)web_?(?:fetch|search)", step.tool)
    absent = looking and re.search(r"(?i)not exist|No such file|not found|\b404\b", line)
    return bool(absent or re.search(r"(?i)(?:sibling|parallel) tool call", line))


def _hint(known: Known) -> Fix:
    return Fix(known.fix, known.signs, known.fix.endswith(" first"))


def _cue_for(action: Action) -> str:
    """A word that every call with the same intent holds."""
    return tool_cue(action.step) if isinstance(action, ToolAction) else cue_of(action.intent.removesuffix(" script"))


def _fails_with(action: Action, line: str) -> str:
    return f"{_label(action)} fails with {quoted(_gist(line), 110)}"


def _label(action: Action) -> str:
    is_script = isinstance(action, ShellAction) and action.is_script
    return f"A {action.intent}" if is_script else quoted(action.intent)


def _gist(line: str) -> str:
    """Without an exception's module, long paths, ids, amounts, and sentences after the first that fills a line."""
    line = re.sub(r"^(?:\w+\.)+(?=\w+:)", "", line)
    line = re.sub(r"(?<![\w:/])/[\w.+@-]+(?:/[\w.+@-]+)+", "…", line)
    line = re.sub(r"(?<= )(?<!HTTP )(?<!Errno )(?<!rror )(?<!code )(?<!status )[A-Z#$]*\d[\w-]*(?=[ ,]|$)", "…", line)
    line = re.sub(r"(?<= )\[-?\d[\d, -]*+\]", "[…]", line)
    end = line.find(". ", 40)
    return line if end < 0 else line[:end]
