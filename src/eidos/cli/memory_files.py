import os

import click

from eidos.cli.output import json_option, print_json, print_table, say
from eidos.cli.state import current_project, open_store
from eidos.config.project import checkout_of
from eidos.core.errors import BadInput
from eidos.core.text import counted, excerpt
from eidos.sources.memory.files.forgetting import erase_episodes, forget_file
from eidos.sources.memory.files.index import index_at
from eidos.store.log import Store
from eidos.views.memory import describe
from eidos.views.recalled_files import recalled_files


@click.command("files")
@click.option("--forget", metavar="PATH", help="Never recall this file again.")
@click.option("--erase", is_flag=True, help="Erase this project's episodes for good.")
@json_option
def files(forget: str | None, erase: bool, as_json: bool) -> None:
    """Show the files that prompts recall, and how often that was right.

    Outside a project that has episodes, it shows every project's.

    \b
    Example:
      eidos memory files
    """
    store, project = open_store(), current_project()
    if forget is not None:
        forget_file(store, project, path := _known_path(store, project, forget))
    done = [] if forget is None else [f"{path} will not be recalled again."]
    if erase:
        done.append(f"Erased the episodes of {counted(erase_episodes(store, project), 'session')}.")
    projects = recalled_files(store, project) or ([] if done else recalled_files(store))
    if as_json:
        print_json(describe(projects))
    elif done or not projects:
        say("\n".join(done) or "No turn has left an episode yet. Fill them from your history with: eidos replay")
    else:
        for one in projects:
            state = "shown to the agent" if one.shown else "quiet until they beat the most touched files"
            say(f"{one.project}: {counted(one.episodes, 'episode')}. Recalls are {state}.")
            if one.score.n:
                say(one.score.sentence())
            if one.files:
                print_table(("file", ">recalls"), [(file.path, str(file.recalls)) for file in one.files])
            say()


def _known_path(store: Store, project: str, given: str) -> str:
    """A path as the episodes have it. It may be given from the project's root or from this folder."""
    with store.reading():
        known = index_at(store, project, float("inf")).files
    for path in (given, os.path.relpath(given or ".", checkout_of(os.getcwd())).replace(os.sep, "/")):
        if path in known:
            return path
    raise BadInput(f"no recent episode here has the file {excerpt(given, 80)!r}", "See them with: eidos memory files")
