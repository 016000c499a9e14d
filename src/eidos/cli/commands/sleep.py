import click

from eidos.cli.output import json_option, print_json, say
from eidos.cli.state import current_config, open_store
from eidos.core.text import counted
from eidos.sources.memory.owner import owner_of
from eidos.sources.memory.settings import memory_settings
from eidos.sources.memory.sleep import sleep, sleepers
from eidos.views.memory import describe, summary_of


@click.command("sleep")
@click.option("--agent", help="Whose memory. Default: every agent's.")
@json_option
def command(agent: str | None, as_json: bool) -> None:
    """Adapt memory's ranking to feedback, and tidy up.

    After adapting, it merges duplicates, reflects on what recurs and archives what is stale. It also runs by itself,
    after a replay and once a day.

    \b
    Example:
      eidos sleep --agent builder
    """
    store, settings = open_store(), memory_settings(current_config())
    owners = sleepers(store) if agent is None else [owner_of(store, agent)]
    cycles = [sleep(owner, settings) for owner in owners]
    if as_json:
        print_json(describe(cycles))
        return
    if not cycles:
        say("No agent has a memory yet. Start one with: eidos memory remember TEXT")
    for owner, cycle in zip(owners, cycles, strict=True):
        tidied = f"{cycle.merged:,} merged, {cycle.archived:,} archived, {cycle.expired:,} expired"
        say(f"{cycle.agent}: {tidied}, {counted(cycle.reflected, 'reflection')} new or extended.")
        for change in cycle.adapted:
            say(f"  {change.domain + ': ' if change.domain else ''}{change.explanation}")
        if not cycle.adapted:
            waiting = summary_of(owner).waiting
            reason = f"{waiting:,} of the {settings.threshold:,} ratings needed" if waiting else "no new feedback"
            say(f"  The weights did not adapt: {reason}. Their history: eidos memory weights")
