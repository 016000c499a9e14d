"""What went wrong in a step: the known faults that it shows, the lint rules that it broke, or its error."""

import re
from typing import TYPE_CHECKING, NamedTuple

from eidos.core.patterns import compiled
from eidos.core.text import inert
from eidos.evidence.facts import INERT_PROGRAMS, Facts
from eidos.evidence.faults import DEPENDENCIES, LEFTOVERS, MODULE, NO_SCRIPT, PROGRAM
from eidos.evidence.symptoms import BrokenRule, Symptom, symptoms_in

if TYPE_CHECKING:
    from eidos.evidence.shell.commands import Command

_HALF_READ = 8_000
_SHOWS_TEXT = frozenset(("log", "logs", "show", "diff", "grep", "blame", "view", "api", "describe"))
_HOOK_FAILED = r"(?m)^husky - .* failed|^FAILED\b|\.\.\.Failed$|hook (?:failed|exited)|exited with code [1-9]"
# Folders of generated, copied or temporary files, which no check is meant to look into.
_STRAY = ("tmp", ".tmp", "temp", "dist", "out", ".next", ".cache", "coverage", ".worktrees", "worktrees", "backup")
_CHECKED_FILE = (
    r"(?:[._](?:test|spec)\.\w{2,3}\b|/test_\w+\.py\b|\.\w{1,4}(?::\d+:\d+ lint/| format ━|\(\d+,\d+\): error))"
)


class Failure(NamedTuple):
    """What a failed step shows. Where all is empty, it was ordinary work, such as a red test.

    evident  The call or a check in it is known to have failed. Otherwise only its output suggests so.
    line     The error, where no known fault explains it and the code under work is not to blame.
    """

    evident: bool
    symptoms: tuple[Symptom, ...] = ()
    rules: tuple[BrokenRule, ...] = ()
    line: str = ""


def failure_of(facts: Facts) -> Failure | None:
    """Read how a step failed. None where nothing did after all, as when a passing test logs an error."""
    step, output = facts.step, readable(facts.step.output)
    if step.kind != "shell":
        return _of_tool(facts, output)
    if step.status == "timeout":
        return Failure(True)
    checked = any(check.bad for check in facts.checks) or _hook_failed(facts, output)
    evident = checked or step.status == "error"
    passed = bool(facts.checks) and all(check.result == "passed" for check in facts.checks)
    only_shows = passed or all(map(_only_shows, facts.commands))
    symptoms = symptoms_in(output, "line" if only_shows and not evident else "shell") or _untranslated(facts, output)
    if (checked or (facts.checks and not passed)) and (leftovers := _leftovers(facts, output)):
        symptoms = [leftovers, *(one for one in symptoms if one.fault not in (MODULE, DEPENDENCIES, NO_SCRIPT))]
        return Failure(evident, tuple(symptoms))
    rules: tuple[BrokenRule, ...] = ()
    if checked and not any(one.fault == PROGRAM for one in symptoms):
        from eidos.evidence.lint_rules import broken_rules

        rules = broken_rules(output)
    line = "" if symptoms or rules or (only_shows and not evident) else _error(facts, output, checked)
    return Failure(evident, tuple(symptoms), rules, line) if evident or symptoms or line else None


def readable(output: str) -> str:
    """The two ends of a long output, without terminal escapes or the harness's tags."""
    output = output if len(output) <= 2 * _HALF_READ else f"{output[:_HALF_READ]}\n{output[-_HALF_READ:]}"
    output = output.replace("<tool_use_error>", "").replace("</tool_use_error>", "")
    return inert(output) if "\x1b" in output or "\r" in output else output


def _of_tool(facts: Facts, output: str) -> Failure:
    from eidos.evidence.errors import first_line

    symptoms = () if facts.step.kind == "other" else tuple(symptoms_in(output, "file tools"))
    return Failure(True, symptoms, line="" if symptoms else first_line(output))


def _only_shows(command: "Command") -> bool:
    """Whether a command prints text that was written elsewhere, so that an error in it is not its own."""
    if not _SHOWS_TEXT.isdisjoint(command.args[:3]) or command.program == "journalctl":
        return True
    return command.program in INERT_PROGRAMS and (command.program != "git" or "status" in command.args)


def _hook_failed(facts: Facts, output: str) -> bool:
    """Whether checks that git ran before a commit or a push failed."""
    if not any(words in facts.step.command for words in ("git commit", "git push")):
        return False
    return facts.step.status == "error" or compiled(_HOOK_FAILED).search(output) is not None


def _untranslated(facts: Facts, output: str) -> list[Symptom]:
    """A missing program in any language: the shell's exit code says so, and its last line names one of the call's."""
    if facts.step.exit_code not in (127, 9009):
        return []
    line = output.strip().rpartition("\n")[2][:200]
    words = set(compiled(r"[\w.+-]+").findall(line.partition(":")[2] or line))
    return [Symptom(PROGRAM, line, one.program) for one in facts.commands if one.program in words][:1]


def _leftovers(facts: Facts, output: str) -> Symptom | None:
    """A test or a linted file that lies in a folder of leftovers inside the project."""
    if not (folders := [name for name in _STRAY if f"{name}/" in output and name not in facts.step.command]):
        return None
    output = output.replace(f"{facts.step.cwd}/", "") if facts.step.cwd else output
    names = "|".join(folders).replace(".", r"\.")
    pattern = (
        rf"(?m)(?:^|[ '\"])(?:\./)?((?:[\w.-]+/){{0,2}}?(?:{names}))/(?:([a-z]+)/)?[^\s'\"]{{0,300}}?{_CHECKED_FILE}"
    )
    if (match := re.search(pattern, output)) is None or match[1].startswith(("node_modules", "..")):
        return None
    line = output[match.start() : match.end() + 100].strip(" '\"\n").partition("\n")[0]
    shared = match[2] and match[1].endswith(("tmp", "temp"))  # Other things live there too, so name the part.
    return Symptom(LEFTOVERS, line, f"{match[1]}/{match[2]}" if shared else match[1])


def _error(facts: Facts, output: str, checked: bool) -> str:
    """The line that says what was wrong with the call itself."""
    from eidos.evidence import errors

    if any(check.failed or check.passed for check in facts.checks) or (checked and errors.shows_work(output)):
        return ""
    programs = {one.program for one in facts.commands}
    if not (line := errors.exception_line(output)):
        if facts.step.status == "error" or checked:
            line = "" if " --> " in output else errors.error_line(output, programs)
        else:
            line = errors.complaint_by(output.splitlines()[-60:], programs) or errors.refusal(output)
    return "" if errors.is_work(line) else line
