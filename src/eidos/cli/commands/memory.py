import os
import shlex
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from eidos.cli.memory_files import files
from eidos.cli.output import json_option, print_json, print_table, say, time_text
from eidos.cli.state import current_config, current_project, open_store
from eidos.config.files import MEGABYTE, read_text
from eidos.config.project import nearest, project_name
from eidos.core.errors import BadInput
from eidos.core.text import counted, excerpt
from eidos.sources.memory.api import Memory
from eidos.sources.memory.notes import Note
from eidos.sources.memory.owner import owner_of
from eidos.sources.memory.settings import memory_settings
from eidos.views.memory import describe, list_notes, memory_file_hits

_LATEST_CHANGES = 5


@click.group("memory")
def command() -> None:
    """Remember notes, recall them, and say which ones helped.

    \b
    Example:
      eidos memory remember "Staging needs the VPN." --agent builder
      eidos memory recall "why does staging time out?" --agent builder
    """


command.add_command(files)


def _subcommand(name: str) -> Callable[[Callable[..., None]], click.Command]:
    """Register a function that takes the chosen memory first."""

    def register(function: Callable[..., None]) -> click.Command:
        @command.command(name)
        @click.option("--agent", default="default", show_default=True, envvar="EIDOS_AGENT", help="Whose memory.")
        @click.option("--domain", help="A kind of work with weights of its own.")
        @json_option
        @wraps(function)
        def run(agent: str, domain: str | None, **arguments: Any) -> None:
            owner = owner_of(open_store(), agent, domain, current_project())
            function(Memory(owner, memory_settings(current_config())), **arguments)

        return run

    return register


@_subcommand("remember")
@click.argument("text")
@click.option("--thread", help="Notes of one thread are each other's context.")
@click.option("--created-at", metavar="TIME", help="When it was said. Default: now.")
@click.option("--expires-at", metavar="TIME", help="When to stop recalling it.")
@click.option("--everywhere", is_flag=True, help="Keep it for all your projects, not this one alone.")
def remember(memory: Memory, text: str, everywhere: bool, as_json: bool, **details: str | None) -> None:
    """Store a note for this project, and print its id. TEXT can be - for standard input.

    \b
    Example:
      eidos memory remember "Staging needs the VPN." --thread ops
    """
    _print_note(memory.remember(_text(text), everywhere=everywhere, **details), as_json)


@_subcommand("recall")
@click.argument("query")
@click.option("--limit", default=10, show_default=True, help="The most results.")
def recall(memory: Memory, query: str, limit: int, as_json: bool) -> None:
    """Find the notes, and this project's lessons, that best answer a query.

    \b
    Example:
      eidos memory recall "why does staging time out?"
    """
    found = memory.recall(_text(query), limit)
    if as_json:
        print_json(describe(found))
    elif not found.results:
        say(f"Nothing matches. See what is stored with: eidos memory list {_whose()}")
    else:
        rows = [(one.id, one.kind, time_text(one.created_at), one.text) for one in found.results]
        print_table(("=id", "=kind", "=from", "text"), rows)
        for reflection in found.reflections:
            say(f"\n{reflection.text}")
        whose = "" if _agent() == "default" else f" {_whose()}"
        say(f"\nSay what helped: eidos memory feedback {found.id} --positive {found.results[0].id}{whose}")


@_subcommand("feedback")
@click.argument("recall_id")
@click.option("--positive", multiple=True, metavar="ID", help="A memory that helped. Can be repeated.")
@click.option("--negative", multiple=True, metavar="ID", help="One that did not.")
@click.option("--neutral", multiple=True, metavar="ID", help="One that made no difference.")
def feedback(memory: Memory, recall_id: str, as_json: bool, **rated: tuple[str, ...]) -> None:
    """Say which memories of a recall helped.

    \b
    Example:
      eidos memory feedback RECALL_ID --positive ID --negative OTHER_ID
    """
    ratings = {id: rating for rating, ids in rated.items() for id in ids}
    if not ratings or len(ratings) < sum(len(set(ids)) for ids in rated.values()):
        raise BadInput("give each memory one of --positive, --negative and --neutral")
    recorded = memory.feedback(recall_id, ratings)
    _report({"recorded": recorded}, f"Recorded {counted(recorded, 'new rating')}.", as_json)


@_subcommand("weights")
@click.option("--reset", is_flag=True, help="Return to the defaults.")
def weights(memory: Memory, reset: bool, as_json: bool) -> None:
    """Show the five weights of importance, and why they changed.

    \b
    Example:
      eidos memory weights --agent builder
    """
    if reset:
        memory.reset_weights()
    history = memory.weight_history()
    lines = [f"{name:11} {weight:.3f}" for name, weight in memory.weights.items()] + [""]
    lines += [f"{time_text(one.at)}  {one.explanation}" for one in history[-_LATEST_CHANGES:]]
    lines += [] if history else ["Nothing has adapted them yet. That takes rated recalls, as from: eidos replay"]
    _report({"weights": memory.weights, "history": describe(history)}, "\n".join(lines), as_json)


