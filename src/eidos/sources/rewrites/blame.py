"""Whether a rewrite is to blame for a failure. A red test is not: it would have failed under either command."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from eidos.core.text import inert
from eidos.evidence.shell.commands import is_assignment, program_name
from eidos.sources.rewrites.rules import Rule

Cause = Literal["missing", "rejected", "refused", "compared"]
_READ_AT_EACH_END = 4_000
_LONGEST_LINE = 400
_MOST_WORDS = 3
_SCRIPT = "a script"


class Sign(NamedTuple):
    """Lower-case cues for a line of output, and a line that shows one.

    missing   The line names the replacement's program, which cannot be run.
    rejected  The line names an argument that the replacement does not take.
    refused   The replacement will not work in this place. It is `program`, or else the line names it.
    """

    cause: Cause
    cues: tuple[str, ...]
    example: str
    program: str = ""


class Blame(NamedTuple):
    """Why a failure is the rewrite's fault. `exception` is the narrowest pattern that would have avoided it."""

    cause: Cause
    exception: str
    reason: str


def _rejections(adjectives: str) -> tuple[str, ...]:
    nouns = ("option", "flag", "argument", "switch", "command", "subcommand")
    return tuple(f"{adjective} {noun}" for adjective in adjectives.split() for noun in nouns)


SIGNS = (
    Sign("missing", ("{}: command not found", "{}: not found"), "bash: line 1: bun: command not found"),
    Sign("missing", ("command not found: {}", "unknown command: {}"), "zsh: command not found: bun"),
    Sign("missing", ("command {} not found",), "Command 'bun' not found, did you mean:"),
    Sign("missing", ("{}: no such file or directory",), "env: ‘bun’: No such file or directory"),
    Sign("missing", ("{}: permission denied", "{}: cannot execute"), "bash: /opt/bin/bun: Permission denied"),
    Sign("missing", ("{} is not recognized",), "'bun' is not recognized as an internal or external command,"),
    Sign("rejected", _rejections("unknown unrecognized unrecognised"), "ERROR  Unknown option: 'offline'"),
    Sign("rejected", _rejections("unexpected invalid illegal bad"), "error: unexpected argument '--offline' found"),
    Sign("rejected", ("no such option", "no such command"), "Error: No such option: --offline"),
    Sign("rejected", ("unsupported", "not supported", "does not support"), "error: pip's `--offline` is unsupported"),
    Sign("rejected", ("flag provided but not defined",), "flag provided but not defined: -offline"),
    Sign("rejected", ("script not found", "invalid choice"), 'error: Script not found "audit"'),
    Sign("refused", ("no virtual environment found",), "error: No virtual environment found; run `uv venv`", "uv"),
    Sign("refused", ("project is configured to use",), "ERROR  This project is configured to use yarn", "pnpm"),
    Sign("refused", ("err_pnpm_no_lockfile",), "ERR_PNPM_NO_LOCKFILE  Cannot install: no lockfile", "pnpm"),
    Sign("refused", ("err_pnpm_adding_to_root",), "ERR_PNPM_ADDING_TO_ROOT  This adds to the workspace root", "pnpm"),
    Sign("refused", ("does not support", "doesnt support", "not supported"), "bun does not support this lockfile"),
    Sign("refused", ("unsupported", "not implemented", "not yet implemented"), "bun: unsupported lockfile version"),
    Sign("refused", ("has crashed", "illegal instruction"), "oh no: Bun has crashed."),
)

# These show that the replacement did its part, and that what it launched is what failed.
_LAUNCHED = ("exited with code", "elifecycle", "traceback (most recent")
_NOT_SPEAKERS = ("error", "err", "fatal", "warning", "panic", "bash", "sh", "zsh")


