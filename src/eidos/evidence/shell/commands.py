"""A command line as the simple commands that it runs. For reading only: what changes a command needs a full parser."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from eidos.evidence.shell.syntax import Clause, Redirect, clauses

LONGEST = 1 << 20
SHELLS = frozenset(("sh", "bash", "zsh", "dash", "ksh"))
_DEEPEST = 3
_MOST_WRAPPERS = 16  # Each may search the rest of the command, so this keeps a long one linear.
_KEYWORDS = frozenset(("if", "then", "elif", "else", "while", "until", "do", "!", "{"))
_NOT_COMMANDS = frozenset(("for", "select", "case", "function", "fi", "done", "esac", "}"))


class Wrapper(NamedTuple):
    """A program that runs another. `valued` are its options that take a value; `operands` come before the command.

    The command starts after the first of the words `until`, where one is given.
    """

    example: str
    valued: str = ""
    operands: int = 0
    until: tuple[str, ...] = ()


WRAPPERS: Mapping[str, Wrapper] = {
    "sudo": Wrapper("sudo -u deploy", "-u -g -h -p -C -D"),
    "doas": Wrapper("doas -u deploy", "-u"),
    "env": Wrapper("env -u CI A=1", "-u -C"),
    "cross-env": Wrapper("cross-env A=1"),
    "time": Wrapper("time -p", "-f -o"),
    "timeout": Wrapper("timeout -k 5 60", "-k -s --signal --kill-after", 1),
    "gtimeout": Wrapper("gtimeout 60", "-k -s", 1),
    "nohup": Wrapper("nohup"),
    "setsid": Wrapper("setsid"),
    "nice": Wrapper("nice -n 5", "-n"),
    "stdbuf": Wrapper("stdbuf -oL", "-i -o -e"),
    "exec": Wrapper("exec"),
    "xargs": Wrapper("xargs -n 1", "-n -I -P -d -L -s -a"),
    "xvfb-run": Wrapper("xvfb-run -a", "-s -n"),
    "npx": Wrapper("npx --yes", "-p --package"),
    "bunx": Wrapper("bunx"),
    "uvx": Wrapper("uvx --from tool", "--from --with -p --python"),
    "uv run": Wrapper("uv run --with rich", "--with --python -p --project --directory --extra --group --package"),
    "poetry run": Wrapper("poetry run"),
    "pipenv run": Wrapper("pipenv run"),
    "pdm run": Wrapper("pdm run"),
    "hatch run": Wrapper("hatch run"),
    "pipx run": Wrapper("pipx run", "--spec"),
    "pixi run": Wrapper("pixi run -e dev", "-e"),
    "conda run": Wrapper("conda run -n dev", "-n -p --name --prefix"),
    "coverage run": Wrapper("coverage run --source src -m", "--source --rcfile --include --omit"),
    "bundle exec": Wrapper("bundle exec"),
    "npm exec": Wrapper("npm exec --", "-p --package -w"),
    "pnpm exec": Wrapper("pnpm exec"),
    "pnpm dlx": Wrapper("pnpm dlx"),
    "yarn exec": Wrapper("yarn exec"),
    "yarn dlx": Wrapper("yarn dlx"),
    "bun x": Wrapper("bun x"),
    "corepack": Wrapper("corepack"),
    "composer exec": Wrapper("composer exec"),
    "xcrun": Wrapper("xcrun", "--sdk"),
    "caffeinate": Wrapper("caffeinate -i"),
    "rtk": Wrapper("rtk"),
    "rtk proxy": Wrapper("rtk proxy"),
    "rtk test": Wrapper("rtk test"),
    "rtk err": Wrapper("rtk err"),
    "asdf exec": Wrapper("asdf exec"),
    "rbenv exec": Wrapper("rbenv exec"),
    "direnv exec": Wrapper("direnv exec .", operands=1),
    "mise exec": Wrapper("mise exec node@22 --", until=("--",)),
    "mise x": Wrapper("mise x --", until=("--",)),
    "nix develop": Wrapper("nix develop .#ci -c", until=("-c", "--command")),
    "dotenv": Wrapper("dotenv -e .env --", "-e -f", until=("--",)),
    "dotenvx run": Wrapper("dotenvx run -f .env --", until=("--",)),
    "doppler run": Wrapper("doppler run --config dev --", until=("--",)),
    "infisical run": Wrapper("infisical run --env dev --", until=("--",)),
    "op run": Wrapper("op run --env-file .env --", until=("--",)),
    "aws-vault exec": Wrapper("aws-vault exec dev --", until=("--",)),
}
_LAUNCHERS = frozenset(name.split()[0] for name in WRAPPERS)


class Command(NamedTuple):
    """One simple command. Words are unquoted and not expanded, so `$(...)` and `$HOME` stay as they were typed.

    words      All of them, with assignments and wrappers.
    argv       What runs in the end: `CI=1 timeout 9 python -m pytest -q` gives ("pytest", "-q").
    program    The name of `argv[0]`, without its folder or ".exe". Empty where nothing runs, as in `A=1` or `done`.
    wrappers   What was seen through, such as ("timeout", "python -m").
    heredoc    The body of its heredoc.
    operator   What follows it: "&&", "||", "|", "&", ";" (also for a newline), or "" after the last.
    text       As typed, without a heredoc's body.
    """

    words: tuple[str, ...]
    argv: tuple[str, ...]
    program: str
    wrappers: tuple[str, ...]
    redirects: tuple[Redirect, ...]
    heredoc: str
    operator: str
    text: str

    @property
    def args(self) -> tuple[str, ...]:
        return self.argv[1:]

    @property
    def env(self) -> dict[str, str]:
        """The variables that are assigned in front of it."""
        leading = self.words[: len(self.words) - len(self.argv)]
        return {word.partition("=")[0]: word.partition("=")[2] for word in leading if is_assignment(word)}


@lru_cache(maxsize=1024)
def split(line: str) -> tuple[Command, ...]:
    """The simple commands in order, with those inside groups, loops and `bash -c`. Reads the first megabyte.

    >>> [(one.program, one.operator) for one in split("cd api && uv run pytest -q 2>&1 | tail")]
    [('cd', '&&'), ('pytest', '|'), ('tail', '')]
    """
    commands = _split(line[:LONGEST], 0)
    if commands and commands[-1].operator == ";":
        commands[-1] = commands[-1]._replace(operator="")
    return tuple(commands)


def program_name(word: str) -> str:
    """A program's name without its folder or ".exe"."""
    return word.rpartition("/")[2].rpartition("\\")[2].removesuffix(".exe")


