"""Replay's report: which section leads, and that all fit one screen."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from eidos.cli.output import console
from eidos.cli.replay_screen import claims, instructions, lessons, memory, scoreboard
from eidos.core.text import counted
from eidos.views.instructions import ProjectInstructions
from eidos.views.replay import Report

_WIDEST = 110
_SCREEN = 32  # lines. A taller terminal is used in full.


def print_report(report: Report, held_to: Sequence[ProjectInstructions]) -> None:
    screen = console()
    screen.width = min(screen.width, _WIDEST)
    if not report.summary.total.sessions:
        screen.print("No session matches. Choose more widely, or see the projects that it knows: eidos projects")
        return
    for most in range(lessons.MOST_LESSONS, 0, -1):
        page = Group(*_parts(report, held_to, most))
        if len(screen.render_lines(page, pad=False)) <= max(_SCREEN, screen.height - 1 if screen.is_terminal else 0):
            break
    screen.print(page)


def _parts(report: Report, held_to: Sequence[ProjectInstructions], most_lessons: int) -> Iterator[RenderableType]:
    """A harmful line leads. The rest follow by how many sessions they touched, and a false claim counts double."""
    harmful, broken = instructions.harmful(held_to), instructions.broken(held_to)
    findings: list[tuple[int, Iterable[RenderableType]]] = [
        (max((one.sessions for one in report.lessons[:1]), default=0), lessons.section(report, most_lessons)),
        (max((len(one.breaches) for one in broken), default=0), instructions.broken_section(broken)),
        (2 * report.claims.unshown, claims.section(report.claims, stored=not report.examples)),
    ]
    ranked = [section for _, section in sorted(findings, key=lambda one: -one[0])]
    steps = _next_steps(report, bool(harmful or broken))
    yield _opening(report)
    for parts in map(
        list,
        (instructions.harm_section(harmful), *ranked, [*scoreboard.section(report), *memory.section(report)], [steps]),
    ):
        yield from ("", *parts) if parts else ()


def _opening(report: Report) -> Text:
    total, new = report.summary.total, report.summary.new
    if report.examples:
        return Text.assemble(
            ("EXAMPLE.", "bold yellow"), f" These {total.sessions} sessions are made up, and stay out of your record."
        )
    read = f"{counted(total.sessions, 'session')} and {counted(total.commands, 'command')}"
    news = f"new in {counted(new.sessions, 'session')}" if new.sessions else "nothing new"
    aside = "" if new == total else f" ({news})"
    opening = Text.assemble("Eidos read ", (read, "bold"), f"{aside}. Nothing left this machine.")
    if report.known > total.sessions:
        wider = f"Lessons, repeats and recall cover all {report.known:,} sessions that it knows of these projects."
        opening.append(f"\n{wider}", "dim")
    return opening


def _next_steps(report: Report, has_instructions: bool) -> Text:
    steps = {"Evidence:": "eidos why 1", "Wrong?": "eidos lessons mute 1", "Prevent them:": "eidos install"}
    if report.examples:
        steps = {"Read your own:": "eidos replay PATH", "Learn as you work:": "eidos install"}
    elif not report.lessons:
        steps = {"Learn as you work:": "eidos install"}
    if has_instructions:
        steps = {"Each line:": "eidos instructions"} | {label: one for label, one in steps.items() if label != "Wrong?"}
    return Text("  ").join(Text.assemble(f"{label} ", (command, "cyan")) for label, command in steps.items())