@_subcommand("compare")
def compare(memory: Memory, as_json: bool) -> None:
    """Replay logged feedback to compare methods, learning rates and thresholds.

    \b
    Example:
      eidos memory compare --agent builder
    """
    rows = memory.compare()
    if as_json or not rows:
        _report(describe(rows), "Too little feedback to compare. It comes from: eidos replay", as_json)
        return
    if hits := memory_file_hits(open_store(), _agent(), memory_settings(current_config())):
        say(
            f"Of {counted(hits.n, 'recall')} of files, {hits.adapted:,} would have named a right one with all that was"
            f" learned before each, and {hits.fixed:,} with the defaults.\n"
        )
    say(f"How often the better rated of two memories ranks higher, over {counted(rows[0].n, 'recall')}:")
    cells = [
        (*map(str, row[:3]), f"{row.agreement:.1%}", f"{row.gain:+.1%} ({row.low:+.1%} to {row.high:+.1%})")
        for row in rows
    ]
    print_table(("method", ">rate", ">threshold", ">agreement", ">gain over the defaults"), cells)


@_subcommand("list")
@click.option("--limit", default=100, show_default=True, help="The most notes.")
@click.option("--all", "every_project", is_flag=True, help="Other projects' too.")
def list_(memory: Memory, limit: int, every_project: bool, as_json: bool) -> None:
    """List the latest notes and kept preferences.

    In a git repository these are its own, and elsewhere every project's.

    \b
    Example:
      eidos memory list --limit 20
    """
    notes = memory.notes(limit)
    if every_project or nearest(os.getcwd(), ".git") is None:
        notes = list_notes(open_store(), _agent(), limit)
    if as_json or not notes:
        _report(describe(notes), f"No notes here yet. Add one with: eidos memory remember TEXT {_whose()}", as_json)
        return
    rows = [
        (one.id, one.state, time_text(one.created_at), project_name(one.project or ""), excerpt(one.text, 200))
        for one in notes
    ]
    print_table(("=id", "=state", "=from", "project", "text"), rows)


@_subcommand("reflections")
def reflections(memory: Memory, as_json: bool) -> None:
    """Show what keeps coming up.

    \b
    Example:
      eidos memory reflections
    """
    found = memory.reflections()
    _report(describe(found), "\n".join(one.text for one in found) or "None yet. They come from: eidos sleep", as_json)


@_subcommand("revise")
@click.argument("id")
@click.argument("text")
def revise(memory: Memory, id: str, text: str, as_json: bool) -> None:
    """Correct a note's wording. It keeps its id.

    \b
    Example:
      eidos memory revise ID "Staging needs the office VPN."
    """
    _print_note(memory.revise(id, _text(text)), as_json)


@_subcommand("supersede")
@click.argument("id")
@click.argument("text")
def supersede(memory: Memory, id: str, text: str, as_json: bool) -> None:
    """Replace a note that is no longer true, and print the new one's id.

    \b
    Example:
      eidos memory supersede ID "Staging is public now."
    """
    _print_note(memory.supersede(id, _text(text)), as_json)


@_subcommand("expire")
@click.argument("id")
@click.option("--at", metavar="TIME", help="From when. Default: now.")
def expire(memory: Memory, id: str, at: str | None, as_json: bool) -> None:
    """Stop recalling a note.

    \b
    Example:
      eidos memory expire ID --at 2030-01-01
    """
    _print_note(memory.expire(id, at), as_json)


@_subcommand("forget")
@click.argument("id")
def forget(memory: Memory, id: str, as_json: bool) -> None:
    """Erase a note for good, with its earlier wordings and its duplicates.

    \b
    Example:
      eidos memory forget ID
    """
    erased = memory.forget(id)
    _report({"forgotten": erased}, f"Erased {counted(len(erased), 'note')}.", as_json)


def _text(argument: str) -> str:
    return read_text("-", MEGABYTE) if argument == "-" else argument


def _print_note(note: Note, as_json: bool) -> None:
    _report(describe(note), note.id, as_json)


def _report(document: object, text: str, as_json: bool) -> None:
    if as_json:
        print_json(document)
    else:
        say(text)


def _agent() -> str:
    return str(click.get_current_context().params["agent"])


def _whose() -> str:
    return f"--agent {shlex.quote(_agent())}"
