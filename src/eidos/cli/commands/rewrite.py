import os
import sys

import click

from eidos.cli.output import json_option, print_json, say, warn
from eidos.cli.state import current_config, current_project, open_store
from eidos.sources.rewrites.approvals import known_rules
from eidos.sources.rewrites.firing import plan
from eidos.sources.rewrites.grammar import LONGEST, parse
from eidos.sources.rewrites.matching import apply_edits, find_edits


@click.command("rewrite")
@click.argument("line", metavar="COMMAND")
@json_option
def command(line: str, as_json: bool) -> None:
    """Print a command as it would run under the rewrite rules. Nothing is run or recorded.

    \b
    Example:
      eidos rewrite "cd web && npm install"
    """
    store = open_store()
    with store.reading():
        rules = known_rules(store, current_config(), current_project())
        edits, stopped = plan(store, rules, line)
    rewritten = apply_edits(line, edits)
    if as_json:
        print_json({"command": rewritten, "rules": list(dict.fromkeys(edit.rule.id for edit in edits))})
    elif sys.stdout.isatty():
        say(rewritten)
    else:
        click.echo(os.fsencode(rewritten))  # A script gets every byte.
    if len(line) > LONGEST:
        warn(f"Left as it is: it is longer than the limit of {LONGEST:,} characters.")
    elif not edits and parse(line) is None:
        warn("Left as it is: it is malformed, or uses shell syntax that Eidos does not read.")
    for rule in stopped:
        warn(f"{rule.title} is in review. To turn it on again, run: eidos rules enable {rule.id}")
    unapproved = find_edits(rewritten, [rule for rule in rules if rule.state in ("on", "waiting")])
    for rule in dict.fromkeys(edit.rule for edit in unapproved if edit.rule.state == "waiting"):
        step = "eidos trust" if rule.origin == "project" else f"eidos rules approve {rule.id}"
        warn(f"{rule.title} waits for your approval. To give it, run: {step}")
