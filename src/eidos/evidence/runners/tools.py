"""Recognising a check by its command: what it checks, and whether it covers the whole project."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from eidos.evidence.shell.commands import is_python, program_name

CheckKind = Literal["tests", "build", "lint", "types"]


class Tool(NamedTuple):
    """A check's command.

    `also` holds the other kinds that a pass vouches for: tests in Go do not pass unless the code builds. `targets`
    are the files and filters that narrow it. A `script` is an ad hoc program, whose name alone suggests a test.
    """

    name: str
    kind: CheckKind
    also: tuple[CheckKind, ...] = ()
    targets: tuple[str, ...] = ()
    script: bool = False


_COMPILED: tuple[CheckKind, ...] = ("build", "types")
_TOOLS: tuple[tuple[CheckKind, tuple[CheckKind, ...], str], ...] = (
    (
        "tests",
        (),
        "pytest, py.test, unittest, nosetests, nose2, doctest, trial, behave, django test, django-admin test",
    ),
    ("tests", (), "manage.py test, setup.py test, runtests.py, jest, vitest, mocha, ava, tap, jasmine, karma start"),
    ("tests", (), "playwright test, cypress run, bun test, ng test, react-scripts test, rspec, rails test, cucumber"),
    ("tests", (), "phpunit, pest, artisan test, bats, prove, ctest, busted, meson test, hatch test"),
    ("tests", _COMPILED, "go test, gotestsum, cargo test, cargo t, cargo nextest, dotnet test, swift test, mix test"),
    ("tests", _COMPILED, "deno test, dart test, flutter test, sbt test, bazel test, stack test, cabal test, zig test"),
    ("tests", ("build", "lint", "types"), "tox, nox"),
    ("build", ("types",), "go build, go install, cargo build, cargo b, cargo check, dotnet build, dotnet publish"),
    ("build", ("types",), "swift build, msbuild, xcodebuild, javac, kotlinc, rustc, next build, ng build, sbt compile"),
    ("build", ("types",), "gcc, g++, cc, c++, clang, clang++, gfortran, ninja, bazel build, zig build, mix compile"),
    ("build", (), "vite build, webpack, esbuild, rollup, tsup, astro build, nuxt build, docker build, podman build"),
    ("build", (), "sphinx-build, mkdocs build, hugo, uv build, poetry build, hatch build, setup.py build, gem build"),
    ("build", (), "build, setup.py build_ext, py_compile, compileall, meson compile, pdflatex, latexmk, coqc, cobc"),
    ("lint", (), "ruff, flake8, pylint, pyflakes, pycodestyle, eslint, oxlint, biome, stylelint, next lint, ng lint"),
    ("lint", (), "rubocop, standardrb, golangci-lint, staticcheck, shellcheck, hadolint, yamllint, markdownlint"),
    ("lint", (), "ktlint, detekt, swiftlint, phpcs, deno lint, mix credo, clang-tidy, actionlint, tflint, sqlfluff"),
    ("lint", _COMPILED, "cargo clippy, go vet, dart analyze, flutter analyze"),
    ("lint", ("types",), "pre-commit run"),
    ("types", (), "mypy, dmypy, pyright, basedpyright, pyre, pytype, ty check, pyrefly check, flow check, srb tc"),
    ("types", (), "steep check, phpstan, psalm, svelte-check, deno check, astro check"),
    ("types", ("build",), "tsc, vue-tsc, tsgo"),
)
TOOLS: Mapping[str, Tool] = {name: Tool(name, kind, also) for kind, also, names in _TOOLS for name in names.split(", ")}

_INTERPRETERS = frozenset(("python", "node", "ruby", "php", "perl", "bash", "sh", "zsh", "tsx", "Rscript"))
_INLINE = frozenset(("-c", "-e", "-", "-n", "-p"))
_TASK_RUNNERS = frozenset(
    ("npm", "pnpm", "yarn", "bun", "make", "gmake", "just", "task", "rake", "turbo", "nx", "composer", "mise", "poe")
)
_JVM = frozenset(("mvn", "mvnw", "gradle", "gradlew"))
_FORMATTERS = frozenset(("black", "isort", "prettier", "ruff format", "cargo fmt", "dotnet format"))
_FIRST_WORDS = {
    name.partition(" ")[0] for name in (*TOOLS, *_FORMATTERS, *_INTERPRETERS, *_TASK_RUNNERS, *_JVM, "cmake")
}
_FILTERS = frozenset(
    ("-k", "-m", "-t", "-g", "-run", "-R", "--grep", "--filter", "--tests", "--example", "--name", "--package", "--tag")
) | {"--testNamePattern", "--testPathPattern", "--test-name-pattern", "-Dtest", "-pl", "--test", "--workspace"}
_PARTS = frozenset(("--lf", "--last-failed", "--only-failures", "--onlyChanged", "--changed", "--lib", "--doc"))
_VALUED = frozenset(
    ("-n", "-c", "-p", "-o", "-W", "-C", "-j", "-r", "-e", "-X", "-f", "--tb", "--config", "--settings", "--reporter")
) | {"--cov", "--cov-report", "--format", "--with", "--python", "--project", "--prefix", "--cwd", "--dir", "--rootdir"}
_VALUED |= {"--features", "--manifest-path", "--configuration", "--verbosity", "--logger", "--extra", "--group"}
_VALUED |= {"--timeout", "-timeout", "-tags", "--test-dir", "--color", "--parallel", "--junitxml", "--require"}
_NOT_A_RUN = frozenset(
    ("--version", "--help", "-h", "--collect-only", "--co", "--listTests", "--list", "--no-run", "--dry-run", "--init")
)
_EVERYTHING = frozenset((".", "...", "test", "tests", "spec", "src", "__tests__", "run", "discover", "all", "check"))
_TASK_WORDS: tuple[tuple[CheckKind, tuple[CheckKind, ...], tuple[str, ...]], ...] = (
    ("types", (), ("typecheck", "type-check", "check-types", "check:types", "types", "tsc", "mypy", "pyright")),
    ("lint", ("types",), ("lint", "clippy", "rubocop", "vet", "checkstyle", "detekt", "spotlesscheck")),
    ("tests", ("build",), ("test", "spec", "e2e", "coverage", "unit", "jest")),
    ("build", ("types",), ("build", "compile", "assemble", "bundle", "dist")),
    ("tests", ("build", "lint", "types"), ("check", "verify", "validate", "ci", "qa")),
)


def tool_of(argv: Sequence[str]) -> Tool | None:
    """The check that a simple command runs, if it runs one.

    >>> tool_of(["pytest", "-q", "tests/test_cart.py"])
    Tool(name='pytest', kind='tests', also=(), targets=('tests/test_cart.py',), script=False)
    """
    if not argv or not _may_check(argv[0]):
        return None
    path, rest = argv[0], argv[2:] if argv[1:2] and argv[1][:1] == "+" else argv[1:]  # cargo +nightly test
    name = _program(path)
    if name in _INTERPRETERS and "--test" not in rest:
        script = _after_options(rest)
        if not script or not _INLINE.isdisjoint(rest[: len(rest) - len(script)]):
            return None
        path, name, rest = f"./{script[0]}", _program(script[0]), script[1:]
    tool = _recognise(path, name, f"{name} {rest[0]}" if rest else name, rest)
    return tool if tool and _NOT_A_RUN.isdisjoint(rest) else None


@lru_cache(maxsize=512)
def _may_check(path: str) -> bool:
    """Whether a command's first word leaves it possible that it is a check."""
    return "/" in path or _program(path).partition(" ")[0] in _FIRST_WORDS


