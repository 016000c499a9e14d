"""The lessons in a failure whose cause is known: a symptom from the table, or a lint rule."""

import re
from collections.abc import Callable, Iterator, Mapping

from eidos.core.ecosystems import ecosystem_of, task_of
from eidos.core.lessons import Fix
from eidos.core.text import quoted, redact
from eidos.evidence import faults
from eidos.evidence.faults import FAULTS, POWERSHELL_STAND_INS, STAND_INS
from eidos.evidence.roles import role_of
from eidos.evidence.symptoms import Symptom
from eidos.sources.lessons.cues import BASH_CUE
from eidos.sources.lessons.diagnosis import Diagnosis, FailedCall, label, stock_fix
from eidos.sources.lessons.earlier_steps import file_name
from eidos.sources.lessons.intents import PLAIN
from eidos.sources.lessons.operations import Operation
from eidos.sources.lessons.shell_operations import ShellOperation, main_operation

_OF_BASH = frozenset(("[[", "source", "export", "unset"))  # Part of the shell, so no install would bring them.
_PROBES = frozenset(("curl", "wget", "nc", "http", "pg_isready"))
_LONGEST_MESSAGE = 90
_INSTALL_OR_AVOID = Fix("Install it first, or do without it")


def diagnoses(call: FailedCall) -> Iterator[Diagnosis]:
    shown = {symptom.fault for symptom in call.failure.symptoms}
    for symptom in call.failure.symptoms:
        if symptom.fault in (faults.SERVICE, faults.MODULE) and shown & {faults.SANDBOX, "gems", "docker", "variable"}:
            continue  # It follows from that other fault.
        if found := _SPECIAL.get(symptom.fault, from_the_table)(call, symptom):
            yield found
    for rule, message in call.failure.rules if not _checks_scratch(call) else ():
        title = f"The lint rule {quoted(rule, 70)} keeps being broken"
        fix = Fix(f"Keep to it while writing. It reported: {quoted(_opening(message))}")
        yield call.diagnosis("rule", f"rule {rule}", title, call.culprit(""), f"{message} ({rule})", fix=fix)


def _checks_scratch(call: FailedCall) -> bool:
    """Whether the linter was only tried on a scratch file."""
    targets = [target for check in call.facts.checks if check.bad for target in check.tool.targets]
    return bool(targets) and all(role_of(target, call.step.cwd) == "scratch" for target in targets)


def _opening(message: str) -> str:
    """A long message up to its last break that fits, since a fix never ends in an ellipsis."""
    message = message.replace("…", "...")
    if len(message) <= _LONGEST_MESSAGE:
        return message
    start = message[:_LONGEST_MESSAGE]
    breaks = [found.start() for found in re.finditer(r"[:,] | ", start) if start.count("`", 0, found.start()) % 2 == 0]
    colons = [at for at in breaks if start[at] == ":" and at > 30]
    return start[: (colons[:1] or [at for at in breaks if start[at] == ","][-1:] or breaks[-1:] or [len(start)])[0]]


def from_the_table(call: FailedCall, symptom: Symptom, signature: str = "") -> Diagnosis:
    known, name = FAULTS[symptom.fault], redact(symptom.name)
    operation, fix = call.culprit(symptom.line), stock_fix(known, name)
    if call.step.kind != "shell":  # How an agent handles its own tools is a habit that it brings to every project.
        found = call.diagnosis("known", symptom.fault, known.title, operation, symptom.line, fix=fix, scope=call.agent)
        return found._replace(known=known)
    signature, title = signature or f"{symptom.fault} {name}", known.title.replace("{}", name)
    found = call.diagnosis("unsure" if known.unsure else "known", signature, title, operation, symptom.line, fix=fix)
    return found._replace(known=known)


def _program(call: FailedCall, symptom: Symptom) -> Diagnosis | None:
    if "/" in symptom.name:
        return _no_script(call, symptom)
    program = file_name(symptom.name)
    operation: Operation | None = next((one for one in call.shell if program in one.programs), None)
    if operation is None and f"({program} " not in call.step.command:
        return _needed(call, symptom)
    powershell = "cmdlet" in symptom.line or "CommandNotFound" in symptom.line
    text, sign = (powershell and POWERSHELL_STAND_INS.get(program)) or STAND_INS.get(program, ("", ""))
    fix = Fix(text, (sign,)) if text else None
    return _missing(call, program, operation or main_operation(call.operations), symptom.line, "runs", fix)


