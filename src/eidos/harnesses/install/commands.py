"""The commands that a harness is told to run, and how to know them again among other people's."""

import os
import re
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from typing import NamedTuple

from eidos.harnesses.harness import Harness

# A harness may refuse the prompt or the call when a hook fails, so the command succeeds even once Eidos is gone.
_SH = "{} 2>/dev/null || true"
_POWERSHELL = "try {{ & {} }} catch {{}}; exit 0"
_AS_MODULE = ["-P", "-m", "eidos"]  # -P keeps a project's own files from standing in for Eidos's.


class HookCommand(NamedTuple):
    """The command that a harness runs as its hook. `program` is the words that start Eidos."""

    program: Sequence[str]
    options: Sequence[str] = ()

    def words(self, harness: str) -> list[str]:
        return [*self.program, "hook", harness, *self.options]

    def fields(self, harness: Harness, platform: str = sys.platform) -> dict[str, str]:
        """The fields of a hook that name this command, and where the harness needs to be told, its shell."""
        words = self.words(harness.name)
        if platform == "win32":
            words[0] = words[0].replace("\\", "/")
            if not (harness.git_bash and _has_git_bash()):
                line = _POWERSHELL.format(" ".join(["'" + words[0].replace("'", "''") + "'", *words[1:]]))
                return {harness.command_field: line, **({"shell": "powershell"} if harness.git_bash else {})}
        return {harness.command_field: _SH.format(shlex.join(words))}


def this_program() -> list[str]:
    """The words that start this Eidos from any folder, with any PATH."""
    folders = [sysconfig.get_path("scripts"), os.path.dirname(os.path.abspath(sys.argv[0]))]
    script = shutil.which("eidos", path=os.pathsep.join(folders))
    return [os.path.abspath(script)] if script else [sys.executable, *_AS_MODULE]


def read_hook_command(text: object) -> HookCommand | None:
    """The command, if it runs an Eidos hook and nothing else."""
    if not isinstance(text, str) or "eidos" not in text:
        return None
    if text.startswith("try {"):
        text = text.replace("''", "'\\''")  # PowerShell's way to quote a quote, as a shell's.
    for template in (_SH, _POWERSHELL):
        start, _, end = template.format("\0").partition("\0")
        text = text.removeprefix(start).removesuffix(end)
    try:
        return hook_command_in(shlex.split(text))
    except ValueError:
        return None


def hook_command_in(words: list[str]) -> HookCommand | None:
    place = words.index("hook") if "hook" in words else 0
    program, options = words[:place], words[place + 2 :]
    ours = starts_eidos(program) and all(re.fullmatch(r"--[a-z-]+", option) for option in options)
    return HookCommand(program, options) if ours else None


def starts_eidos(words: Sequence[str]) -> bool:
    if len(words) == 1:
        return re.split(r"[/\\]", words[0])[-1].lower() in ("eidos", "eidos.exe")
    return list(words[1:]) in (_AS_MODULE, _AS_MODULE[1:])


def _has_git_bash() -> bool:
    """Look for Git Bash as Claude Code does: where a variable says, or beside `git`."""
    git = shutil.which("git") or ""
    beside = [os.path.join(os.path.dirname(git), up, "bin", "bash.exe") for up in ("..", "../..") if git]
    return any(map(os.path.isfile, [os.environ.get("CLAUDE_CODE_GIT_BASH_PATH", ""), *beside]))