def _recognise(path: str, name: str, pair: str, rest: Sequence[str]) -> Tool | None:
    if name in _FORMATTERS or pair in _FORMATTERS:
        return Tool(name, "lint") if {"--check", "--check-only", "--verify-no-changes"} & {*rest} else None
    if tool := TOOLS.get(pair) or TOOLS.get(name):
        return tool._replace(targets=_targets(tool.name, rest[tool.name != name :]))
    if name in _INTERPRETERS:
        return Tool(f"{name} --test", "tests", targets=_targets(name, [word for word in rest if word != "--test"]))
    if name in _JVM:
        return _jvm_goal(name.removesuffix("w"), rest)
    if name in _TASK_RUNNERS:
        return _task(name, rest)
    if pair == "cmake --build":
        return Tool("cmake", "build", ("types",))
    return _script(name, rest) if "/" in path else None


def _program(word: str) -> str:
    name = program_name(word).removesuffix(".cmd").removesuffix(".bat")
    return "python" if is_python(name) else name


def _after_options(words: Sequence[str]) -> Sequence[str]:
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 1 + (words[at] in _VALUED and words[at] not in ("-c", "-e"))
    return words[at:]


def _targets(tool: str, words: Sequence[str]) -> tuple[str, ...]:
    filters = _FILTERS | {"-p"} if tool.startswith("cargo") else _FILTERS
    targets, rest = [], iter(words)
    for word in rest:
        option, equals, value = word.partition("=")
        if word in _PARTS:
            targets.append(word)
        elif option in filters and (equals or word != "--workspace"):
            targets.append(value or next(rest, word))
        elif word in _VALUED or (tool == "unittest" and word in ("-s", "--start-directory")):
            next(rest, None)
        elif not (word.startswith("-") or equals or word.isdigit() or word.endswith((".sln", ".csproj"))):
            targets += [word] * (not _is_everything(word.removeprefix("./").rstrip("/")))
    return tuple(targets)


