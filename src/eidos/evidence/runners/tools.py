"""Recognising a check by its command: what it checks, and whether it covers the whole project."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from eidos.evidence.runners.arguments import after_options, targets_in
from eidos.evidence.runners.tasks import PACKAGE_MANAGERS, TASK_RUNNERS, further_tasks, kind_of_task, task_call
from eidos.evidence.runners.tasks import CheckKind as CheckKind
from eidos.evidence.shell.commands import is_python, program_name, split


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
    ("tests", (), "paratest, codecept run, minitest, parallel_rspec, terraform test, forge test, wdio run, testcafe"),
    ("tests", _COMPILED, "cargo llvm-cov, cargo tarpaulin, ginkgo, gleam test, dune test, dune runtest, rebar3 eunit"),
    ("build", ("types",), "dune build, gleam build, stack build, cabal build, forge build, flutter build, swiftc"),
    ("lint", (), "pint, php-cs-fixer, ecs, brakeman, erb_lint, revive, govulncheck, swiftformat, cppcheck, buf lint"),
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
    ("types", ("build",), "mix dialyzer, dialyzer"),
    ("lint", (), "helm lint, knip, ansible-lint, Invoke-ScriptAnalyzer"),
    ("tests", (), "Invoke-Pester"),
    ("types", ("build",), "tsc, vue-tsc, tsgo"),
)
TOOLS: Mapping[str, Tool] = {name: Tool(name, kind, also) for kind, also, names in _TOOLS for name in names.split(", ")}

_INTERPRETERS = frozenset(("python", "node", "ruby", "php", "perl", "bash", "sh", "zsh", "tsx", "Rscript"))
_INLINE = frozenset(("-c", "-e", "-", "-n", "-p"))
_JVM = frozenset(("mvn", "mvnw", "gradle", "gradlew"))
_FORMATTERS = frozenset(("black", "isort", "prettier", "ruff format", "cargo fmt", "dotnet format", "mix format"))
_CHECK_ONLY = frozenset(("--check", "--check-only", "--verify-no-changes", "--check-formatted"))
_CONTAINERS = frozenset(("docker", "docker-compose", "podman", "kubectl", "ddev", "lando", "sail", "devbox", "fvm"))
_MOST_CONTAINER_WORDS = 24
_DEEPEST = 2
_FIRST_WORDS = {
    name.partition(" ")[0]
    for name in (*TOOLS, *_FORMATTERS, *_INTERPRETERS, *TASK_RUNNERS, *_JVM, *_CONTAINERS, "cmake")
}
_NOT_A_RUN = frozenset(
    ("--version", "--help", "-h", "--collect-only", "--co", "--listTests", "--list", "--no-run", "--dry-run", "--init")
)


def tool_of(argv: Sequence[str], depth: int = 0) -> Tool | None:
    """The check that a simple command runs, if it runs one. `depth` counts the programs that it is run through.

    >>> tool_of(["pytest", "-q", "tests/test_cart.py"])
    Tool(name='pytest', kind='tests', also=(), targets=('tests/test_cart.py',), script=False)
    """
    return _tool_of(tuple(argv), depth) if argv and depth <= _DEEPEST and _may_check(argv[0]) else None


@lru_cache(maxsize=1024)
def _tool_of(argv: Sequence[str], depth: int) -> Tool | None:
    path, rest = argv[0], argv[2:] if argv[1:2] and argv[1][:1] == "+" else argv[1:]  # cargo +nightly test
    name = _program(path)
    if name in _CONTAINERS and (inner := _inside_container(name, rest, depth + 1)):
        return inner
    if name in ("docker", "docker-compose") and "build" in rest[:2] and rest[0] in ("build", "compose"):
        name, rest = "docker", rest[rest.index("build") :]
    if rest[:1] and (name, rest[0]) in (("node", "--run"), ("deno", "task")):
        return _task(name, rest[1:], depth)
    if rest[:1] and (name, rest[0]) == ("go", "tool"):
        return tool_of(rest[1:], depth + 1)
    if name in _INTERPRETERS and "--test" not in rest:
        script = after_options(rest)
        if not script or not _INLINE.isdisjoint(rest[: len(rest) - len(script)]):
            return None
        path, name, rest = f"./{script[0]}", _program(script[0]), script[1:]
    tool = _recognise(path, name, f"{name} {rest[0]}" if rest else name, rest, depth)
    return tool if tool and _NOT_A_RUN.isdisjoint(rest) else None


@lru_cache(maxsize=512)
def _may_check(path: str) -> bool:
    """Whether a command's first word leaves it possible that it is a check."""
    return "/" in path or _program(path).partition(" ")[0] in _FIRST_WORDS


