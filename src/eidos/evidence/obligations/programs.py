"""Telling a command from a path, an option or a name in code, by its text alone."""

from typing import TYPE_CHECKING, Literal

from eidos.core.patterns import compiled
from eidos.evidence.obligations.obligation import RIVALS

if TYPE_CHECKING:
    from eidos.evidence.shell.commands import Command

SpanKind = Literal["CMD", "PATH", "FLAG", "CODE"]

TASK_RUNNERS = frozenset(("npm", "pnpm", "yarn", "bun", "make", "just", "task", "mise", "rake", "turbo", "nx", "poe"))
_PROGRAMS = """ack ag ansible-playbook apt apt-get ast-grep awk aws az bash bazel bazelisk biome black brew buf bundle
    cabal cargo cat cd chmod chown clang-format cmake composer cp ctest curl dart deno docker docker-compose dotnet
    dprint egrep eslint fd find flake8 flutter gcloud gh git glab go gofmt gofumpt goimports golangci-lint gradle
    gradlew grep hatch head helm isort jest jj jq kill killall kubectl lefthook ls mamba markdownlint mix mocha mv mvn
    mvnw mypy nano ninja nix node nox oxlint php phpstan phpunit pint pip3 pipx pixi pkill playwright podman pre-commit
    prek prettier prisma psql pulumi pylint pyright pytest python python3 rails rg rm rsync rspec rubocop ruff rustfmt
    sbt scp sed sh shellcheck ssh stack sudo supabase swift swiftformat swiftlint tail terraform tofu tox trash ts-node
    tsc tsgo tsx ty uvx vercel vi vim vite vitest wget conda wrangler xcodebuild yq zig"""
PROGRAMS = frozenset((*_PROGRAMS.split(), *TASK_RUNNERS, *(name for group in RIVALS for name in group)))
_KEYWORDS = """import from use const let var def class function return export type async await new pub fn if for while
    throw raise as any not except catch try with the a select package func static public private extends unsafe"""
_SCRIPT = r"(?:\./[\w./-]+|(?:[\w.-]+/)*(?:bin|scripts?|tools|hack)/[\w/-]+(?:\.(?:sh|py|[cm]?[jt]s|rb))?|[\w./-]+\.sh)"
_FILE = r"[\w@.*/{},<>\[\]-]*(?:/[\w@.*{},<>\[\]-]*|[\w*}>]\.(?:%s))|\.[a-z][\w.*-]*|[A-Z]\w+file|LICENSE"
_SUFFIXES = """c cc cfg cpp cs css csv dart ex exs go gradle graphql h hpp html ini ipynb java js json jsonc jsonl jsx
    kt lock lockb md mdx mjs mod nix pbxproj php plist po prisma proto py pyi rb rs rst scss snap sql sum svelte swift
    tf toml ts tsx txt vue xml yaml yml zig"""
_FORMATTER = r"fmt|format|prettier|black|isort|spotless|pint|gofumpt|goimports|dprint"


def kind_of(span: str) -> SpanKind:
    """What stands between backticks.

    >>> [kind_of(span) for span in ("make test", "src/**/*.py", "--no-verify", "console.log()", "acme sync --all")]
    ['CMD', 'PATH', 'FLAG', 'CODE', 'CMD']
    """
    words = [word for word in span.split() if not compiled(r"[A-Z_]+=").match(word)]
    if not words:
        return "CODE"
    first = words[0]
    if compiled(r"--?[a-zA-Z][\w=-]*").fullmatch(first):
        return "FLAG"
    if words[1:2] in (["="], [":="]):
        return "CODE"
    if first in PROGRAMS or (compiled(_SCRIPT).fullmatch(first) and not first.endswith("/")):
        return "CMD"
    if len(words) == 1:
        return "PATH" if compiled(_FILE % "|".join(_SUFFIXES.split())).fullmatch(first) else "CODE"
    plain = compiled(r"[a-z][a-z0-9-]+ (?:[a-z][\w:-]*|--?[a-z][\w=-]*|<[\w-]*files?>)(?: [^(){};]*)?").fullmatch(
        " ".join(words)
    )
    is_styling = words[1].startswith(f"{first}-") or compiled(r"(?:bg|text|flex|grid|[pm][xy]?)\b").match(first)
    return "CMD" if plain and not is_styling and first not in _KEYWORDS.split() else "CODE"


def rivals_of(program: str) -> tuple[str, ...]:
    """The other programs that do its job."""
    return tuple(other for group in RIVALS if program in group for other in group if other != program)


def formats(command: "Command") -> bool:
    """Whether a command runs a formatter."""
    return any(compiled(_FORMATTER).search(word) for word in (command.program, *command.args[:2]) if word[:1] != "-")
