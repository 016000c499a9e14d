import click

from eidos.cli.output import json_option, print_json, print_table, say
from eidos.cli.state import open_store
from eidos.core.text import counted, inert
from eidos.sessions.replay.projects import join_projects, part_project
from eidos.views.projects import list_projects


@click.group("projects", invoke_without_command=True)
@json_option
@click.pass_context
def command(ctx: click.Context, as_json: bool) -> None:
    """List your projects, and join or part them.

    Replay joins a repository's worktrees by itself, also those that are gone. A PROJECT is a folder, an id or a name.

    \b
    Examples:
      eidos projects
      eidos projects join ~/old/shop .
      eidos projects part ~/code/shop-docs
    """
    if ctx.invoked_subcommand is not None:
        return
    rows = list_projects(open_store())
    if as_json:
        print_json([row._asdict() for row in rows])
    elif not rows:
        say("No project yet. Read your history with: eidos replay")
    else:
        cells = ((row.name, f"{row.sessions:,}", str(len(row.joined) or ""), row.id) for row in rows)
        print_table(("project", "sessions", "joined", "id"), cells)
        if total := sum(len(row.joined) for row in rows):
            say(f"See the {counted(total, 'joined folder')} with: eidos projects --json")


@command.command("join")
@click.argument("project")
@click.argument("into", metavar="OTHER")
@json_option
def join(project: str, into: str, as_json: bool) -> None:
    """Count PROJECT as OTHER from now on, with all that is stored about it.

    \b
    Example:
      eidos projects join ~/old/shop .
    """
    project, into = join_projects(open_store(), project, into)
    if as_json:
        print_json({"project": project, "into": into})
    else:
        say(inert(f"{project} now counts as {into}.\nTo take that back, run: eidos projects part {project}"))


@command.command("part")
@click.argument("project")
@json_option
def part(project: str, as_json: bool) -> None:
    """Make a joined PROJECT its own again, for good.

    It takes back what was stored before the join. What was learned since stays with the other.

    \b
    Example:
      eidos projects part ~/code/shop-docs
    """
    project, was = part_project(open_store(), project)
    if as_json:
        print_json({"project": project, "from": was})
    else:
        say(inert(f"{project} no longer counts as {was}, which keeps what was learned while they were one."))
