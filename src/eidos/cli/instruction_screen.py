"""Instructions and their records on the terminal."""

from collections.abc import Sequence

from rich.text import Text

from eidos.cli.output import cell, console, print_table, time_text
from eidos.cli.replay_screen.wording import coded
from eidos.config.project import project_name
from eidos.core.text import counted
from eidos.sources.instructions.changes import LineChange
from eidos.views.instructions import InstructionRecord, ProjectInstructions

_MOST_FILES = 4
_MOST_BREACHES = 20


def print_project(project: ProjectInstructions, changes: Sequence[LineChange], first: bool) -> None:
    """Problems first, then the instructions that are broken most, then those that never applied."""
    screen, records = console(), [one for one in project.records if not one.repeated or one.problem == "dead"]
    screen.print(cell("\n" * (not first) + project_name(project.root), "bold"))
    for file in project.files[:_MOST_FILES]:
        (prose, lines), when = project.prose(file), "when loaded" if file.folder or file.globs else "a session"
        cost = f"about {project.tokens(file):,} tokens {when}"
        screen.print(cell(f"{file.path}: {cost}. No call can break {prose:,} of its {counted(lines, 'line')}."))
    if more := project.files[_MOST_FILES:]:
        screen.print(cell(f"and {counted(len(more), 'more file')}, of about {sum(map(project.tokens, more)):,} tokens"))
    for record in (one for one in records if one.problem):
        screen.print(cell("\n") + problem_text(record))
    if scored := sorted((one for one in records if one.applied), key=lambda one: -one.broken):
        screen.print()
        print_table(("=line", "instruction", "=followed", "=trend", ">broken in"), map(_row, scored))
    if unused := [one for one in records if not one.applied and not one.problem]:
        screen.print(cell("\nNever applied so far:", "bold"))
        for record in unused:
            screen.print(coded(f"  {record.instruction.place}  {record.gist}"))
    if changes:
        screen.print(cell("\nProposed: ", "bold") + coded("; ".join(one.reason for one in changes) + "."))
    worst = next((one.instruction for one in scored if one.broken and one.instruction.line and not one.problem), None)
    steps = {"Who broke it:": f"eidos instructions {worst.line}"} if worst else {}
    scored = scored or [one for one in records if one.tried]
    steps |= {"See the patch:": "eidos instructions --patch"} if changes else {}
    steps |= (
        {"Enforce:": "eidos install --guard"} if worst else {} if scored else {"Score your history:": "eidos replay"}
    )
    if steps and records:
        screen.print(
            cell("\n") + Text("  ").join(Text.assemble(f"{label} ", (one, "cyan")) for label, one in steps.items())
        )


def print_breaches(records: Sequence[InstructionRecord]) -> None:
    """Each instruction as it is written and as it was read, with the sessions that broke it, latest first."""
    screen = console()
    for number, record in enumerate(records):
        screen.print(
            cell("\n" * bool(number) + f"{record.instruction.place}  ", "bold") + coded(record.instruction.text)
        )
        screen.print(coded(f"Read as: {record.gist}. Followed: {followed_text(record)}."))
        if record.problem:
            screen.print(coded(f"{record.problem.capitalize()}: {record.reason}."))
        if shown := record.breaches[:_MOST_BREACHES]:
            rows = ((time_text(one.at), one.session, f"{one.times:,}", one.call) for one in shown)
            print_table(("=when", "=session", ">times", "last"), rows)
        if more := len(record.breaches[_MOST_BREACHES:]):
            screen.print(cell(f"and {more:,} more: --json lists all", "dim"))


def problem_text(record: InstructionRecord) -> Text:
    """A harmful or dead line, and why."""
    label = cell(f"{str(record.problem).capitalize()}: {record.instruction.place}", "bold red")
    return label + coded(f" ({record.gist})\n   {record.reason[:1].upper()}{record.reason[1:]}.")


def followed_text(record: InstructionRecord) -> str:
    """How often it was followed, with the 95% interval."""
    if not record.applied:
        return "never applied"
    return f"{record.followed:,} of {record.applied:,} ({record.low:.0%} to {record.high:.0%})"


def _row(record: InstructionRecord) -> tuple[str | Text, ...]:
    said = coded(record.gist)
    if record.instruction.obligation.kind == "check" and record.tried:
        said += cell(f"\nfound something in {record.failed:,} of {counted(record.tried, 'run')}", "dim")
    if record.quiet:
        said += cell("\nquiet: every denial was overridden", "yellow")
    sessions = counted(len(record.breaches), "session") if record.breaches else ""
    return record.instruction.place, said, followed_text(record), record.trend or "", sessions
