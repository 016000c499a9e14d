"""The operations of a shell call."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from eidos.core.lazy import lazy
from eidos.evidence.facts import Facts
from eidos.evidence.runners.tools import tool_of
from eidos.evidence.shell.commands import Command, is_assignment, program_name
from eidos.sources.lessons.command_forms import FORMS, needs_bash
from eidos.sources.lessons.earlier_steps import EarlierSteps, WrittenScript, file_name
from eidos.sources.lessons.intents import INTERPRETERS, PLAIN, family_of, intent_of, script_of, toolchain_of
from eidos.sources.lessons.operations import Operation, ToolOperation

if TYPE_CHECKING:
    from eidos.evidence.runners.checks import Check

WAITS = (10, 15, 20, 30, 45, 60, 90, 120, 180, 300, 600)
INCIDENTAL = frozenset(("timeout", "gtimeout", "time", "nohup", "setsid", "nice", "stdbuf", "exec", "xargs", "env"))
_COSMETIC = frozenset(
    ("-v", "-vv", "-q", "-s", "-x", "-o", "--verbose", "--verbosity", "--quiet", "--tb", "--color", "--no-color")
)
_ACTIVATORS = frozenset(("source", ".", "conda", "nvm"))
_LOADERS = ("doppler run", "infisical run", "op run", "dotenv", "dotenvx run", "direnv exec", "aws-vault exec")
_ENQUIRIES = frozenset(("-h", "-V", "--version", "-version"))
_MOST_OPERATIONS = 40
_LONGEST_SCRIPT = 20_000
_IMPORT = (
    r"""(?m)(?:^|;)[ \t]*+(?:from ([\w.]++) import|import ([\w., ]++)(?:$|;|\#))|"""
    r"""(?:require|library|\bfrom)[ (]['"]?+(?<=['"(])([\w@][\w./@-]*+)['")]"""
)


class ShellOperation(Operation):
    """One simple command, with the line around it."""

    def __init__(self, command: Command, line: Sequence[Command], place: int, past: EarlierSteps) -> None:
        self.command, self._line, self._place, self._past = command, line, place, past
        self.name, self.text = command.program, command.text
        self.family = family_of(self.name)

    @lazy
    def _head(self) -> tuple[str, int]:
        return intent_of(self.command.argv)

    @property
    def intent(self) -> str:  # type: ignore[override]
        return self._head[0]

    @property
    def head(self) -> tuple[str, ...]:
        """The leading words as typed, up to where options and operands start: ("python3", "-m", "pytest")."""
        return self.command.words[: len(self.command.words) - len(self.rest)]

    @property
    def rest(self) -> tuple[str, ...]:
        return self.command.argv[self._head[1] :]

    @property
    def is_script(self) -> bool:
        return self.intent.endswith(" script")

    @lazy
    def targets(self) -> frozenset[str]:
        operands = [self.script_path] if self.is_script else [word for word in self.rest if not word.startswith("-")]
        return frozenset(file_name(word.partition("::")[0]) for word in operands[:8] if 2 < len(word) < 200)

    @lazy
    def purpose(self) -> str:
        tool = tool_of(self.command.argv)
        return tool.kind if tool and not tool.script else ""

    @lazy
    def script_path(self) -> str:
        """The file that an interpreter is to run, or that is run by its path."""
        return script_of(self.command.argv)

    @lazy
    def written(self) -> WrittenScript | None:
        return self._past.script(file_name(self.script_path)) if self.script_path else None

    @lazy
    def code(self) -> str:
        """The program that it runs, where the session spelt it out."""
        if self.family not in INTERPRETERS:
            return ""
        inline = "\n".join((*self.command.args[1:], self.command.heredoc))
        return (self.written.content if self.written else "" if self.script_path else inline)[:_LONGEST_SCRIPT]

    @lazy
    def imports(self) -> frozenset[str]:
        """Each module, and the package that it is in."""
        return _imports_in(self.code) if self.code else frozenset()

    @lazy
    def folder(self) -> str:
        """The folder of the last `cd` before this command in its line."""
        return next((one.argv[-1] for one in self._line[: self._place][::-1] if one.program == "cd" and one.args), "")

    @property
    def folder_in_project(self) -> str:
        """`folder` relative to the call's own, or "" where it cannot be named so."""
        folder, cwd = self.folder, self._past.cwd
        folder = folder.removeprefix(f"{cwd}/") if cwd else folder
        return "" if folder == "." or folder.startswith(("/", "~", "$")) or folder[1:2] == ":" else folder

    @property
    def exported(self) -> list[str]:
        """The assignments that the line exported before it."""
        return [word for one in self._line[: self._place] if one.program == "export" for word in one.args]

    @property
    def activation(self) -> str:
        """The command before it in the line that changes which tools are found."""
        earlier = self._line[: self._place]
        return next((one.text.partition(" 2>")[0] for one in earlier if one.program in _ACTIVATORS), "")

    @property
    def environment_loader(self) -> tuple[str, ...]:
        """The words of a wrapper in front of it that loads variables, such as `doppler run --config ci --`."""
        words, name = self.command.words, "".join(self.command.wrappers[:1])
        if name not in _LOADERS or words[0] != name.split()[0]:
            return ()
        return (
            words[: words.index("--") + 1]
            if "--" in words[: -len(self.command.argv)]
            else words[:3] * (name == "direnv exec")
        )

    @property
    def leaves(self) -> frozenset[str]:
        """The traits that it gives to later commands, in a shell that lasts."""
        args = self.command.args
        if self.name == "export":
            return frozenset(f"env {word.partition('=')[0]}" for word in args)
        if self.name == "cd":
            return frozenset(f"in {file_name(word)}" for word in args)
        return frozenset(("via activated", "venv") if self.name in _ACTIVATORS else ())

    @property
    def enquires(self) -> bool:
        """Whether it only asks for help or a version. With a value after it, `-h` is a host."""
        args = self.command.args
        return "--help" in args or "-help" in args or "help" in args[:1] or not _ENQUIRIES.isdisjoint(args[-1:])

    @property
    def silenced(self) -> bool:
        """Whether its errors are thrown away, so that nothing shows how it went."""
        redirects = self.command.redirects
        return any(to == "/dev/null" and (how in ("2>", "&>") or ("2>&", "1") in redirects) for how, to in redirects)

    @lazy
    def programs(self) -> frozenset[str]:
        """The command's program, and those of the wrappers in front of it."""
        if not self.command.wrappers:
            return frozenset((self.name,))
        leading = self.command.words[: len(self.command.words) - len(self.command.argv)]
        inside_bash = {"time"} if "bash -c" in self.command.wrappers else set()  # There it is a keyword.
        return frozenset(
            {self.name, *(program_name(word) for word in leading if not is_assignment(word) and word[:1] != "-")}
            - inside_bash
        )

    def ran(self, check: "Check") -> bool:
        """Whether a check is this command, or one that git's hook ran for it."""
        return check.command == (self.intent if check.hook else self.text)

    def has(self, trait: str) -> bool:
        """Whether it has a trait. The commonest are answered without working out the rest."""
        verb, _, what = trait.partition(" ")
        if verb == "runs":
            return what == self.name or (bool(self.command.wrappers) and what in self.programs)
        if verb == "does":
            return self._may_do(what) and what == self.intent
        if verb == "imports":
            return what in self.code and what in self.imports
        if verb == "calls":
            return f"{what}(" in self.code
        if verb == "via":
            return what == self._launcher()
        return self._sets_out(trait) if verb in _OF_THE_LINE else trait in self._own_traits

    def _may_do(self, intent: str) -> bool:
        """Whether it could have an intent, by its name alone.

        Only an interpreter's intent starts with another word than its own name.
        """
        return self.family in INTERPRETERS or intent.startswith(self.family)

    def _traits(self) -> Iterator[str]:
        yield from (f"does {self.intent}", f"via {self._launcher()}", *self._own_traits)
        yield from (f"runs {program}" for program in self.programs if not self.is_script)
        yield from (f"imports {module}" for module in self.imports)

    @lazy
    def _own_traits(self) -> frozenset[str]:
        command = self.command
        traits = [f"with {wrapper}" for wrapper in command.wrappers if wrapper not in INCIDENTAL]
        traits += [f"with {toolchain_of(command.argv)}"] if toolchain_of(command.argv) else []
        traits += [f"env {word.partition('=')[0]}" for word in (*command.env, *self.exported)]
        options = (word for word in command.args[:30] if word[:1] == "-" and word.lstrip("-")[:1].isalpha())
        traits += [f"option {word.partition('=')[0]}" for word in options]
        traits += [f"word {target}" for target in self.targets]
        return frozenset((*traits, f"in {file_name(self.folder)}") if self.folder else traits)

    def _launcher(self) -> str:
        """Which installation runs it: that of a wrapper such as `uv run`, of a folder, or the one on the PATH."""
        for wrapper in self.command.wrappers:
            if wrapper not in INCIDENTAL and not wrapper.endswith((" -m", " -c")):
                return wrapper
        if self.activation:
            return "activated"
        leading = self.command.words[: len(self.command.words) - len(self.command.args)]
        typed = next((word for word in leading if "=" not in word and ("/" in word or word.startswith("$"))), "")
        return (typed.rpartition("/")[0] or typed or "PATH").removeprefix("./")

    def _sets_out(self, trait: str) -> bool:
        command, verb = self.command, trait.partition(" ")[0]
        if verb in FORMS:
            return FORMS[verb].holds(command)
        if verb == "starts":
            return f"{self.intent} ".startswith(f"{trait[7:]} ")
        if verb == "waits":
            waits = (one.args[0].removesuffix("s") for one in self._line if one.program == "sleep" and one.args)
            total = sum(int(wait) for wait in waits if wait.isdecimal() and len(wait) < 9)
            return self.name == "sleep" and total >= int(trait[6:]) and not _detached(self._line, self._place)
        if verb == "bash-only":
            return needs_bash(command)
        if verb == "escalated":
            return self._past.escalated
        if verb == "chained":
            return any(one.operator in ("&&", "||") for one in self._line)
        if verb == "background":
            return _detached(self._line, self._place)
        if verb == "reads":
            return trait[6:] in self.text
        if verb == "venv":
            return "install" in command.args and self._launcher() != "PATH"
        return self._elsewhere()

    def _elsewhere(self) -> bool:
        """Whether it runs a script by its bare name, in another folder than the session wrote it to."""
        name = self.script_path.removeprefix("./")
        if not name or "/" in name or not self.written or not self.written.path.startswith("/"):
            return False
        here = self.folder or self._past.folder()
        return here.startswith("/") and here.rstrip("/") != self.written.path.rpartition("/")[0]


_OF_THE_LINE = frozenset(
    ("waits", "bash-only", "background", "reads", "venv", "elsewhere", "starts", "chained", "escalated", *FORMS)
)


def operations_of(facts: Facts, past: EarlierSteps | None = None) -> list[Operation]:
    """Each simple command of a shell step, or the whole of any other."""
    past = past or EarlierSteps(facts)
    if facts.step.kind != "shell":
        return [ToolOperation(facts.step, past)]
    line = facts.safe_commands
    if len(line) > _MOST_OPERATIONS:
        line = line[: _MOST_OPERATIONS // 2] + line[-_MOST_OPERATIONS // 2 :]
    return [ShellOperation(command, line, place, past) for place, command in enumerate(line)]


@lru_cache(maxsize=128)
def _imports_in(code: str) -> frozenset[str]:
    """The pattern is slow, so it sees only the lines that could match."""
    lines = [
        line
        for line in code.split("\n")
        if "import" in line or "from" in line or "require" in line or "library" in line
    ]
    lists = ("".join(groups) for groups in re.findall(_IMPORT, "\n".join(lines)))
    names = [name.split()[0] for listed in lists for name in listed.split(",") if name.strip()][:40]
    return frozenset((*names, *(name.partition(".")[0] for name in names))) - {""}


def main_operation(operations: Sequence[Operation]) -> Operation:
    """What a call is for: its last check, else its last command that does more than show or filter."""
    working = [operation for operation in operations if operation.name and operation.name not in PLAIN]
    showing = [operation for operation in operations if operation.name not in ("", "cd", "echo")]
    checks = [operation for operation in working if operation.purpose] if len(working) > 1 else []
    return (checks or working or showing[:1] or operations)[-1]


def deliberate(traits: frozenset[str]) -> list[str]:
    """The traits that someone chose: options, variables, launchers and folders, but none that only changes output."""
    chosen = (one for one in traits if one.startswith(("env ", "option ", "with ", "in ", "via ")))
    return sorted(one for one in chosen if one.split()[-1] not in _COSMETIC)


def _detached(line: Sequence[Command], place: int) -> bool:
    return next((one.operator for one in line[place:] if one.operator not in ("|", "&&")), "") == "&"
