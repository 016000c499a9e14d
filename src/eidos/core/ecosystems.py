"""Which language's tools a command belongs to, and whether it runs one of a project's named tasks."""

from collections.abc import Mapping

_PROGRAMS: Mapping[str, str] = {
    "node": "node npm npx pnpm yarn bun bunx deno corepack turbo nx tsc jest vitest mocha eslint biome prettier next",
    "python": "python pytest unittest django manage.py runtests.py pip uv poetry pdm tox nox ruff flake8 mypy pyright",
    "go": "go golangci-lint gotestsum staticcheck",
    "rust": "cargo rustc",
    "jvm": "mvn mvnw gradle gradlew java javac sbt kotlinc",
    "ruby": "ruby bundle rake rspec rails rubocop",
    "php": "php composer phpunit pest artisan phpstan",
    "dotnet": "dotnet msbuild",
    "swift": "swift xcodebuild swiftlint",
    "elixir": "mix iex",
    "dart": "dart flutter",
}
_TASK_RUNNERS = frozenset(
    "npm pnpm yarn bun make just task rake turbo nx composer mise poe gradle gradlew mvn mvnw".split()  # noqa: SIM905
)


def ecosystem_of(intent: str) -> str:
    """The language that a command's tool belongs to, or "" for one that serves any, such as `make`.

    >>> ecosystem_of("cargo test"), ecosystem_of("make test")
    ('rust', '')
    """
    program = f" {intent.partition(' ')[0]} "
    return next((name for name, programs in _PROGRAMS.items() if program in f" {programs} "), "")


def task_of(intent: str) -> str:
    """The task that a task runner is given.

    >>> task_of("npm run test:e2e"), task_of("make lint"), task_of("go test")
    ('test:e2e', 'lint', '')
    """
    runner, *words = intent.split() or [""]
    return words[-1] if words and runner in _TASK_RUNNERS else ""
