import click

from eidos.cli.output import json_option, print_json, say
from eidos.cli.skipped import warn_of_skipped
from eidos.cli.state import open_store
from eidos.core.errors import BadInput
from eidos.core.text import counted
from eidos.serve.team.importing import import_paths, usual_places


@click.command("import")
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False, allow_dash=True))
@json_option
def command(paths: tuple[str, ...], as_json: bool) -> None:
    """Read an Eidos export, or Terraphim's learnings and rules.

    A PATH is a file or a folder, and - is standard input. With none, Terraphim's usual folders are read. Importing
    twice adds nothing.

    \b
    Examples:
      eidos import backup.jsonl
      eidos import .terraphim/learnings
    """
    if not (places := paths or usual_places()):
        raise BadInput("there is no Terraphim folder here", "Name a file or a folder: eidos import PATH")
    tally = import_paths(open_store(), places)
    counts, problems = tally.counts, tally.problems()
    if problems and not counts.total():
        warn_of_skipped(tally, "line")
        raise BadInput("nothing could be imported")
    events, lessons, rules = counts["new"], counts["lessons"] + counts["proposed"], counts["imported rules"]
    if as_json:
        print_json(
            {"events": events, "lessons": lessons, "rules": rules, "known": counts["known"], "skipped": problems}
        )
        return
    added = [counted(n, noun) for n, noun in ((events, "event"), (lessons, "lesson"), (rules, "rule")) if n]
    known = f" Already here: {counts['known']:,}." if counts["known"] else ""
    say(f"Imported {', '.join(added) or 'nothing'}.{known}")
    warn_of_skipped(tally, "line")
    if counts["proposed"]:
        say(f"Lessons with no fix, or a risky one, wait for your approval ({counts['proposed']:,}): eidos lessons")
    if rules or counts["rules"]:
        say("No imported rule runs until you approve it: eidos rules")