def _is_everything(path: str) -> bool:
    """The project, its tests' folder, or that folder inside a top-level package."""
    return path in ("", "//...", "//...:all", *_EVERYTHING) or path.partition("/")[2] == "tests"


def _task(runner: str, words: Sequence[str]) -> Tool | None:
    """The check that a task runner's task stands for, going by the task's name."""
    words = _after_options(words)
    if words[1:] and words[0] in ("run", "run-script", "clean"):
        words = _after_options(words[1:])
    if not words or words[0] == "all":
        by_default = {"make": Tool("make", "build", ("types",)), "rake": Tool("rake", "tests", ("lint",))}
        return by_default.get(runner)
    task = "test" if words[0] == "t" else words[0]
    if runner in ("pnpm", "yarn", "bun") and task not in ("build", *_TASK_RUNNERS) and (tool := tool_of(words)):
        return tool
    if (found := _kind_of_task(task)) is None or (runner, task) == ("npm", "ci"):
        return None
    others = [other[0] for word in words[1:] if runner in ("make", "just") and (other := _kind_of_task(word))]
    targets = () if others or found[0] != "tests" else _targets(runner, words[1:])
    return Tool(f"{runner} {task}", found[0], (*found[1], *others), targets)


def _kind_of_task(task: str) -> tuple[CheckKind, tuple[CheckKind, ...]] | None:
    task = task.lower()
    for kind, also, cues in _TASK_WORDS:
        if any(task == cue if len(cue) < 3 else cue in task for cue in cues):
            return kind, also
    return None


def _jvm_goal(name: str, words: Sequence[str]) -> Tool | None:
    goals = [word for word in words if not word.startswith("-")]
    skipped = any(word.startswith(("-DskipTests", "-Dmaven.test.skip")) or word == "-x" for word in words)
    kinds = {found[0] for goal in goals if (found := _kind_of_task(goal))}
    tested = ("package", "install", "deploy") if name == "mvn" else ("build",)
    whole_cycle = any(goal.rpartition(":")[2] in (*tested, "check", "verify") for goal in goals)
    if not skipped and (whole_cycle or "tests" in kinds):
        narrowed = _targets(name, [word for word in words if word.startswith(("-Dtest=", "--tests", "-pl"))])
        return Tool(name, "tests", (*_COMPILED, "lint") if whole_cycle or "lint" in kinds else _COMPILED, narrowed)
    if whole_cycle or kinds - {"lint"}:
        return Tool(name, "build", ("types",))
    return Tool(name, "lint") if kinds else None


def _script(name: str, rest: Sequence[str]) -> Tool | None:
    stem = name.lower().partition(".")[0]
    if stem.replace("_", "").replace("-", "") in ("test", "tests", "runtests", "runtest") and name != "test.py":
        return Tool(name, "tests", ("build",), _targets(name, rest))
    if stem in ("build", "lint", "typecheck", "check", "ci", "verify") and name.partition(".")[2] in ("", "sh", "ps1"):
        found = _kind_of_task(stem)
        return Tool(name, *found) if found else None
    parts = stem.replace("-", "_").split("_") + name.split(".")[1:-1]
    if any(part.startswith(("test", "repro", "verif", "validat", "check", "spec", "smoke")) for part in parts):
        return Tool(name, "tests", targets=(name,), script=True)
    return None
