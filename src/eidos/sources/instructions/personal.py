"""Which of the instructions that a user wrote for all their projects hold in one of them."""

import os
from collections.abc import Sequence

from eidos.evidence.obligations.obligation import Obligation
from eidos.sources.instructions.book import Instruction
from eidos.sources.instructions.matching import fits, spelling_of
from eidos.sources.instructions.tasks import MANIFESTS, Tasks

# The files that show a stack, and the programs that mean something only there.
_STACKS = {
    "Cargo.toml": "cargo rustfmt",
    "go.mod": "go gofmt gofumpt goimports golangci-lint",
    "package.json": "npx bunx tsc eslint prettier biome jest vitest",
    "pyproject.toml setup.py requirements.txt": "uv poetry python python3 pytest mypy pyright ruff black",
    "Gemfile": "bundle rspec rubocop",
    "pom.xml": "mvn",
    "build.gradle build.gradle.kts": "gradle",
    ".pre-commit-config.yaml": "pre-commit prek",
}
_SHAPES = frozenset(("conventional", "labelled", "bracketed", "starts", "ticket", "capital", "lower case"))


def holding_in(root: str, instructions: Sequence[Instruction]) -> list[Instruction]:
    """The instructions, less the user's own that a project cannot meet or that its files overrule."""
    theirs, tasks = [one.obligation for one in instructions if not one.is_personal], Tasks(root)
    return [
        one
        for one in instructions
        if not one.is_personal
        or (_can_be_met(root, tasks, one.obligation) and not any(_overrules(it, one.obligation) for it in theirs))
    ]


def _can_be_met(root: str, tasks: Tasks, obligation: Obligation) -> bool:
    """Whether the project has the task, the script or the stack that a check needs."""
    if obligation.kind != "check" or obligation.wanted[0].startswith("@"):
        return obligation.kind != "listed"
    program, *rest = spelling_of(obligation.wanted[0]).words or ("",)
    if program in MANIFESTS:
        return next((word for word in rest if word != "run"), "") in tasks.defined(program)[0]
    signs = [name for names, programs in _STACKS.items() if program in programs.split() for name in names.split()]
    return any(os.path.isfile(os.path.join(root, name)) for name in signs or obligation.wanted[0].split()[:1])


def _overrules(project: Obligation, own: Obligation) -> bool:
    """Whether a project asks for a tool that the user prefers another to, or for another form of the same thing."""
    if project.kind == own.kind == "form":
        rivals = project.when == "branch" or project.wanted[0] == own.wanted[0]
        return project.when == own.when and (rivals or _SHAPES.issuperset((project.wanted[0], own.wanted[0])))
    return (own.kind, own.when) == ("prefer", "call") and any(
        fits(spelling_of(unwanted), spelling_of(wanted)) for unwanted in own.unwanted for wanted in project.wanted
    )
