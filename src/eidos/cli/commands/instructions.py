import os

import click

from eidos.cli.instruction_screen import print_breaches, print_project
from eidos.cli.output import json_option, print_json, say
from eidos.cli.state import current_config, open_store
from eidos.core.errors import BadInput
from eidos.sources.instructions.changes import apply_changes
from eidos.sources.instructions.settings import instruction_settings
from eidos.views.instruction_patch import as_diff, proposed_changes
from eidos.views.instructions import instructions_near


@click.command("instructions")
@click.argument("line", required=False, metavar="[LINE]")
@click.option("--patch", is_flag=True, help="Print the proposed changes as a diff.")
@click.option("--apply", is_flag=True, help="Make the proposed changes in the files.")
@json_option
def command(line: str | None, patch: bool, apply: bool, as_json: bool) -> None:
    """Show which lines of CLAUDE.md or AGENTS.md work.

    It also names those that do harm or are dead. With a LINE or FILE:LINE, show the sessions that broke it.
    Outside a known project, it lists every project's.

    \b
    Examples:
      eidos instructions
      eidos instructions AGENTS.md:12
      eidos instructions --patch
    """
    if line and (patch or apply):
        raise BadInput("--patch and --apply take no LINE")
    instruction_settings(config := current_config())
    store = open_store()
    with store.reading(whole=True):
        projects = instructions_near(store, config, os.getcwd())
        changes = [proposed_changes(store, one) if patch or apply or not as_json else [] for one in projects]
    if line:
        projects = [one._replace(records=[it for it in one.records if it.stands_at(line)]) for one in projects]
        if not any(one.records for one in projects):
            raise BadInput(f"no instruction stands at {line[:80]}", "List them with: eidos instructions")
    if apply and len(projects) > 1:
        raise BadInput("--apply changes one project's files", "Run it in that project's folder.")
    if patch or apply:
        diffs = [
            {"root": one.root, "diff": as_diff(one, own)} for one, own in zip(projects, changes, strict=True) if own
        ]
        if apply and diffs:
            apply_changes(projects[0].root, changes[0])
        print_json(diffs) if as_json else say(
            "".join(one["diff"] for one in diffs).removesuffix("\n") or "No change to propose."
        )
    elif as_json:
        print_json([{"project": one.projects[0], **record.describe()} for one in projects for record in one.records])
    elif line:
        print_breaches([record for one in projects for record in one.records])
    elif not projects:
        say("Found no CLAUDE.md, AGENTS.md or GEMINI.md here, nor in any project that Eidos has seen.")
    else:
        for number, (project, own) in enumerate(zip(projects, changes, strict=True)):
            print_project(project, own, first=not number)