def find_blame(rule: Rule, arguments: Sequence[str], output: str, exit_code: int | None) -> Blame | None:
    program = program_name(next(word for word in rule.replacement.split() if not is_assignment(word)))
    lines, name = _lines(output), program.lower()
    missing = Blame("missing", rule.pattern, f"`{program}` could not be run")
    refused = Blame("refused", rule.pattern, f"`{program}` does not work in this project")
    speakers = _speakers(lines)
    for sign in SIGNS:
        for line in lines:
            if sign.cause == "missing":
                if any(_holds_whole(line, cue.format(name)) for cue in sign.cues):
                    return missing
            elif not any(cue in line and f"_{cue}" not in line for cue in sign.cues):  # not in a test's name
                continue
            elif sign.cause == "refused":
                if name == sign.program or (not sign.program and _names(line, name)):
                    return refused
            elif speakers | _speaker(line) <= {name} and (blame := _rejection(rule, program, arguments, line)):
                return blame
    # A shell says so in the user's language, and always by its exit status.
    if exit_code in (126, 127) and any(f": {name}:" in line for line in lines):
        return missing
    module = rule.replacement.partition(" -m ")[2].partition(" ")[0]
    if module and any(line.endswith(f"{name}: no module named {module.lower()}") for line in lines):
        return missing._replace(reason=f"`{program} -m {module}` could not be run")
    return None


def launched_something(output: str) -> bool:
    """Whether the replacement did its part, and what failed is a script that it launched."""
    return _SCRIPT in _speakers(_lines(output))


def narrowest_exception(rule: Rule, arguments: Sequence[str]) -> str:
    """For a failure with no known cause: the pattern, with the word that came next and the options."""
    options = [word.partition("=")[0] for word in arguments if word.startswith("-")]
    words = dict.fromkeys([word for word in arguments[:1] if not word.startswith("-")] + options)
    return " ".join((rule.pattern, *[*filter(_is_plain, words)][:_MOST_WORDS]))


def _lines(output: str) -> list[str]:
    """An output's lines, in lower case and without quotes, since each program quotes in its own way."""
    if len(output) > 2 * _READ_AT_EACH_END:
        output = f"{output[:_READ_AT_EACH_END]}\n{output[-_READ_AT_EACH_END:]}"
    plain = inert(output).lower().translate(dict.fromkeys(map(ord, "'\"`‘’“”")))
    return [line.strip() for line in plain.split("\n") if len(line) <= _LONGEST_LINE]


def _holds_whole(line: str, phrase: str) -> bool:
    before, found, after = line.partition(phrase)
    return bool(found) and before[-1:] in " /" and after[:1] in " ,."


def _names(line: str, program: str) -> bool:
    """Whether a complaint is by the program or about it. A warning, or a path in a stack trace, is neither."""
    phrases = (f"{program} does", f"{program} doesnt", f"{program} has", f"in {program}", f"by {program}")
    about = line.startswith((f"{program}:", f"{program} ")) or any(_holds_whole(line, one) for one in phrases)
    return about and not line.startswith("warn")


def _speakers(lines: Sequence[str]) -> set[str]:
    """Who else may be complaining: the programs whose usage is shown, and any script that was launched."""
    speakers = {program_name(line.split()[1]) for line in lines if line.startswith("usage: ")}
    return speakers | {_SCRIPT for line in lines if any(cue in line for cue in _LAUNCHED)}


def _speaker(line: str) -> set[str]:
    first = line.partition(" ")[0]
    return {program_name(first[:-1])} if first.endswith(":") and first[:-1] not in _NOT_SPEAKERS else set()


def _is_plain(word: str) -> bool:
    return re.fullmatch(r"[\w@%+,./:=-]{1,60}", word) is not None


def _rejection(rule: Rule, program: str, arguments: Sequence[str], line: str) -> Blame | None:
    named = {word.lstrip("-").rstrip(".") for word in re.split(r"[\s,:;=()]+", line)} - {""}
    for place, argument in enumerate(arguments):
        word = argument.partition("=")[0]
        fits = word.startswith("-") or place == 0  # An exception can hold an option, or the word that comes next.
        if fits and word.lstrip("-").lower() in named and _is_plain(word):
            return Blame("rejected", f"{rule.pattern} {word}", f"`{program}` does not take `{word}`")
    for word in rule.replacement.split()[1:]:
        if word.lstrip("-").lower() in named and word != rule.program and f"{program} {word}" not in line:
            return Blame("rejected", rule.pattern, f"`{program}` does not take `{word}`")
    return None
