import os
from collections.abc import Callable, Sequence

import click

from eidos.cli.lesson_views import print_lessons
from eidos.cli.output import json_option, print_json, say, warn
from eidos.cli.state import current_project, open_store
from eidos.config.project import project_id, project_name
from eidos.core.errors import BadInput
from eidos.core.events import EVERYWHERE
from eidos.core.lessons import ADVISED
from eidos.core.text import counted
from eidos.sources.lessons import curation
from eidos.sources.lessons.markdown import HEADING, markdown, publishable
from eidos.sources.lessons.marked_block import update_block
from eidos.store.lessons import catalog
from eidos.store.lessons.catalog import Lesson
from eidos.views.lessons import place_of


def _listing_options(function: Callable[..., None]) -> Callable[..., None]:
    options = (
        click.option("--project", metavar="P", help="Only this project's: its folder, id or name."),
        click.option("--all", "everything", is_flag=True, help="Also those with too little evidence yet."),
        click.option(
            "--markdown", "as_markdown", is_flag=True, help="Print the proven ones and your own, as Markdown."
        ),
        click.option("--write", metavar="FILE", help="Keep that Markdown up to date in a marked block of FILE."),
    )
    for option in reversed(options):
        function = option(function)
    return function


@click.group("lessons", invoke_without_command=True)
@_listing_options
@json_option
def command(project: str | None, everything: bool, as_markdown: bool, write: str | None, as_json: bool) -> None:
    """List what keeps going wrong, and what fixes it.

    The other commands take a lesson's number in the last listing, or its id.

    \b
    Examples:
      eidos lessons --project .
      eidos lessons --markdown --write AGENTS.md
      eidos lessons mute 2
    """
    context = click.get_current_context()
    if context.invoked_subcommand is None:
        context.forward(list_)
    elif project or everything or as_markdown or write or as_json:
        raise BadInput("options go after the subcommand", "For example: eidos lessons mute 2 --json")


@command.command("list")
@_listing_options
@json_option
def list_(project: str | None, everything: bool, as_markdown: bool, write: str | None, as_json: bool) -> None:
    """List the lessons, as `eidos lessons` alone does.

    \b
    Example:
      eidos lessons list --project .
    """
    if (as_markdown or write is not None) and (as_json or everything):
        raise BadInput("--markdown and --write go with neither --json nor --all")
    with open_store().reading() as store:
        chosen = catalog.project_named(store, project) if project else None
        if write is not None:
            chosen = chosen or project_id(os.path.dirname(os.path.abspath(write)))
        elif as_markdown and not chosen and current_project() in catalog.projects(store):
            chosen = current_project()
        lessons = catalog.list_lessons(store, chosen, everything=everything)
    if write is not None:
        _write(write, publishable(lessons), chosen)
    elif as_markdown:
        _print_markdown(publishable(lessons), chosen)
    elif as_json:
        print_json([catalog.describe(one) for one in lessons])
    elif lessons:
        here = current_project()
        lessons.sort(key=lambda one: (one.state not in ADVISED, one.project != here))
        print_lessons(lessons)
        catalog.remember_listing(store, lessons)
        say("\nEvidence: eidos why 1      Wrong? eidos lessons mute 1")
    elif chosen:
        say(f"No lessons yet in {project_name(chosen)}. See every project's with: eidos lessons")
    else:
        say("No lessons yet. Learn them from your agent's history with: eidos replay")


@command.command("add")
@click.argument("title")
@click.option("--fix", default="", help="What to do instead. A command in backticks can be seen to be followed.")
@click.option("--when", default="", metavar="COMMAND", help="Also remind the agent at a command that starts like this.")
@click.option("--everywhere", is_flag=True, help="For every project, not only this one.")
@json_option
def add(title: str, fix: str, when: str, everywhere: bool, as_json: bool) -> None:
    """Add a lesson of your own.

    \b
    Example:
      eidos lessons add "pip breaks the lock file" --fix 'Use `uv add`' --when "pip install"
    """
    scope = EVERYWHERE if everywhere else current_project()
    _report("Added", curation.add_lesson(open_store(), scope, title, fix, when=when), as_json)


@command.command("edit")
@click.argument("lesson")
@click.option("--title", help="What keeps happening.")
@click.option("--fix", help="What to do instead.")
@json_option
def edit(lesson: str, title: str | None, fix: str | None, as_json: bool) -> None:
    """Reword a lesson. It is then your own, and never fades.

    \b
    Example:
      eidos lessons edit 2 --fix 'Use `make test`'
    """
    _report("Changed", curation.edit_lesson(open_store(), lesson, title=title, fix=fix), as_json)


@command.command("mute")
@click.argument("lesson")
@json_option
def mute(lesson: str, as_json: bool) -> None:
    """Stop a lesson from advising and predicting.

    \b
    Example:
      eidos lessons mute 2
    """
    _report("Muted", curation.mute_lesson(open_store(), lesson), as_json)


@command.command("unmute")
@click.argument("lesson")
@json_option
def unmute(lesson: str, as_json: bool) -> None:
    """Bring a muted lesson back.

    \b
    Example:
      eidos lessons unmute 2
    """
    _report("Unmuted", curation.mute_lesson(open_store(), lesson, muted=False), as_json)


@command.command("approve")
@click.argument("lesson")
@json_option
def approve(lesson: str, as_json: bool) -> None:
    """Put a proposed lesson in force, or allow a fix that removes a safeguard.

    \b
    Example:
      eidos lessons approve 2
    """
    _report("Approved", curation.approve_lesson(open_store(), lesson), as_json)


@command.command("forget")
@click.argument("lesson")
@json_option
def forget(lesson: str, as_json: bool) -> None:
    """Erase a lesson and its evidence. It is never learned again.

    \b
    Example:
      eidos lessons forget 2
    """
    _report("Forgot", curation.forget_lesson(open_store(), lesson), as_json)


def _report(verb: str, lesson: Lesson, as_json: bool) -> None:
    if as_json:
        print_json(catalog.describe(lesson))
    else:
        say(f"{verb} lesson {lesson.id}: {lesson.title}" + f"\n  Fix: {lesson.fix}" * bool(lesson.fix))


def _print_markdown(lessons: Sequence[Lesson], project: str | None) -> None:
    if not lessons:
        warn(f"{_none_proven(project)}. See them all with: eidos lessons")
    elif project:
        say(markdown(lessons))
    else:
        places = sorted({place_of(one) for one in lessons})
        groups = {place: [one for one in lessons if place_of(one) == place] for place in places}
        say("\n\n".join(markdown(group, f"{HEADING}: {place}") for place, group in groups.items()))


def _none_proven(project: str | None) -> str:
    return (
        f"No lesson is proven yet in this project ({project_name(project)})" if project else "No lesson is proven yet"
    )


def _write(path: str, lessons: Sequence[Lesson], project: str | None) -> None:
    if update_block(path, markdown(lessons) if lessons else ""):
        say(f"Wrote {counted(len(lessons), 'lesson')} to {path}.")
    else:
        say(f"{path} is up to date." if lessons else f"{_none_proven(project)}, so {path} was not changed.")
