import json

import click

from eidos.cli.output import json_option, print_json, print_json_array, print_table, say, warn
from eidos.cli.skipped import warn_of_skipped
from eidos.cli.state import current_config, open_store
from eidos.core.text import counted, excerpt
from eidos.serve.team.sharing import KINDS, USUAL, Sharing, part_of, read_sharing
from eidos.serve.team.sync import sync, unsent
from eidos.store.exchange import to_document
from eidos.store.log import Store
from eidos.store.postgres.address import Address, read_address


@click.command("sync")
@click.argument("url")
@click.option(
    "--share", multiple=True, metavar="KINDS", help=f"Any of {', '.join(KINDS)}. Default: {', '.join(USUAL)}."
)
@click.option("--project", multiple=True, metavar="P", help="Send only this project: its folder, id or name.")
@click.option("--dry-run", is_flag=True, help="Show what would leave this machine, and contact nobody.")
@json_option
def command(url: str, share: tuple[str, ...], project: tuple[str, ...], dry_run: bool, as_json: bool) -> None:
    """Share lessons and records with your team, through PostgreSQL.

    Raw steps never leave this machine. Keep the password in ~/.pgpass or PGPASSWORD, out of your shell's history.

    \b
    Examples:
      eidos sync postgresql://me@db.example.org/eidos --dry-run
      eidos sync postgresql://me@db.example.org/eidos --share lessons,rules --project .
    """
    address, sharing = read_address(url), read_sharing(current_config(), share, project)
    for name in sharing.unknown_in(open_store()):
        warn(f"No project or agent here is {name[:200]!r}, so nothing of it is sent.")
    if dry_run:
        _preview(open_store(), address, sharing, as_json)
        return
    tally = sync(open_store(), address, sharing)
    sent, received, replaced = (tally.counts[name] for name in ("sent", "new", "replaced"))
    if as_json:
        counts = {"sent": sent, "received": received, "replaced": replaced}
        print_json({"server": str(address), **counts, "skipped": tally.problems()})
        return
    say(f"Synced with {address}: sent {counted(sent, 'event')}, received {received:,}.")
    if replaced:
        say(f"{counted(replaced, 'event')} that a teammate recorded too now read as on the server.")
    warn_of_skipped(tally, "position")
    if tally.counts["rules"]:
        say("Teammates' rewrite rules arrived. None runs until you approve it: eidos rules")


def _preview(store: Store, address: Address, sharing: Sharing, as_json: bool) -> None:
    events = unsent(store, address, sharing)
    if as_json:
        choice = {"share": sharing.kinds, "projects": sharing.projects}
        head = json.dumps({"server": str(address), **choice})
        print_json_array(map(to_document, events), before=f'{head[:-1]}, "events": ', after="}")
        return
    counts: dict[str, int] = {}
    samples: dict[str, str] = {}
    for event in events:
        kind, text = part_of(store, event).kind, event.text or {}
        counts[kind] = counts.get(kind, 0) + 1
        if words := next((text[name] for name in ("title", "pattern", "outcome", "text") if name in text), None):
            samples[kind] = excerpt(" ".join(str(words).split()), 80)
    say(f"A sync would send {counted(sum(counts.values()), 'event')} to {address}. Nothing was sent.")
    if counts:
        print_table(("kind", ">events", "such as"), [(k, f"{n:,}", samples.get(k, "")) for k, n in counts.items()])
    say(f"Stays here: {', '.join(['raw steps', *(kind for kind in KINDS if kind not in sharing.kinds)])}.")
    say("Add --json to read every word that would leave.")
