"""Task runners, such as npm, make and turbo: which tasks a command asks for, and what a task's name says it checks."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from eidos.evidence.runners.arguments import VALUED

CheckKind = Literal["tests", "build", "lint", "types"]

PACKAGE_MANAGERS = frozenset(("npm", "pnpm", "yarn", "bun"))
_RUN_SEVERAL = frozenset(("make", "gmake", "just", "task", "rake", "turbo", "nx", "mage", "invoke", "sbt", "run-s"))
TASK_RUNNERS = PACKAGE_MANAGERS | _RUN_SEVERAL | {"composer", "mise", "poe", "lerna", "moon", "lein", "fastlane", "vp"}
_VERBS = frozenset(("run", "run-script", "clean", "run-many", "affected", "recursive", "workspaces", "foreach", "r"))
_PICKS_A_PACKAGE = frozenset(("--filter", "-F", "--workspace", "workspace", "--scope", "--projects"))
_PICKS_A_FOLDER = frozenset(("--prefix", "--cwd", "--dir", "-C"))
_FLAGS = frozenset(("-r", "-w", "--parallel", "-e", "-c", "-n"))  # Options that take a value only for other programs.
_TASK_WORDS: tuple[tuple[CheckKind, tuple[CheckKind, ...], tuple[str, ...]], ...] = (
    ("types", (), ("typecheck", "type-check", "check-types", "check:types", "types", "tsc", "mypy", "pyright")),
    ("lint", ("types",), ("lint", "clippy", "rubocop", "vet", "checkstyle", "detekt", "spotlesscheck", "phpstan")),
    ("lint", (), ("format:check", "format-check", "fmt:check", "fmt-check", "check:format", "check-format")),
    ("tests", ("build",), ("test", "spec", "e2e", "coverage", "unit", "jest")),
    ("build", ("types",), ("build", "compile", "assemble", "bundle", "dist")),
    ("tests", ("build", "lint", "types"), ("check", "verify", "validate", "ci", "qa", "precommit", "pre-commit")),
)
_NOT_TASKS = ("latest", "checkout", "inspect", "prototypes", "distclean")


class TaskCall(NamedTuple):
    """What a task runner is asked: `words` start at the first task, and `parts` are the packages it is kept to."""

    words: Sequence[str]
    parts: tuple[str, ...]


def task_call(runner: str, words: Sequence[str]) -> TaskCall:
    """Read a task runner's arguments.

    >>> task_call("pnpm", ["--filter", "cart", "run", "test", "-u"])
    TaskCall(words=['test', '-u'], parts=('cart',))
    """
    at, parts = 0, []
    while at < len(words) and (words[at].startswith("-") or _is_verb(words, at)):
        option, equals, value = words[at].partition("=")
        picks = option in _PICKS_A_PACKAGE or option in _PICKS_A_FOLDER or (runner, option) == ("npm", "-w")
        takes = not equals and (picks or (option in VALUED and option not in _FLAGS))
        value = "".join(words[at + 1 : at + 2]) if takes else value
        parts += [value] * (picks and value not in ("", ".", "*") and not value.startswith(("/", "!")))
        at += 1 + takes
    rest = list(words[at:])
    if runner in ("nx", "moon") and rest and ":" in rest[0]:
        project, _, rest[0] = rest[0].partition(":")
        parts += [project] * bool(project)
    return TaskCall(rest, tuple(parts))


def further_tasks(runner: str, words: Sequence[str]) -> list[str]:
    """The tasks after the first, where a runner takes several at once."""
    if runner == "mise":
        return [task for mark, task in pairwise(words) if mark == ":::"]
    return [word for word in words[1:] if "=" not in word and word[:1] != "-"] if runner in _RUN_SEVERAL else []


def kind_of_task(task: str) -> tuple[CheckKind, tuple[CheckKind, ...]] | None:
    """The kind of check that a task's name stands for, and the other kinds that its pass may vouch for."""
    task = task.lower()
    if any(map(task.__contains__, _NOT_TASKS)):
        return None
    for kind, also, cues in _TASK_WORDS:
        if any(task == cue if len(cue) < 3 else cue in task for cue in cues):
            return kind, also
    return None


def _is_verb(words: Sequence[str], at: int) -> bool:
    return at + 1 < len(words) and (words[at] in _VERBS or words[at] == "workspace")