def is_python(program: str) -> bool:
    """Whether a program is a Python interpreter, of any version."""
    return program.rstrip("0123456789.") in ("python", "pypy", "py")


def is_assignment(word: str) -> bool:
    """Whether a word sets a shell variable."""
    return "=" in word and word.partition("=")[0].removesuffix("+").isidentifier()


def _split(line: str, depth: int) -> list[Command]:
    commands: list[Command] = []
    for clause in clauses(line):
        command = _command(clause, line)
        script = _script(command) if command.program in SHELLS and depth < _DEEPEST else ""
        if inner := script and _split(script, depth + 1):
            wrappers = (*command.wrappers, f"{command.program} -c")
            commands += [one._replace(wrappers=wrappers + one.wrappers) for one in inner]
            redirects = commands[-1].redirects + command.redirects
            commands[-1] = commands[-1]._replace(operator=command.operator, redirects=redirects)
        elif command.words or command.redirects:
            commands.append(command)
    return commands


def _command(clause: Clause, line: str) -> Command:
    words, text = tuple(clause.words), line[clause.start : clause.end]
    wrappers: tuple[str, ...]
    if words and (program := _plain_program(words[0])):
        argv, wrappers = words, ()
    else:
        words, text = _without_keywords(words, text)
        argv, wrappers = ((), ()) if not words or words[0] in _NOT_COMMANDS else _see_through(words)
        program = program_name(argv[0]) if argv else ""
    return Command(
        words, argv, program, wrappers, tuple(clause.redirects), clause.heredoc, clause.operator, text.strip()
    )


@lru_cache(maxsize=512)
def _plain_program(word: str) -> str:
    """The program that a first word names, or nothing where the words after it may say otherwise."""
    name = program_name(word)
    special = word in _KEYWORDS or word in _NOT_COMMANDS or is_assignment(word) or name in _LAUNCHERS or is_python(name)
    return "" if special else name


def _without_keywords(words: tuple[str, ...], text: str) -> tuple[tuple[str, ...], str]:
    first = 0
    while first < len(words) and words[first] in _KEYWORDS:
        first += 1
    return words[first:], text.split(None, first)[-1] if 0 < first < len(words) else text


def _see_through(words: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    at, wrappers = 0, list[str]()
    while at < len(words) and len(wrappers) < _MOST_WRAPPERS:
        if is_assignment(words[at]):
            at += 1
            continue
        name, inner = _unwrap(words, at)
        if not name or inner >= len(words):
            break
        wrappers.append(name)
        at = inner
    return words[at:], tuple(wrappers)


def _unwrap(words: Sequence[str], at: int) -> tuple[str, int]:
    """The wrapper that starts at `at`, if any, and where its command starts."""
    name = program_name(words[at])
    if name not in _LAUNCHERS:
        if not name.startswith("py") or not is_python(name):
            return "", at
        at += 1
        while at < len(words) and words[at].startswith("-") and words[at] not in ("-m", "-c", "-"):
            at += 2 if words[at] in ("-W", "-X") else 1
        return "python -m" if at < len(words) and words[at] == "-m" else "", at + 1
    if (pair := " ".join((name, *words[at + 1 : at + 2]))) in WRAPPERS:
        name, at = pair, at + 1
    if (wrapper := WRAPPERS.get(name)) is None:
        return "", at
    at += 1
    if mark := next((word for word in words[at:] if word in wrapper.until), ""):
        return name, words.index(mark, at) + 1
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in wrapper.valued.split() else 1
    return name, at + wrapper.operands


def _script(command: Command) -> str:
    """What a shell is given with `-c`."""
    for option, script in zip(command.args, command.args[1:], strict=False):
        if option.startswith("-") and not option.startswith("--") and option.endswith("c"):
            return script
    return ""
