"""Replay's report: which section leads, and that all fit one screen."""

from rich.text import Text

from eidos.cli.output import console
from eidos.cli.replay_screen import claims, lessons, memory, scoreboard
from eidos.core.text import counted
from eidos.views.replay import Report

_WIDEST = 110


def print_report(report: Report) -> None:
    screen = console()
    screen.width = min(screen.width, _WIDEST)
    if not report.summary.total.sessions:
        screen.print("No session matches. Try it without --project and --since.")
        return
    screen.print(_opening(report))
    sections = (
        lessons.section(report, lessons.MOST_LESSONS),
        claims.section(report.claims),
        scoreboard.section(report),
        memory.section(report),
        [_next_steps(report)],
    )
    for parts in filter(None, map(list, sections)):
        screen.print()
        screen.print(*parts, sep="\n")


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


def _next_steps(report: Report) -> Text:
    steps = {"Evidence:": "eidos why 1", "Wrong?": "eidos lessons mute 1", "Prevent them:": "eidos install"}
    if report.examples:
        steps = {"Read your own:": "eidos replay PATH", "Learn as you work:": "eidos install"}
    elif not report.lessons:
        steps = {"Learn as you work:": "eidos install"}
    return Text("  ").join(Text.assemble(f"{label} ", (command, "cyan")) for label, command in steps.items())