def _module(call: FailedCall, symptom: Symptom) -> Diagnosis | None:
    package = symptom.name.partition(".")[0]
    for operation in call.shell:
        if operation.name == package and "python -m" in operation.command.wrappers:
            return _missing(call, package, operation, symptom.line, "runs")
        if operation.has(f"imports {package}") and symptom.name == package:
            return _missing(call, package, operation, symptom.line, "imports")
    for operation in call.shell:
        if re.search(rf"""['"]{re.escape(package)}['".]""", operation.code):
            title = "A script names a package that does not exist"
            fix = Fix("Create the package first: `mkdir NAME && touch NAME/__init__.py`", ("runs touch",), first=True)
            return call.diagnosis("settled", "unmade package", title, operation, symptom.line, fix=fix)
    return _needed(call, symptom)


def _missing(
    call: FailedCall, name: str, operation: Operation, line: str, verb: str, fix: Fix | None = None
) -> Diagnosis:
    """The call itself names what is not there."""
    is_wrapper = verb == "runs" and operation.name != name
    launcher = [] if is_wrapper else [trait for trait in operation.traits if trait.startswith("via ")]
    title = f"{quoted(name)} is not {'known to this shell' if name in _OF_BASH else 'installed'}"
    signature, fix = f"{verb} {name}", fix or _INSTALL_OR_AVOID
    found = call.diagnosis(
        "missing", signature, title, operation, line, fix=fix, trigger=(signature, *launcher), cue=name
    )
    return found if verb == "runs" and not is_wrapper else found._replace(lesson=found.lesson._replace(purpose=""))


def _needed(call: FailedCall, symptom: Symptom) -> Diagnosis | None:
    """Something that the call ran is what missed it. For a check or a task, that is the project's dependencies."""
    operation = call.culprit("")
    if operation.name in PLAIN or not (call.failure.evident or operation.purpose):
        return None
    signature = f"{operation.intent} needs {symptom.name}"
    of_the_project = operation.purpose or task_of(operation.intent) or operation.name == "git"
    if of_the_project and (symptom.fault == faults.MODULE or ecosystem_of(operation.intent) == "node"):
        return _dependencies(call, symptom)._replace(formerly=signature)
    title = f"{label(operation)} cannot find {quoted(symptom.name)}"
    return call.diagnosis("learned", signature, title, operation, symptom.line)


def _dependencies(call: FailedCall, symptom: Symptom) -> Diagnosis:
    """Diagnose missing dependencies. One install mends whichever is missing, so they share a lesson."""
    signature = f"{faults.DEPENDENCIES} {ecosystem_of(call.culprit('').intent)}"
    return from_the_table(call, Symptom(faults.DEPENDENCIES, symptom.line), signature)


def _no_script(call: FailedCall, symptom: Symptom) -> Diagnosis | None:
    name = file_name(symptom.name)
    operation = next((one for one in call.shell if name in (file_name(one.script_path), one.name)), None)
    if operation is None:
        return None
    if "node_modules/" in symptom.name:
        return _dependencies(call, symptom)
    if operation.written:
        title = "A script is written in one folder and run from another"
        fix = Fix("Run it by its full path", ("no elsewhere",))
        return call.diagnosis(
            "settled",
            "elsewhere",
            title,
            operation,
            symptom.line,
            fix=fix,
            trigger=["elsewhere"],
            cue=operation.family,
            scope=call.agent,
        )
    title = f"{quoted(operation.script_path or symptom.name)} is not found from the folder where it is run"
    return call.diagnosis("learned", f"no script {name}", title, operation, symptom.line)


