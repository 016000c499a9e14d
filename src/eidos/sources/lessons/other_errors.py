"""The lessons in a failure that no table knows: any other error, a timeout, or a red check that is a suspect."""

import re
from collections.abc import Iterator

from eidos.core.lessons import SUSPECTED, Fix
from eidos.core.steps import Step
from eidos.core.text import quoted, redact
from eidos.evidence import errors
from eidos.evidence.failures import readable
from eidos.sources.lessons.diagnosis import Diagnosis, FailedCall, label
from eidos.sources.lessons.intents import PLAIN
from eidos.sources.lessons.operations import Operation
from eidos.sources.lessons.shell_operations import INCIDENTAL, WAITS, ShellOperation, main_operation

_FILTERS = frozenset(("grep", "rg", "test", "[", "ls", "diff", "cat"))
_ABSENT = r"(?i)not exist|No such file|not found|\b404\b|pathspec|unknown revision|no task found|EISDIR"
_NO_SUCH_TOOL = r"(?i)^(?:unknown|no such) (?:skill|tool|agent|slash command)|^agent type .{1,80} not found"
_DO_WITHOUT = Fix("Do the task without it, or ask the user to add it")


def diagnoses(call: FailedCall) -> Iterator[Diagnosis]:
    line = call.failure.line
    if call.step.kind != "shell":
        if line and not _is_routine(call.step, line):
            scope = call.project if call.step.kind == "other" else call.agent
            found = learned(call, call.operations[0], line, scope)
            unknown = re.search(_NO_SUCH_TOOL, line)
            yield found._replace(lesson=found.lesson._replace(hint=_DO_WITHOUT)) if unknown else found
    elif call.step.status == "timeout":
        yield from _of_timeout(call)
    elif line and (operation := _blamed(call, line)) and operation.name not in PLAIN:
        yield _of_a_wrapper(call, operation, line) or learned(call, operation, line)


def suspect(call: FailedCall) -> Diagnosis | None:
    """The fault that a failed check met, if it was no ordinary work. Only hindsight can tell.

    Its signature keeps the names in the error, or it would fit ordinary errors of the same wording.
    """
    operation = call.red_check()
    if operation is None or not (line := redact(errors.cause_line(readable(call.step.output)))):
        return None
    names = re.findall(r"""['"`]([^'"`/]{1,60})['"`]""", line)
    signature = f"{SUSPECTED}{operation.intent}: {errors.signature(line, names)}"
    return call.diagnosis("learned", signature, _fails_with(operation, line), operation, line)


def learned(call: FailedCall, operation: Operation, line: str, scope: str = "") -> Diagnosis:
    """An error as a lesson. What it repeats of the call is taken to be its cause."""
    line = redact(line)
    said = set(re.findall(r"-{0,2}\w[\w-]*", line))
    blamed = [one for one in operation.traits if one.startswith(("option ", "word ")) and one.split()[-1] in said]
    blamed = [trait for trait in blamed if trait.startswith("option") or not any(map(str.isdigit, trait))]
    names = {trait.split()[-1] for trait in blamed}
    names |= set(re.findall(r"\b[a-z]+(?:_[a-z]+)+\b", line)) if call.step.kind != "shell" else set()
    signature, title = f"{operation.intent}: {errors.signature(line, names)}", _fails_with(operation, line)
    trigger = [f"does {operation.intent}", *sorted(blamed)] if blamed else []
    return call.diagnosis("learned", signature, title, operation, line, trigger=trigger, scope=scope)


def _blamed(call: FailedCall, line: str) -> Operation | None:
    """The operation that an error line came from, if that can be told.

    With no name on an error, only the exit code says who failed, and that of a final filter says nothing.
    """
    if "Traceback (most" in call.step.output:
        pythons = [one for one in call.shell if one.family == "python" or "python -m" in one.command.wrappers]
        if pythons:
            return pythons[-1]
    working = [one for one in call.shell if one.name and one.name not in PLAIN]
    if not call.failure.evident:
        return call.speaker(line) or (working[0] if len(working) == 1 and not re.search(_ABSENT, line) else None)
    if len(working) > 1 and call.shell[-1].name in _FILTERS:
        return call.speaker(line) or call.red_check() or call.named_in(line)
    culprit = call.culprit(line)
    looks = len(working) > 1 or not {"api", "view", "show", "get", "describe"}.isdisjoint(culprit.intent.split())
    return None if looks and not culprit.purpose and re.search(_ABSENT, line) else culprit


