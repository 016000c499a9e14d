"""Whether a command that ran is the one that an instruction names."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from eidos.evidence.shell.commands import SHELLS, Command, is_assignment, is_python, program_name, split
from eidos.sources.instructions.notes import SAME_PROGRAM

# Wrappers that an instruction may be about. Any other, such as `timeout`, is looked through.
_TELLING = frozenset(("sudo", "npx", "bunx", "uvx", "uv", "poetry", "pipenv", "pdm", "pipx", "conda", "bundle"))
_TELLING |= {"npm", "pnpm", "yarn", "hatch", "pixi"}
_IMPLIED_RUN = frozenset(("npm", "pnpm", "yarn", "bun", "mise"))
_SAYS_RUN = "run"  # Kept as an option, since `npm run test` is spelt like `npm test`.
_VALUED = frozenset(("-C", "-c", "--filter", "-F", "--cwd", "--prefix", "--dir", "-m", "--message", "--project"))
_SAME_OPTION = {"--force": "-f", "--all": "-A", "--recursive": "-r", "-R": "-r", "--signoff": "-s", "--global": "-g"}
_SAME_WORD = {"i": "install", **SAME_PROGRAM}


class CommandSpelling(NamedTuple):
    """A command as its program and operands, in order, and its options, in one spelling each.

    `./gradlew` has the words of `gradle`, and differs only in being `by_script`.
    """

    words: tuple[str, ...]
    options: frozenset[str]
    by_script: bool = False


@lru_cache(maxsize=1024)
def spelling_of(named: str) -> CommandSpelling:
    """The spelling of a command that an instruction names, without its placeholders.

    >>> spelling_of("npm run test <file>") == spelling_of("npm test")
    True
    """
    words = [word for word in named.split() if not (word[0] in "<[{" or word in ("...", "…", "*"))]
    words = ["*" if word == "NAME" else word for word in words]
    commands = split(" ".join(takewhile(lambda word: "path/to" not in word, words)))
    typed = spellings(commands[0])[0] if commands else CommandSpelling((), frozenset())
    if typed.words[1:] == ("run",) and typed.words[0] in _IMPLIED_RUN:
        return CommandSpelling(typed.words[:1], typed.options | {_SAYS_RUN})
    return typed._replace(options=typed.options - {_SAYS_RUN})


def spellings(command: Command) -> list[CommandSpelling]:
    """A command as it was typed, then as what each wrapper in it runs. `uv run pytest` is also `pytest`."""
    return _spellings(command.words, len(command.words) - len(command.argv))


@lru_cache(maxsize=1024)
def _spellings(words: tuple[str, ...], start: int) -> list[CommandSpelling]:
    starts = [at for at in range(start) if program_name(words[at]) in _TELLING or is_python(program_name(words[at]))]
    script = [start + 1] * (
        "".join(words[start : start + 1]) in SHELLS and "".join(words[start + 1 : start + 2]).endswith(".sh")
    )
    return [_spelling(words[at:]) for at in (*starts, start, *script)]


def fits(named: CommandSpelling, ran: CommandSpelling) -> bool:
    """Whether a command is the named one, perhaps with further operands and options."""
    if not named.words or named.words[:1] != ran.words[:1] or not named.options <= ran.options:
        return False
    if named.words[:2] == ("git", "add"):
        wanted = [word.rstrip("/") for word in named.words[2:]]
        return ran.words[:2] == named.words[:2] and all(
            any(fnmatchcase(one.rstrip("/"), word) for one in ran.words[2:]) for word in wanted
        )
    return len(ran.words) >= len(named.words) and all(map(fnmatchcase, ran.words, named.words))


def _spelling(typed: Sequence[str]) -> CommandSpelling:
    if not typed:
        return CommandSpelling((), frozenset())
    program = program_name(typed[0])
    words, options = ["python" if is_python(program) and program != "python3" else program], set()
    rest = iter(typed[1:])
    for word in rest:
        if not word.startswith("-") or word == "-":
            words += [word.removeprefix("./") or "."] * (not is_assignment(word))
            continue
        name = word.partition("=")[0]
        options.update([name] if name.startswith("--") or len(name) > 4 else [f"-{letter}" for letter in name[1:]])
        if word in _VALUED and not is_python(program):
            next(rest, None)
    words[:2] = [_SAME_WORD.get(word, word) for word in words[:2]]
    options.update([_SAYS_RUN] * (program in _IMPLIED_RUN and words[1:2] == ["run"]))
    if (
        program in _IMPLIED_RUN
        and words[1:2] == ["run"]
        and words[2:]
        and (program, words[2]) not in (("bun", "test"), ("bun", "build"))
    ):
        del words[1]
    if words[:2] == ["git", "commit"] and "-n" in options:
        options.add("--no-verify")
    if words[:2] == ["git", "tag"] and options & {"-l", "--list", "--contains", "--points-at", "--merged", "--sort"}:
        del words[2:]  # It only lists tags.
    if words[:2] == ["git", "push"] and any(word.startswith("+") for word in words[2:]):
        options.add("--force")
    spelt = frozenset(_SAME_OPTION.get(option, option) for option in options)
    return CommandSpelling(tuple(words), spelt, program in ("gradlew", "mvnw"))
