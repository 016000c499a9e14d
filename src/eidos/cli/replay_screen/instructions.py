"""The report's sections on the lines of instruction files that do harm, and those that are broken."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from eidos.cli.instruction_screen import followed_text, problem_text
from eidos.cli.output import cell
from eidos.cli.replay_screen.wording import coded
from eidos.config.project import project_name
from eidos.views.instructions import InstructionRecord, ProjectInstructions

_MOST_BROKEN = 2
_LEAST_SESSIONS = 2


def harmful(projects: Sequence[ProjectInstructions]) -> list[InstructionRecord]:
    """The lines that mostly fail when followed, the costliest first."""
    found = (one for one in _records(projects) if one.problem == "harmful")
    return sorted(found, key=lambda one: -sum(harm.failed for harm in one.harms))


def broken(projects: Sequence[ProjectInstructions]) -> list[InstructionRecord]:
    """The sound instructions that several sessions broke, by how many did."""
    found = (one for one in _records(projects) if not one.problem and len(one.breaches) >= _LEAST_SESSIONS)
    return sorted(found, key=lambda one: -len(one.breaches))


def harm_section(records: Sequence[InstructionRecord]) -> Iterator[Text]:
    yield from map(problem_text, records[:1])


def broken_section(records: Sequence[InstructionRecord]) -> Iterator[Text]:
    if records:
        yield cell("Instructions that keep being broken:", "bold")
    for one in records[:_MOST_BROKEN]:
        line = coded(f"   {one.instruction.place}  followed {followed_text(one)}: {one.gist}")
        line.no_wrap, line.overflow = True, "ellipsis"
        yield line


def _records(projects: Sequence[ProjectInstructions]) -> Iterator[InstructionRecord]:
    """Among several projects, a path starts with its project's name."""
    for project in projects:
        name = f"{project_name(project.root)}/" * (len(projects) > 1)
        for one in (one for one in project.records if not one.repeated):
            yield one._replace(instruction=one.instruction._replace(path=name + one.instruction.path))
