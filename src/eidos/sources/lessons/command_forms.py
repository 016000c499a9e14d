"""Ways of writing a command that a stock fix asks for or against. Each is a trait, so that the fix can be scored."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from eidos.evidence.shell.commands import SHELLS, Command

_BASH_ONLY = (
    r"\$\{(?:PIPESTATUS|BASH_|!|#?\w++\[|\w++(?:/|\^|,|: ?[\d$(]|: -))|"
    r"(?<!\S)(?:<\(|<<<|\w++\+?=\(|for ?\(\()|-\w*o pipefail"
)


class Form(NamedTuple):
    """A form of command that a trigger or a fix can name. `cue` is text that every command of this form holds."""

    holds: Callable[[Command], bool]
    example: str
    cue: str = ""


def _asks_for_a_terminal(command: Command) -> bool:
    return any(word in ("-t", "-tt", "-it", "-ti", "--tty") for word in command.args)


def _has_a_bare_glob(command: Command) -> bool:
    return re.search(r"[*?\[]", re.sub(r"""'[^']*+'|"[^"]*+"|\\.""", "", command.text[:2_000])) is not None


FORMS: Mapping[str, Form] = {
    "terminal": Form(_asks_for_a_terminal, "docker exec -it db psql"),
    "bare-glob": Form(_has_a_bare_glob, "cat app/[id].tsx"),
    "empty-suffix": Form(lambda one: one.program == "sed" and "" in one.args, "sed -i '' s/a/b/ a.txt", "sed"),
    "full-path": Form(
        lambda one: one.program == "cd" and len(one.args) == 1 and one.args[0].startswith(("/", "~")), "cd /app", "cd"
    ),
    "backslashes": Form(lambda one: re.search(r"(?:^| )[A-Za-z]:\\", one.text) is not None, r"ls C:\app", "\\"),
    "drive-switch": Form(lambda one: one.program == "cd" and one.args[:1] == ("/d",), "cd /d C:/app", "cd"),
    "interpreted": Form(lambda one: one.program in SHELLS and bool(one.args), "bash run.sh", "sh"),
}


def needs_bash(command: Command) -> bool:
    """Whether a command uses syntax that plain sh lacks."""
    if "bash -c" in command.wrappers or (
        "(" not in command.text and "{" not in command.text and "<<<" not in command.text
    ):
        return command.program == "set" and "pipefail" in command.args and "bash -c" not in command.wrappers
    text = re.sub(r"""'[^']*+'|\\.|("(?:[^"\\]|\\.)*+")""", _expanded_part, command.text[:20_000])
    return re.search(_BASH_ONLY, text) is not None


def _expanded_part(quoted: re.Match[str]) -> str:
    """The `${...}` parts of a double-quoted string, which the shell still reads."""
    return "".join(re.findall(r"(?<!\\)\$\{[^}]{0,80}", quoted[1] or ""))
