import textwrap

import click

from eidos.cli.output import json_option, print_json, print_json_array, say, time_text
from eidos.cli.state import open_store
from eidos.config.project import project_name
from eidos.core.text import counted
from eidos.core.times import iso
from eidos.views.holdout import FEWEST_SESSIONS, HoldoutComparison, compare_holdout
from eidos.views.told import ACTIONS, Told, find_told

_SHOWN = 30


@click.command("log")
@click.option("--session", help="Only this session's. The start of its id is enough.")
@click.option("--limit", type=click.IntRange(1, 10**9), help=f"Only the latest. Default: {_SHOWN}, and all in JSON.")
@click.option("--holdout", is_flag=True, help="Compare sessions with advice and without, in place of the log.")
@json_option
def command(session: str | None, limit: int | None, holdout: bool, as_json: bool) -> None:
    """Show everything that Eidos told the agent.

    \b
    Examples:
      eidos log --session 4f2a
      eidos log --holdout
    """
    store = open_store()
    comparison = compare_holdout(store)
    if holdout and as_json:
        print_json(comparison and comparison.document())
    elif holdout:
        say(
            _summary(comparison)
            if comparison
            else "No session has run under a holdout. Set advice.holdout, say to 0.2."
        )
    elif as_json:
        print_json_array({**one._asdict(), "at": iso(one.at)} for one in find_told(store, session, limit or -1))
    else:
        entries = [_entry(one) for one in find_told(store, session, limit or _SHOWN)]
        say("\n".join(entries) or "Eidos has told the agent nothing yet. Check the hooks with: eidos doctor")
        if comparison:
            say(f"\n{_summary(comparison)}")


def _entry(told: Told) -> str:
    where = f"{project_name(told.project)}, {told.harness} {told.session[:13]}"
    heading = f"{time_text(told.at)}  {where}, {told.moment}: {ACTIONS.get(told.action, told.action)}"
    return f"{heading}\n{textwrap.indent('(forgotten)' if told.text is None else told.text, '    ')}"


def _summary(comparison: HoldoutComparison) -> str:
    advised, held_out, difference, low, high = comparison
    if low is None or high is None:
        lines = [f"Holdout: too early to tell. It takes {FEWEST_SESSIONS} sessions on each side, and some that differ."]
    else:
        finding = "advice helps" if high < 0 else "advice does harm" if low > 0 else "no clear difference"
        lines = [f"Holdout: {finding}, at {difference:+.2f} failures a session (95%: {low:+.2f} to {high:+.2f})."]
    for label, side in (("with advice", advised), ("without", held_out)):
        mean = f", {side.failures_per_session:.2f} each" if side.sessions else ""
        lines.append(f"  {label}: {counted(side.failures, 'failure')} in {counted(side.sessions, 'session')}{mean}")
    return "\n".join(lines)
