"""Which files a step writes or deletes. Only its text is read: nothing is run, and no file is opened."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache

from eidos.core.steps import Step
from eidos.evidence.edits import Write, WriteAction, patch_writes, tool_writes, written
from eidos.evidence.git import git_verb
from eidos.evidence.shell.commands import Command, is_python, split
from eidos.evidence.shell.folders import inside, with_folders
from eidos.evidence.shell.scripts import script_writes

_OUTPUTS: Mapping[str, WriteAction] = {">": "write", "1>": "write", ">|": "write", "&>": "write"}
_OUTPUTS = {**_OUTPUTS, ">>": "append", "1>>": "append", "&>>": "append"}
_TEXT_TOOLS = frozenset(("", ":", "cat", "echo", "printf", "sed", "awk", "head", "tail", "tee", "jq", "base64"))
_INTERPRETERS = frozenset(("node", "ruby", "bun", "deno", "tsx"))


def writes(step: Step) -> tuple[Write, ...]:
    """What a step changed or, before it runs, would change. A refused call or a failed edit changes nothing.

    >>> step = Step("1", "Bash", "shell", {}, 0.0, "cd app && echo 'x = 1' > a.py && rm b.py")
    >>> [(write.path, write.action, write.content) for write in writes(step)]
    [('app/a.py', 'write', 'x = 1\\n'), ('app/b.py', 'delete', None)]
    """
    if step.kind == "shell":
        return () if step.status == "denied" else _line_writes(step.command)
    return tuple(tool_writes(step)) if step.kind == "edit" and step.status in ("ok", "unknown") else ()


def scripts_written(found: Sequence[Write]) -> tuple[tuple[str, tuple[Write, ...]], ...]:
    """The name of each file that was written whole, with the files that it would change if it were run."""
    whole = (write for write in found if write.action == "write")
    return tuple((_file_name(one.path), script_writes(one.content)) for one in whole if one.content is not None)


def script_run_by(command: Command) -> str:
    """The name of the file that a command runs: its program, or its interpreter's first operand."""
    return _file_name(next(iter(_operands(command.args)), "") if _interprets(command) else command.program)


@lru_cache(maxsize=1024)
def _line_writes(line: str) -> tuple[Write, ...]:
    found: list[Write] = []
    piped = None
    for place, command, folder in with_folders(split(line)):
        if command.program in _WRITERS or (command.redirects and _saves(command)) or _interprets(command):
            found += [
                write._replace(path=write.path and inside(folder, write.path), place=place)
                for write in _command_writes(command, piped)
                if not write.path.startswith("/dev/")
            ]
        piped = _printed(command, piped) if command.operator == "|" else None
    return tuple(found)


def _saves(command: Command) -> bool:
    """Whether a command redirects its output to a file."""
    return any(operator in _OUTPUTS for operator, _ in command.redirects)


def _command_writes(command: Command, piped: str | None) -> Iterator[Write]:
    for operator, target in command.redirects:
        if operator in _OUTPUTS:
            action = _OUTPUTS[operator] if command.program in _TEXT_TOOLS else "capture"
            yield written(target, action, _printed(command, piped))
    if writer := _WRITERS.get(command.program):
        yield from writer(command.args, _given(command, piped))
    elif _interprets(command):
        yield from script_writes("\n".join((*command.args, _given(command, piped) or "")))


def _given(command: Command, piped: str | None) -> str | None:
    """A command's standard input, where the line spells it out."""
    strings = (target + "\n" for operator, target in command.redirects if operator == "<<<")
    return command.heredoc or next(strings, piped)


def _printed(command: Command, piped: str | None) -> str | None:
    """A command's standard output, where the line spells it out."""
    args = command.args
    if command.program == "echo":
        option = args[0] if args and args[0] in ("-e", "-n", "-en", "-ne") else ""
        text = " ".join(args[bool(option) :]) + ("" if "n" in option else "\n")
        return text.replace("\\n", "\n") if "e" in option else text
    if command.program == "printf" and args:
        text = args[0].replace("\\n", "\n")
        return text if len(args) == 1 else "".join(text.replace("%s", arg) for arg in args[1:] if len(text) < 9) or None
    return _given(command, piped) if command.program == "tee" or command.argv in (("cat",), ("cat", "-")) else None


