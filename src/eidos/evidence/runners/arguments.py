"""Reading a check's arguments: which of them narrow it to a part of the project."""

from collections.abc import Sequence

_FILTERS = frozenset(
    ("-k", "-m", "-t", "-g", "-run", "-R", "--grep", "--filter", "--tests", "--example", "--name", "--package", "--tag")
) | {"--testNamePattern", "--testPathPattern", "--test-name-pattern", "-Dtest", "-pl", "--test", "--workspace"}
_PARTS = frozenset(("--lf", "--last-failed", "--only-failures", "--onlyChanged", "--changed", "--lib", "--doc"))
VALUED = frozenset(
    ("-n", "-c", "-p", "-o", "-W", "-C", "-j", "-r", "-e", "-X", "-f", "--tb", "--config", "--settings", "--reporter")
) | {"--cov", "--cov-report", "--format", "--with", "--python", "--project", "--prefix", "--cwd", "--dir", "--rootdir"}
VALUED |= {"--features", "--manifest-path", "--configuration", "--verbosity", "--logger", "--extra", "--group"}
VALUED |= {"--timeout", "-timeout", "-tags", "--test-dir", "--color", "--parallel", "--junitxml", "--require"}
VALUED |= {"-scheme", "-destination", "-project", "-workspace", "-configuration", "-sdk", "--env", "--concurrency"}
_EVERYTHING = frozenset((".", "...", "test", "tests", "spec", "src", "__tests__", "run", "discover", "all", "check"))


def after_options(words: Sequence[str]) -> Sequence[str]:
    """The words from the first one that is no option, nor an option's value."""
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 1 + (words[at] in VALUED and words[at] not in ("-c", "-e"))
    return words[at:]


def targets_in(tool: str, words: Sequence[str]) -> tuple[str, ...]:
    """The files, packages and filters among a tool's arguments.

    >>> targets_in("pytest", ["-n", "4", "tests", "-k", "cart"])
    ('cart',)
    """
    filters = _FILTERS | {"-p"} if tool.startswith("cargo") else _FILTERS
    targets, rest = [], iter(words)
    for word in rest:
        option, equals, value = word.partition("=")
        if word in _PARTS or word.startswith("-only-testing:"):
            targets.append(word)
        elif option in filters and (equals or word != "--workspace"):
            targets.append(value or next(rest, word))
        elif word in VALUED or (tool == "unittest" and word in ("-s", "--start-directory")):
            next(rest, None)
        elif not (word.startswith("-") or equals or word.isdigit() or word.endswith((".sln", ".csproj"))):
            targets += [word] * (not _is_everything(word.removeprefix("./").rstrip("/")))
    return tuple(targets)


def _is_everything(path: str) -> bool:
    """Whether a path is the project, its tests' folder, or that folder inside a top-level package."""
    return path in ("", "//...", "//...:all", *_EVERYTHING) or path.partition("/")[2] == "tests"
