"""What a command is for, however it was spelt: `git -C web push -u` is "git push"."""

from collections.abc import Sequence
from functools import lru_cache

from eidos.evidence.runners.tools import tool_of
from eidos.evidence.shell.commands import is_python, program_name

# These show, filter or move about. Their first operand is no subcommand, and they are seldom what a call is for.
PLAIN = frozenset(
    """echo printf cd pwd true false : test [ [[ ls cat head tail grep egrep rg find sed awk sort uniq wc cut tr tee nl
    less which type command sleep export set unset read exit rm rmdir mkdir touch cp mv diff cmp stat du date wait
    kill chmod source .""".split()  # noqa: SIM905
)
INTERPRETERS = frozenset(("python", "node", "ruby", "perl", "php", "bash", "sh", "Rscript", "tsx", "ts-node"))
_NO_SUBCOMMAND = PLAIN | {"ps", "pgrep", "pkill", "file", "xxd", "od", "curl", "wget", "tar", "jq", "gcc", "pytest"}
_GROUPS = frozenset(("run", "mod", "compose", "pip", "pr", "issue", "tool", "workspace", "db", "dependency", "pub"))
# Options that these programs take before their subcommand, each with a value.
_LEADING_OPTIONS = frozenset("-C -c -f -F -w -n -p --filter --workspace --prefix --cwd --dir --file --context".split())  # noqa: SIM905
_WITH_LEADING_OPTIONS = frozenset("git npm pnpm yarn bun docker kubectl helm terraform make go mvn mvnw".split())  # noqa: SIM905
_ANY_TASK_NAME = frozenset(("mix", "gradle", "gradlew"))  # As in `mix deps.get` and `gradle :app:spotlessApply`.


@lru_cache(maxsize=1024)
def intent_of(argv: tuple[str, ...]) -> tuple[str, int]:
    """A command's intent, and how many of its words spell that.

    >>> intent_of(("pnpm", "--filter", "web", "add", "zod")), intent_of(("python3", "try.py"))
    (('pnpm add', 4), ('python script', 1))
    """
    name = program_name(argv[0]) if argv else ""
    names, at = [family_of(name)], 1 + bool(toolchain_of(argv))
    if name == "node" and argv[2:] and argv[1] == "--run":
        return " ".join(argv[:3]), 3
    if name in _ANY_TASK_NAME and argv[1:] and not argv[1].startswith("-"):
        return f"{name} {argv[1].rpartition(':')[2]}", 2
    if names[0] in INTERPRETERS:
        script = script_of(argv)
        tool = tool_of(argv) if script else None
        if not script or ((tool is None or tool.script) and not is_subcommand(argv[2:3])):
            return f"{names[0]} script", 1
        names, at = [program_name(script)], argv.index(script) + 1
        if tool and tool.name == names[0]:
            return names[0], at
    first = _past_options(name, argv, at)
    if name in _NO_SUBCOMMAND or not is_subcommand(argv[first : first + 1]):
        return names[0], at
    if (tool := tool_of(argv)) and tool.name == name and tool.targets:
        return names[0], at
    second = _past_options(name, argv, first + 1)
    if argv[first] in _GROUPS and is_subcommand(argv[second : second + 1]):
        return f"{names[0]} {argv[first]} {argv[second]}", second + 1
    return f"{names[0]} {argv[first]}", first + 1


@lru_cache(maxsize=256)
def family_of(program: str) -> str:
    """A program's name without its version."""
    return "python" if program.startswith("py") and is_python(program) else program.replace("pip3", "pip")


def script_of(argv: Sequence[str]) -> str:
    """The file that an interpreter is to run, or that is run by its path."""
    if not argv or family_of(program_name(argv[0])) not in INTERPRETERS:
        return argv[0] if argv and argv[0].startswith("./") else ""
    first = next((word for word in argv[1:] if word in ("-c", "-e", "-") or word[:1] != "-"), "-")
    return "" if first.startswith("-") else first


def toolchain_of(argv: Sequence[str]) -> str:
    """The "+nightly" of `cargo +nightly build`."""
    return argv[1] if len(argv) > 2 and argv[1][:1] == "+" and program_name(argv[0]) not in PLAIN else ""


def is_subcommand(words: Sequence[str]) -> bool:
    """Whether the first of some words looks like a subcommand, and not like a file or an option."""
    return (
        bool(words)
        and words[0].islower()
        and words[0].replace("-", "").replace(":", "").isalnum()
        and words[0][0].isalpha()
    )


def _past_options(name: str, argv: Sequence[str], at: int) -> int:
    """Where the next subcommand stands, as `add` in `pnpm --filter web add`."""
    while name in _WITH_LEADING_OPTIONS and at < len(argv) and argv[at].startswith("-"):
        at += 1 + (argv[at] in _LEADING_OPTIONS)
    return at
