"""The operations of a shell call."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from eidos.core.lazy import lazy
from eidos.core.text import redact
from eidos.evidence.facts import Facts
from eidos.evidence.runners.tools import tool_of
from eidos.evidence.shell.commands import Command, is_assignment, is_python, program_name, split
from eidos.sources.lessons.command_forms import FORMS
from eidos.sources.lessons.earlier_steps import EarlierSteps, WrittenScript, file_name
from eidos.sources.lessons.operations import Operation, ToolOperation

if TYPE_CHECKING:
    from eidos.evidence.runners.checks import Check

WAITS = (10, 15, 20, 30, 45, 60, 90, 120, 180, 300, 600)
# These show, filter or move about. Their first operand is no subcommand, and they are seldom what a call is for.
PLAIN = frozenset(
    """echo printf cd pwd true false : test [ [[ ls cat head tail grep egrep rg find sed awk sort uniq wc cut tr tee nl
    less which type command sleep export set unset read exit rm rmdir mkdir touch cp mv diff cmp stat du date wait
    kill chmod source .""".split()  # noqa: SIM905
)
INCIDENTAL = frozenset(("timeout", "gtimeout", "time", "nohup", "setsid", "nice", "stdbuf", "exec", "xargs", "env"))
_INTERPRETERS = frozenset(("python", "node", "ruby", "perl", "php", "bash", "sh", "Rscript", "tsx", "ts-node"))
_NO_SUBCOMMAND = PLAIN | {"ps", "pgrep", "pkill", "file", "xxd", "od", "curl", "wget", "tar", "jq", "gcc", "pytest"}
_GROUPS = frozenset(("run", "mod", "compose", "pip", "pr", "issue", "tool", "workspace", "db", "dependency", "pub"))
# Options that these programs take before their subcommand, each with a value.
_LEADING_OPTIONS = frozenset("-C -c -f -F -w -n -p --filter --workspace --prefix --cwd --dir --file --context".split())  # noqa: SIM905
_WITH_LEADING_OPTIONS = frozenset("git npm pnpm yarn bun docker kubectl helm terraform make go mvn mvnw".split())  # noqa: SIM905
_ANY_TASK_NAME = frozenset(("mix", "gradle", "gradlew"))  # As in `mix deps.get` and `gradle :app:spotlessApply`.
_COSMETIC = frozenset(("-v", "-vv", "-q", "-s", "-x", "--verbose", "--quiet", "--tb", "--color", "--no-color"))
_ACTIVATORS = frozenset(("source", ".", "conda", "nvm"))
_ENQUIRIES = frozenset(("-h", "-V", "--version", "-version"))
_MOST_OPERATIONS = 40
_LONGEST_SCRIPT = 20_000
_IMPORT = (
    r"""(?m)(?:^|;)[ \t]*+(?:from ([\w.]++) import|import ([\w., ]++)(?:$|;|\#))|"""
    r"""(?:require|library|\bfrom)[ (]['"]?+(?<=['"(])([\w@][\w./@-]*+)['")]"""
)
_BASH_ONLY = (
    r"\$\{(?:PIPESTATUS|BASH_|!|#?\w++\[|\w++(?:/|\^|,|: ?[\d$(]|: -))|"
    r"(?<!\S)(?:<\(|<<<|\w++\+?=\(|for ?\(\()|-\w*o pipefail"
)


class ShellOperation(Operation):
    """One simple command, with the line around it."""

    def __init__(self, command: Command, line: Sequence[Command], place: int, past: EarlierSteps) -> None:
        self.command, self._line, self._place, self._past = command, line, place, past
        self.name, self.text = command.program, command.text
        self.family = (
            "python" if self.name.startswith("py") and is_python(self.name) else self.name.replace("pip3", "pip")
        )

    @lazy
    def _head(self) -> tuple[str, int]:
        """The intent, and how many words of `argv` spell it."""
        argv, names, at = self.command.argv, [self.family], 1 + bool(self._toolchain)
        if self.name == "node" and argv[1:2] == ("--run",) and argv[2:]:
            return " ".join(argv[:3]), 3
        if self.name in _ANY_TASK_NAME and argv[1:] and not argv[1].startswith("-"):
            return f"{self.name} {argv[1].rpartition(':')[2]}", 2
        if self.family in _INTERPRETERS:
            tool = tool_of(argv)
            if not self.script_path or ((tool is None or tool.script) and not is_subcommand(argv[2:3])):
                return f"{self.family} script", 1
            names, at = [file_name(self.script_path)], argv.index(self.script_path) + 1
            if tool and tool.name == names[0]:
                return names[0], at
        first = self._past_options(at)
        if self.name not in _NO_SUBCOMMAND and is_subcommand(argv[first : first + 1]):
            if (tool := tool_of(argv)) is not None and tool.name == self.name and tool.targets:
                return " ".join(names), at
            names, at = [*names, argv[first]], first + 1
            if argv[first] in _GROUPS and is_subcommand(argv[(second := self._past_options(at)) : second + 1]):
                names, at = [*names, argv[second]], second + 1
        return " ".join(names), at

    def _past_options(self, at: int) -> int:
        """Where the next subcommand stands, as `add` in `pnpm --filter web add`."""
        argv = self.command.argv
        while self.name in _WITH_LEADING_OPTIONS and at < len(argv) and argv[at].startswith("-"):
            at += 1 + (argv[at] in _LEADING_OPTIONS)
        return at

    @property
    def _toolchain(self) -> str:
        """The "+nightly" of `cargo +nightly build`."""
        argv = self.command.argv
        return argv[1] if len(argv) > 2 and argv[1][:1] == "+" and self.name not in PLAIN else ""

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
        if self.family not in _INTERPRETERS:
            return self.command.argv[0] if self.command.argv and self.command.argv[0].startswith("./") else ""
        first = next((word for word in self.command.args if word in ("-c", "-e", "-") or word[:1] != "-"), "-")
        return "" if first.startswith("-") else first

    @lazy
    def written(self) -> WrittenScript | None:
        return self._past.script(file_name(self.script_path)) if self.script_path else None

    @lazy
    def code(self) -> str:
        """The program that it runs, where the session spelt it out."""
        if self.family not in _INTERPRETERS:
            return ""
        inline = "\n".join((*self.command.args[1:], self.command.heredoc))
        return (self.written.content if self.written else "" if self.script_path else inline)[:_LONGEST_SCRIPT]

    @lazy
    def imports(self) -> frozenset[str]:
        """Each module, and the package that it is in."""
        return _imports_in(self.code) if self.code else frozenset()

    @lazy
    def folder(self) -> str:
        """Where the line changed to before it."""
        return next((one.argv[-1] for one in self._line[: self._place][::-1] if one.program == "cd" and one.args), "")

    @property
    def folder_in_project(self) -> str:
        """That folder, where it can be named relative to the call's own."""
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
        """Its own, and those of the wrappers in front of it."""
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
        """The commonest questions are answered without working out every trait."""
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
        """Only an interpreter's intent starts with another word than its own name."""
        return self.family in _INTERPRETERS or intent.startswith(self.family)

    def _traits(self) -> Iterator[str]:
        yield from (f"does {self.intent}", f"via {self._launcher()}", *self._own_traits)
        yield from (f"runs {program}" for program in self.programs if not self.is_script)
        yield from (f"imports {module}" for module in self.imports)

    @lazy
    def _own_traits(self) -> frozenset[str]:
        command = self.command
        traits = [f"with {wrapper}" for wrapper in command.wrappers if wrapper not in INCIDENTAL]
        traits += [f"with {self._toolchain}"] if self._toolchain else []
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
            return _bash_only(command)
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
    line = _safe_commands(facts)
    return [ShellOperation(command, line, place, past) for place, command in enumerate(line)]


def _safe_commands(facts: Facts) -> tuple[Command, ...]:
    """A step's commands without secrets, which are no longer recognised once they are split from their names."""
    line, command = facts.commands, facts.step.command
    typed = "\n".join([one.text for one in line]) if "<<" in command else command
    if redact(typed) != typed:
        line = split(redact(command))
    return line if len(line) <= _MOST_OPERATIONS else line[: _MOST_OPERATIONS // 2] + line[-_MOST_OPERATIONS // 2 :]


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


def is_subcommand(words: Sequence[str]) -> bool:
    return (
        bool(words)
        and words[0].islower()
        and words[0].replace("-", "").replace(":", "").isalnum()
        and words[0][0].isalpha()
    )


def _detached(line: Sequence[Command], place: int) -> bool:
    return next((one.operator for one in line[place:] if one.operator not in ("|", "&&")), "") == "&"


def _bash_only(command: Command) -> bool:
    if "bash -c" in command.wrappers or (
        "(" not in command.text and "{" not in command.text and "<<<" not in command.text
    ):
        return command.program == "set" and "pipefail" in command.args and "bash -c" not in command.wrappers
    text = re.sub(r"""'[^']*+'|\\.|("(?:[^"\\]|\\.)*+")""", _expanded_part, command.text[:_LONGEST_SCRIPT])
    return re.search(_BASH_ONLY, text) is not None


def _expanded_part(quoted: re.Match[str]) -> str:
    """Inside double quotes the shell still reads `${...}`."""
    return "".join(re.findall(r"(?<!\\)\$\{[^}]{0,80}", quoted[1] or ""))