def _tee(args: Sequence[str], given: str | None) -> list[Write]:
    action: WriteAction = "capture" if given is None else "append" if "-a" in args or "--append" in args else "write"
    return [written(path, action, given) for path in _operands(args)]


def _in_place(args: Sequence[str], given: str | None) -> list[Write]:
    """The files that sed or perl edit with -i. The script is the first operand, unless an option brings it."""
    options = [arg for arg in args if arg.startswith("-")]
    if not any(option.startswith("--in-place") or option[1:].lstrip("0Elnprsuwz")[:1] == "i" for option in options):
        return []
    scripts = {place + 1 for place, arg in enumerate(args) if arg in ("-f", "--expression") or _brings_script(arg)}
    files = _operands([arg for place, arg in enumerate(args) if place not in scripts])
    return [Write(path, "edit") for path in files[0 if scripts else 1 :] or [""]]


def _brings_script(arg: str) -> bool:
    return arg.startswith("-") and arg[1:].lstrip("0Eilnprsuwz") == "e"


def _patch(args: Sequence[str], given: str | None) -> list[Write]:
    if not {"--dry-run", "--check", "--stat", "--numstat", "--cached"}.isdisjoint(args):
        return []
    return patch_writes(given or "\n".join(args)) or [Write("", "edit")]


def _remove(args: Sequence[str], given: str | None) -> list[Write]:
    return [] if "--cached" in args else [Write(path, "delete") for path in _operands(args)]


def _copy(args: Sequence[str], given: str | None) -> list[Write]:
    *sources, target = _operands(args) or [""]
    if len(sources) > 1 or target.endswith(("/", ".")):
        return [Write(f"{target.rstrip('/')}/{_file_name(source)}", "write") for source in sources]
    return [Write(target, "write") for _ in sources]


def _move(args: Sequence[str], given: str | None) -> list[Write]:
    return _remove(_operands(args)[:-1], given) + _copy(args, given)


def _touch(args: Sequence[str], given: str | None) -> list[Write]:
    return [written(path, "append", "") for path in _operands(args)]


def _git(args: Sequence[str], given: str | None) -> list[Write]:
    verb, rest, _ = git_verb(args)
    if verb in ("apply", "rm", "mv"):
        return {"apply": _patch, "rm": _remove, "mv": _move}[verb](rest, given)
    if verb == "reset" and "--hard" in rest:
        return [Write("", "restore")]
    if verb == "restore" and "--staged" not in rest:
        return [Write(path, "restore") for path in _operands(rest)]
    if verb != "checkout" or "-b" in rest:
        return []
    # Without "--", only its shape tells a file from a branch or a tag.
    shaped = [arg for arg in _operands(rest) if arg == "." or ("." in arg and arg.rpartition(".")[2].isalpha())]
    return [Write(path, "restore") for path in (rest[rest.index("--") + 1 :] if "--" in rest else shaped)]


_WRITERS: Mapping[str, Callable[[Sequence[str], str | None], list[Write]]] = {
    "apply_patch": _patch,
    "cp": _copy,
    "git": _git,
    "gsed": _in_place,
    "mv": _move,
    "patch": _patch,
    "perl": _in_place,
    "rm": _remove,
    "sed": _in_place,
    "tee": _tee,
    "touch": _touch,
    "unlink": _remove,
}


def _interprets(command: Command) -> bool:
    return command.program in _INTERPRETERS or (command.program.startswith("py") and is_python(command.program))


def _operands(args: Sequence[str]) -> list[str]:
    return [arg for arg in args if arg and not arg.startswith("-")]


def _file_name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]
