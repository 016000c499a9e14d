"""Replay on the terminal: a progress bar, then one screen."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.table import Table
from rich.text import Text

from eidos.cli.output import cell, console, warn
from eidos.config.project import project_name
from eidos.core.lessons import Lesson
from eidos.core.text import counted, excerpt
from eidos.sessions.replay.files import Problem
from eidos.sessions.replay.run import Progress, unwatched
from eidos.sources.claims.report import Unshown
from eidos.views.replay import Report

MOST_LESSONS = 5
_MOST_PROBLEMS = 5
_WIDEST = 110
_STATUSES = {
    "contradicted": "against the last check",
    "stale": "edited after the check",
    "overstated": "checked only in part",
    "unchecked": "never checked",
}


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """It goes to standard error, only where a person is watching, and leaves nothing behind."""
    if not sys.stderr.isatty():
        yield unwatched
        return
    from rich import progress

    columns = progress.SpinnerColumn(), "{task.description}", progress.BarColumn(), progress.TaskProgressColumn()
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Looking for sessions", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)


def print_report(report: Report) -> None:
    screen = console()
    screen.width = min(screen.width, _WIDEST)
    if not report.summary.total.sessions:
        screen.print("No session matches. Try it without --project and --since.")
        return
    screen.print(_opening(report), end="\n\n")
    if report.lessons:
        screen.print(_repeats(report.lessons[:MOST_LESSONS]))
        if more := len(report.lessons[MOST_LESSONS:]):
            screen.print(cell(f"   and {more:,} more" + (": eidos lessons" if not report.examples else ""), "dim"))
    else:
        screen.print("No mistake has come back so far. One that does becomes a lesson.")
    for paragraph in (list(_claims(report.claims)), list(_scoreboard(report)), [_next_steps(report)]):
        if paragraph:
            screen.print()
            screen.print(*paragraph, sep="\n")


def print_problems(problems: list[Problem]) -> None:
    for problem in problems[:_MOST_PROBLEMS]:
        warn(f"Skipped {problem}")
    if more := len(problems[_MOST_PROBLEMS:]):
        warn(f"Skipped more, for {counted(more, 'other cause or file', 'other causes or files')}. --json lists all.")


def _opening(report: Report) -> Text:
    total, new = report.summary.total, report.summary.new
    if report.examples:
        return Text.assemble(
            ("EXAMPLE.", "bold yellow"), f" These {total.sessions} sessions are made up, and stay out of your record."
        )
    read = f"{counted(total.sessions, 'session')} and {counted(total.commands, 'command')}"
    news = f"new in {counted(new.sessions, 'session')}" if new.sessions else "nothing new"
    aside = "" if new == total else f" ({news})"
    return Text.assemble("Eidos read ", (read, "bold"), f"{aside}. Nothing left this machine.")


def _repeats(lessons: list[Lesson]) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column("", style="bold", no_wrap=True)
    table.add_column("WHERE", max_width=14, overflow="fold")
    table.add_column("KEEPS HAPPENING", overflow="fold")
    table.add_column("SESSIONS", justify="right", no_wrap=True)
    for number, lesson in enumerate(lessons, 1):
        lines = Text("\n").join((_coded(lesson.title, "bold"), _fix(lesson), cell(_evidence(lesson), "dim")))
        where = project_name(lesson.project).removeprefix("agent:")
        table.add_row(str(number), cell(where), lines, f"{lesson.sessions:,}/{lesson.project_sessions:,}")
    return table


def _fix(lesson: Lesson) -> Text:
    if lesson.fix:
        return Text.assemble(("Fix: ", "green"), _coded(lesson.fix))
    return cell("The fix that worked removes a safeguard." if lesson.withheld else "No fix has been seen yet.")


def _evidence(lesson: Lesson) -> str:
    minutes, record = round(lesson.seconds / 60), lesson.fails
    parts = [counted(lesson.calls, "call") + (f" and {minutes:,} min lost" if minutes else " lost")]
    if lesson.fix and lesson.fixed:
        parts.append(f"fix worked in {counted(lesson.fixed, 'session')}")
    if record.standing == "review":
        parts.append("too hard to foresee for a warning")
    elif record.accuracy is not None:
        parts.append(f"warning right in {round(record.accuracy * record.n)} of {record.n}")
    return "; ".join(parts + ["unproven"] * (lesson.state == "unproven"))


def _claims(claims: Unshown) -> Iterator[Text]:
    if not claims.unshown:
        return
    of = f" {claims.unshown:,} of the {counted(claims.claimed, 'session')} that claimed success."
    yield Text.assemble(("Claimed done, but not shown:", "bold"), of)
    kinds = (
        f"{claims.by_status[status]:,} {words}" for status, words in _STATUSES.items() if status in claims.by_status
    )
    yield cell(f"   {', '.join(kinds)}", "dim")
    worst = claims.examples[0]
    yield _coded(f'   {project_name(worst.project)}: "{_one_line(worst.claim, 80)}"')
    yield _coded(f"   {_one_line(worst.evidence, 160)}")


def _scoreboard(report: Report) -> Iterator[Text]:
    called, repeats, false_alarms = report.scoreboard
    if repeats:
        score = f" {called:,} of {counted(repeats, 'repeat')}, with {counted(false_alarms, 'false alarm')}."
        yield Text.assemble(("Called in advance:", "bold"), score)
    runs, right, succeeded = report.forecasts
    if runs:
        most, usual = max((succeeded, "success"), (runs - succeeded, "failure"))
        plain = f'always saying "{usual}" gets {most:,}'
        yield Text.assemble(("Outcome forecast:", "bold"), f" right for {right:,} of {counted(runs, 'run')}; {plain}.")


def _next_steps(report: Report) -> Text:
    steps = {"Evidence:": "eidos why 1", "Wrong?": "eidos lessons mute 1", "Prevent them:": "eidos install"}
    if report.examples:
        steps = {"Read your own:": "eidos replay PATH", "Learn as you work:": "eidos install"}
    elif not report.lessons:
        steps = {"Learn as you work:": "eidos install"}
    return Text("  ").join(Text.assemble(f"{label} ", (command, "cyan")) for label, command in steps.items())


def _coded(text: str, style: str = "") -> Text:
    line = cell(text, style)
    line.highlight_regex("`[^`]*`", "cyan")
    return line


def _one_line(text: str, limit: int) -> str:
    return excerpt(" ".join(text.split()), limit)