def _of_a_wrapper(call: FailedCall, operation: Operation, line: str) -> Diagnosis | None:
    """A wrapper that refuses the program behind it does so whatever that program was to do."""
    wrappers = operation.command.wrappers if isinstance(operation, ShellOperation) else ()
    wrapper = next((one for one in wrappers if one not in INCIDENTAL and not one.endswith((" -m", " -c"))), "")
    if not wrapper or not re.search(rf"""(?i)command:? ['"`]?{re.escape(operation.name)}\b""", line):
        return None
    title, signature = f"{quoted(wrapper)} cannot run {quoted(operation.name)}", f"{wrapper} runs no {operation.name}"
    trigger = (f"with {wrapper}", f"runs {operation.name}")
    found = call.diagnosis("learned", signature, title, operation, line, trigger=trigger, cue=wrapper)
    return found._replace(formerly=f"{wrapper} {operation.name}: {errors.signature(line)}")


def _of_timeout(call: FailedCall) -> Iterator[Diagnosis]:
    limit, operation = _limit(call.step), main_operation(call.operations)
    after = f"after {limit} s" if limit else "for taking too long"
    text = "Run it in the background and poll its log, in short waits: `nohup CMD > out.log 2>&1 &`"
    trigger = [f"waits {wait}" for wait in WAITS if wait >= limit > 0][:1]
    title, line, fix = f"Commands are killed {after}", f"killed {after}", Fix(text, ("background",))
    found = call.diagnosis("settled", f"timeout {limit}", title, operation, line, fix=fix, trigger=trigger, cue="sleep")
    yield found._replace(seconds=call.step.duration or limit)
    if operation.purpose:  # A check that hangs may have a fix of its own, such as leaving watch mode.
        title = f"{quoted(operation.intent)} does not finish"
        yield call.diagnosis("learned", f"{operation.intent} hangs", title, operation, line)


def _limit(step: Step) -> int:
    """The seconds after which a call was killed: as its output says, else the usual limit nearest its duration."""
    ends = step.output[-300:] + step.output[:300]
    said = re.search(r"after ((?:[\d.]{1,9} ?(?:m|min\w*|s|sec\w*|ms|milli\w*)\b ?){1,2})", ends)
    parts = re.findall(r"(\d+)\S*? ?(ms|milli|m|s)", said[1]) if said else []
    seconds = int(sum(int(n) * {"m": 60, "s": 1}.get(unit, 0.001) for n, unit in parts))
    duration = step.duration or 0
    return seconds or (min(WAITS, key=lambda wait: abs(wait - duration)) if duration else 0)


def _is_routine(step: Step, line: str) -> bool:
    """Looking for what is not there is how an agent finds its way, and a cancelled call never ran."""
    looking = step.kind == "read" or re.search(r"(?i)web_?(?:fetch|search)|^task", step.tool)
    return bool((looking and re.search(_ABSENT, line)) or re.search(r"(?i)(?:sibling|parallel) tool call", line))


def _fails_with(operation: Operation, line: str) -> str:
    return f"{label(operation)} fails with {quoted(_gist(line), 110)}"


def _gist(line: str) -> str:
    """A line without an exception's module, long paths, ids, amounts, and sentences after the first long one."""
    line = re.sub(r"^(?:\w+\.)+(?=\w+:)", "", line)
    line = re.sub(r"(?<![\w:/])/[\w.+@-]+(?:/[\w.+@-]+)+", "…", line)
    line = re.sub(r"(?<= )(?<!HTTP )(?<!Errno )(?<!rror )(?<!code )(?<!status )[A-Z#$]*\d[\w-]*(?=[ ,]|$)", "…", line)
    line = re.sub(r"(?<= )\[-?\d[\d, -]*+\]", "[…]", line)
    end = line.find(". ", 40)
    return line if end < 0 else line[:end]
