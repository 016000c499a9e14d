import os
from collections.abc import Sequence

import click

from eidos.cli.instruction_screen import print_breaches, print_project
from eidos.cli.output import json_option, print_json, say
from eidos.cli.state import current_config, open_store
from eidos.config.files import encoding_of, read_bytes
from eidos.config.home import replace_file
from eidos.core.errors import BadInput
from eidos.sources.instructions.files import LARGEST
from eidos.views.instruction_patch import LineChange, as_diff, changed_lines, proposed_changes
from eidos.views.instructions import instructions_near


@click.command("instructions")
@click.argument("line", required=False, metavar="[[FILE:]LINE]")
@click.option("--patch", is_flag=True, help="Print the proposed changes as a diff.")
@click.option("--apply", is_flag=True, help="Make the proposed changes in the files.")
@json_option
def command(line: str | None, patch: bool, apply: bool, as_json: bool) -> None:
    """Show which lines of CLAUDE.md and AGENTS.md are followed, and which do harm.

    With a LINE, show the sessions that broke it. Outside a known project, it lists every project's.

    \b
    Examples:
      eidos instructions
      eidos instructions AGENTS.md:12
      eidos instructions --patch
    """
    if line and (patch or apply):
        raise BadInput("--patch and --apply take no LINE")
    store = open_store()
    with store.reading(whole=True):
        projects = instructions_near(store, current_config(), os.getcwd())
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
            _apply(projects[0].root, changes[0])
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


def _apply(root: str, changes: Sequence[LineChange]) -> None:
    """Every other line keeps its bytes. No file is written unless all can be."""
    written = {}
    for name in dict.fromkeys(change.path for change in changes):
        content = read_bytes(path := os.path.join(root, name), LARGEST)
        try:
            text = content.decode(encoding := encoding_of(content))
        except UnicodeDecodeError as error:
            raise BadInput(
                f"{path} is not valid Unicode", "Make the changes by hand: eidos instructions --patch"
            ) from error
        ending = "\r\n" if "\r\n" in text else "\n"
        lines = [f"{line}\n" for line in (text if text.endswith("\n") else text + ending).split("\n")[:-1]]
        changed = changed_lines(lines, [one for one in changes if one.path == name], ending)
        has_mark = content.startswith(b"\xef\xbb\xbf")
        written[path] = "".join(changed).encode("utf-8" if encoding == "utf-8-sig" and not has_mark else encoding)
    for path, content in written.items():
        replace_file(path, content, os.stat(path).st_mode & 0o777)
