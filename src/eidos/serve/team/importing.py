"""Taking in files: our own export, and Terraphim's. Whatever is here already, or was forgotten, adds nothing."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from eidos.config.files import MEGABYTE, name_of, read_text
from eidos.config.project import nearest, project_id
from eidos.core.errors import BadInput
from eidos.core.events import EVERYWHERE
from eidos.core.safeguards import removes_a_safeguard
from eidos.harnesses.transcripts.rows import Rows
from eidos.serve.team.sync import BATCH
from eidos.serve.team.tally import IntakeTally
from eidos.serve.team.terraphim import Learning, Swap, is_thesaurus, read_markdown, read_thesaurus
from eidos.sources.lessons.curation import import_lesson
from eidos.sources.rewrites.curation import offer_rule
from eidos.store.log import Store

LARGEST_MARKDOWN = 16 * MEGABYTE
_MARKDOWN = (".md", ".markdown")
_SUFFIXES = (*_MARKDOWN, ".json", ".jsonl", ".jsonl.gz")
_FOLDER = ".terraphim"
_UNKNOWN = "it is neither an Eidos export nor a Terraphim learning, correction or rule"


def usual_places() -> list[str]:
    """Where Terraphim keeps this project's files, and the user's learnings."""
    root = nearest(os.getcwd(), _FOLDER)
    data = (os.environ.get("XDG_DATA_HOME") or "~/.local/share", "~/Library/Application Support", "~/AppData/Roaming")
    places = [os.path.join(root, _FOLDER)] if root else []
    places += [os.path.expanduser(os.path.join(folder, "terraphim", "learnings")) for folder in data]
    return list(filter(os.path.isdir, places))


def import_paths(store: Store, paths: Sequence[str]) -> IntakeTally:
    """Import each file, each folder's files, or for "-" an export on standard input."""
    if missing := [path for path in paths if path != "-" and not os.path.exists(path)]:
        raise BadInput(f"cannot read {missing[0]}: there is no such file or folder")
    tally = IntakeTally()
    for file in (file for path in paths for file in _files(path)):
        try:
            if not file.lower().endswith(_MARKDOWN):
                _import_json(store, file, tally)
            elif items := read_markdown(read_text(file, LARGEST_MARKDOWN)):
                _import_items(store, file, items, tally)
            else:
                tally.skip(file, _UNKNOWN)
        except BadInput as error:
            tally.skip(file, str(error))
    return tally


def _files(path: str) -> Iterator[str]:
    if not os.path.isdir(path):
        yield path
        return
    for folder, below, names in os.walk(path):
        below[:] = sorted(name for name in below if name == _FOLDER or not name.startswith((".", "node_modules")))
        found = (os.path.join(folder, name) for name in sorted(names) if name.lower().endswith(_SUFFIXES))
        yield from filter(os.path.isfile, found)


def _import_json(store: Store, file: str, tally: IntakeTally) -> None:
    rows = Rows(file)
    numbered = ((rows.line, row) for row in rows)
    while batch := list(islice(numbered, BATCH)):
        with store.writing():
            for line, row in batch:
                if is_thesaurus(row):
                    _import_items(store, file, read_thesaurus(row), tally)
                elif row.keys() & {"key", "occurred_at"}:
                    tally.take(store, row, name_of(file), line)
                else:
                    tally.skip(name_of(file), _UNKNOWN, line)
    for cause, (count, line) in rows.problems.items():
        tally.skip(name_of(file), cause, line, count)


def _import_items(store: Store, file: str, items: Iterable[Learning | Swap], tally: IntakeTally) -> None:
    home = next((str(folder.parent) for folder in Path(file).resolve().parents if folder.name == _FOLDER), "")
    with store.writing():
        for item in items:
            try:
                if isinstance(item, Learning):
                    tally.counts[_add_lesson(store, item, _scope(home or item.folder))] += 1
                elif item.replacement and not item.is_command:
                    tally.skip(file, "it names a search concept, or a program that is not installed")
                elif item.pattern.lower().split() != item.replacement.lower().split():  # A term lists itself too.
                    tally.counts["imported rules" if offer_rule(store, *item, _scope(home)) else "known"] += 1
            except BadInput as error:
                tally.skip(file, str(error))


def _add_lesson(store: Store, learning: Learning, scope: str) -> str:
    """Import a learning as a lesson or a proposal.

    A failure with no fix would only crowd the briefing, and a fix that removes a safeguard needs the user's word.
    """
    title, fix, when, at, _ = learning
    proposed = not fix or removes_a_safeguard(fix)
    lesson = import_lesson(store, scope, title, fix, when=when, at=at and min(at, store.clock()), proposed=proposed)
    return "known" if lesson is None else "proposed" if proposed else "lessons"


def _scope(folder: str) -> str:
    return project_id(folder) if folder and folder != os.path.expanduser("~") else EVERYWHERE