def _recognise(path: str, name: str, pair: str, rest: Sequence[str], depth: int) -> Tool | None:
    if name in _FORMATTERS or pair in _FORMATTERS:
        return Tool(name, "lint") if _CHECK_ONLY.intersection(rest) else None
    if name == "xcodebuild" and {"test", "test-without-building"}.intersection(rest):
        return Tool("xcodebuild test", "tests", _COMPILED, tuple(word for word in rest if "-only-testing" in word))
    if tool := TOOLS.get(pair) or TOOLS.get(name):
        return tool._replace(targets=targets_in(tool.name, rest[tool.name != name :]))
    if name in _INTERPRETERS:
        return Tool(f"{name} --test", "tests", targets=targets_in(name, [word for word in rest if word != "--test"]))
    if name in _JVM:
        return _jvm_goal(name.removesuffix("w"), rest)
    if name in TASK_RUNNERS:
        return _task(name, rest, depth)
    if pair == "cmake --build":
        return Tool("cmake", "build", ("types",))
    return _script(name, rest) if "/" in path else None


def _program(word: str) -> str:
    name = program_name(word).removesuffix(".cmd").removesuffix(".bat")
    return "python" if is_python(name) else name


def _inside_container(name: str, words: Sequence[str], depth: int) -> Tool | None:
    """The check that a container runs. It starts at the first word from which the rest is a known check."""
    if name in ("docker", "docker-compose", "podman", "kubectl") and {"exec", "run"}.isdisjoint(words[:8]):
        return None
    for at, word in enumerate(words[:_MOST_CONTAINER_WORDS]):
        if word not in _CONTAINERS and _may_check(word):
            line = " ".join(words[at:]) if "".join(words[at + 1 : at + 2]) not in ("-c", "-lc") else words[-1]
            tools = (tool_of(one.argv, depth) for one in split(line))
            if tool := next((tool for tool in tools if tool and not tool.script), None):
                return tool
    return None


def _task(runner: str, arguments: Sequence[str], depth: int) -> Tool | None:
    """The check that a task runner's task stands for, going by the task's name."""
    words, parts = task_call(runner, arguments)
    if not words or words[0] == "all":
        by_default = {"make": Tool("make", "build", ("types",)), "rake": Tool("rake", "tests", ("lint",))}
        return by_default.get(runner)
    task = "test" if words[0] == "t" else words[0]
    runs_programs = runner in PACKAGE_MANAGERS - {"npm"} and task != "build"
    if runs_programs and (tool := tool_of(words[task == "exec" :], depth + 1)):
        return tool._replace(targets=(*parts, *tool.targets))
    named = [(one, found) for one in (task, *further_tasks(runner, words)) if (found := kind_of_task(one))]
    if not named or (runner, task) == ("npm", "ci") or task in ("install", "add", "remove", "help"):
        return None
    task, (kind, also) = next((one for one in named if one[1][0] == "tests"), named[0])
    others = [other for _, (other, _) in named if other != kind]
    rest = [word for word in words[1:] if word != task]
    targets = () if named[1:] or kind != "tests" else targets_in(runner, rest)
    return Tool(f"{runner} {task}", kind, tuple(dict.fromkeys((*also, *others))), (*parts, *targets))


def _jvm_goal(name: str, words: Sequence[str]) -> Tool | None:
    goals = [word for word in words if not word.startswith("-")]
    skipped = any(word.startswith(("-DskipTests", "-Dmaven.test.skip")) or word == "-x" for word in words)
    kinds = {found[0] for goal in goals if (found := kind_of_task(goal))}
    tested = ("package", "install", "deploy") if name == "mvn" else ("build",)
    whole_cycle = any(goal.rpartition(":")[2] in (*tested, "check", "verify") for goal in goals)
    if not skipped and (whole_cycle or "tests" in kinds):
        narrowed = targets_in(name, [word for word in words if word.startswith(("-Dtest=", "--tests", "-pl"))])
        narrowed += tuple(goal.rpartition(":")[0] for goal in goals if name == "gradle" and ":" in goal.lstrip(":"))
        return Tool(name, "tests", (*_COMPILED, "lint") if whole_cycle or "lint" in kinds else _COMPILED, narrowed)
    if whole_cycle or kinds - {"lint"}:
        return Tool(name, "build", ("types",))
    return Tool(name, "lint") if kinds else None


def _script(name: str, rest: Sequence[str]) -> Tool | None:
    stem = name.lower().partition(".")[0]
    if stem.replace("_", "").replace("-", "") in ("test", "tests", "runtests", "runtest") and name != "test.py":
        return Tool(name, "tests", ("build",), targets_in(name, rest))
    if stem in ("build", "lint", "typecheck", "check", "ci", "verify") and name.partition(".")[2] in ("", "sh", "ps1"):
        found = kind_of_task(stem)
        return Tool(name, *found) if found else None
    parts = stem.replace("-", "_").split("_") + name.split(".")[1:-1]
    if any(part.startswith(("test", "repro", "verif", "validat", "check", "spec", "smoke")) for part in parts):
        return Tool(name, "tests", targets=(name,), script=True)
    return None