def _option(call: FailedCall, symptom: Symptom) -> Diagnosis | None:
    """Diagnose an option that a program refused. A script's own options are work in progress."""
    bare = symptom.name.lstrip("-")
    for operation in sorted(call.shell, key=lambda one: one is not call.speaker(symptom.line)):
        typed = [word.partition("=")[0] for word in operation.command.args if word.startswith("-")]
        exact = [word for word in typed if word.lstrip("-") == bare]
        within = [word for word in typed if len(bare) == 1 and word[1:2] != "-" and bare in word]
        if not (exact or within) or operation.is_script or operation.enquires:
            continue
        if proxy := _proxy_of(call, operation):
            title = f"Standard commands are run through {quoted(proxy)}, which refuses some of their options"
            fix = Fix("Call the program by its full path where such an option is needed")
            return call.diagnosis("settled", f"run through {proxy}", title, operation, symptom.line, fix=fix)
        option = (exact or [f"-{bare}"])[0]
        text, sign = STAND_INS.get(f"{operation.name} {option}", ("", ""))
        does = f"does {operation.intent}"
        fix = Fix(text, (does, sign)) if text else Fix(f"Leave out {quoted(option)}", (does, f"no option {option}"))
        title, trigger = (
            f"{label(operation)} has no option {quoted(option)} here",
            (does, f"option {(exact or within)[0]}"),
        )
        signature = f"{faults.OPTION} {operation.intent} {option}"
        return call.diagnosis("known", signature, title, operation, symptom.line, fix=fix, trigger=trigger)
    return None


def _proxy_of(call: FailedCall, operation: ShellOperation) -> str:
    """The program that answered in place of a standard one, as when an alias or a hook swaps them."""
    usage = re.search(r"(?mi)^usage: (?:\S*/)?([\w.-]+)", call.step.output[:2_000])
    standard = operation.name in PLAIN or operation.name == "git"
    return usage[1] if usage and standard and not any(usage[1] == one.name for one in call.shell) else ""


def _bash_syntax(call: FailedCall, symptom: Symptom) -> Diagnosis | None:
    if not any(operation.has("bash-only") for operation in call.shell):
        return None  # A slip in quoting gets the same message.
    title = "Bash syntax fails, since the shell is plain sh"
    text = "Use POSIX forms (`$?` and temporary files, not `${PIPESTATUS[0]}`, `<(...)` or arrays), or `bash -c '...'`"
    operation, fix = main_operation(call.operations), Fix(text, ("no bash-only",))
    return call.diagnosis(
        "settled", faults.BASH_SYNTAX, title, operation, symptom.line, fix=fix, trigger=["bash-only"], cue=BASH_CUE
    )


def _of_a_form(trait: str, cue: str = "") -> Callable[[FailedCall, Symptom], Diagnosis | None]:
    """A fault that only a command of a certain form can meet. With a `cue`, that form is its trigger."""

    def diagnose(call: FailedCall, symptom: Symptom) -> Diagnosis | None:
        if (operation := next((one for one in call.shell if one.has(trait)), None)) is None:
            return None
        found = from_the_table(call, symptom)
        lesson = found.lesson._replace(intent=operation.intent, trigger=(trait,) * bool(cue), cue=cue)
        return found._replace(lesson=lesson, operation=operation)

    return diagnose


def _service(call: FailedCall, symptom: Symptom) -> Diagnosis | None:
    """Asking whether a server is up yet is no fault."""
    if call.culprit(symptom.line).name in _PROBES or not call.failure.evident:
        return None
    if not symptom.name and any(one.name for one in call.failure.symptoms if one.fault == faults.SERVICE):
        return None
    return from_the_table(call, symptom._replace(name=symptom.name and f" on port {symptom.name}"))


def _sandbox(call: FailedCall, symptom: Symptom) -> Diagnosis | None:
    return None if call.operations[0].has(faults.ESCALATED) else from_the_table(call, symptom)


def _variable(call: FailedCall, symptom: Symptom) -> Diagnosis | None:
    return None if "warn" in symptom.line.lower() else from_the_table(call, symptom)


def _unformatted(call: FailedCall, symptom: Symptom) -> Diagnosis | None:
    return from_the_table(call, symptom) if call.failure.evident else None


_SPECIAL: Mapping[str, Callable[[FailedCall, Symptom], Diagnosis | None]] = {
    faults.PROGRAM: _program,
    faults.MODULE: _module,
    faults.NO_SCRIPT: _no_script,
    faults.OPTION: _option,
    faults.BASH_SYNTAX: _bash_syntax,
    faults.DEPENDENCIES: _dependencies,
    faults.SERVICE: _service,
    faults.SANDBOX: _sandbox,
    faults.UNFORMATTED: _unformatted,
    "variable": _variable,
    "backslashes": _of_a_form("backslashes"),
    "glob": _of_a_form("bare-glob"),
    "cd /d": _of_a_form("drive-switch", "cd"),
}
