"""The report's section on mistakes that came back."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from eidos.cli.output import cell
from eidos.cli.replay_screen.wording import coded
from eidos.core.text import counted
from eidos.store.lessons.catalog import Lesson
from eidos.views.lessons import cost_of, place_of
from eidos.views.replay import Report

MOST_LESSONS = 5


def section(report: Report, most: int) -> Iterator[RenderableType]:
    """The costliest lessons, up to `most`, which is what the other sections leave room for."""
    if report.lessons:
        yield _repeats(report.lessons[:most])
    else:
        yield cell("No mistake has come back so far. One that does becomes a lesson.")
    more = len(report.lessons[most:])
    rest = [f"{more:,} more" + ": eidos lessons" * (not report.examples)] * bool(more)
    rest += [f"slips with the edit and read tools cost {cost_of(report.chores)}"] * bool(report.chores)
    if rest:
        yield cell(f"   and {'; '.join(rest)}", "dim")


def _repeats(lessons: list[Lesson]) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column("", style="bold", no_wrap=True)
    table.add_column("WHERE", max_width=24, no_wrap=True, overflow="ellipsis")
    table.add_column("KEEPS HAPPENING", overflow="fold")
    table.add_column("SESSIONS", justify="right", no_wrap=True)
    for number, lesson in enumerate(lessons, 1):
        lines = Text("\n").join((coded(lesson.title, "bold"), _fix(lesson), cell(_evidence(lesson), "dim")))
        table.add_row(str(number), cell(place_of(lesson)), lines, f"{lesson.sessions:,}/{lesson.project_sessions:,}")
    return table


def _fix(lesson: Lesson) -> Text:
    if lesson.fix:
        return Text.assemble(("Fix: ", "green"), coded(lesson.fix))
    return cell("The fix that worked removes a safeguard." if lesson.withheld else "No fix has been seen yet.")


def _evidence(lesson: Lesson) -> str:
    parts, record = [f"{cost_of([lesson])} lost"], lesson.fails
    if lesson.fix and lesson.fixed and lesson.kind != "rule":
        parts.append(f"fix worked in {counted(lesson.fixed, 'session')}")
    if record.standing == "review":
        parts.append("too hard to foresee for a warning")
    elif record.accuracy is not None:
        parts.append(f"warning right in {round(record.accuracy * record.n)} of {record.n}")
    return "; ".join(parts + ["unproven"] * (lesson.state == "unproven"))
