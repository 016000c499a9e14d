"""From a project's files and settings to its book of instructions."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

from eidos.config.settings import Config, load_config
from eidos.core.errors import BadInput
from eidos.core.events import key_of
from eidos.core.text import excerpt, redact_all
from eidos.evidence.obligations.checks import checks_among
from eidos.evidence.obligations.obligation import Obligation
from eidos.sources.instructions.book import BOOKS, Instruction, Location, stamp_of
from eidos.sources.instructions.files import InstructionFile, files_at
from eidos.sources.instructions.finding import Finding, find_obligations
from eidos.sources.instructions.history import spans_of
from eidos.sources.instructions.notes import CUES
from eidos.sources.instructions.personal import holding_in
from eidos.sources.instructions.settings import InstructionSettings, instruction_settings
from eidos.sources.instructions.tasks import Tasks
from eidos.store.log import Store
from eidos.store.queries.instructions import drop_local, local_values

_LONGEST_QUOTE = 200


def refresh_book(store: Store, location: Location, book: dict[str, Any], config: Config, at: float) -> dict[str, Any]:
    """Read the files again, and store their `book`. With `at` before their last change, each instruction is dated."""
    files, cues = files_at(location), None
    names = [file.path for file in files]
    stamp, changed_at = stamp_of(location, names, config), max((file.changed_at for file in files), default=0.0)
    dated = at < changed_at
    if book.get("stamp") != stamp or (dated and not book["dated"]):
        instructions = _scored(location, read_instructions(location.root, files, settings_at(location, config)))
        if dated:
            spans = spans_of(location, files, instructions)
            instructions = [one._replace(spans=spans.get(one.id)) for one in instructions]
        cues = redact_all([[one.id, one.obligation.cues] for one in instructions])
        book = {"root": location.root, "files": names, "stamp": stamp, "dated": dated, "changed_at": changed_at}
        book["instructions"] = redact_all(instructions)
    book = {name: value for name, value in book.items() if name != "by_id"} | {"listed_at": store.clock()}
    with store.writing():
        if cues is not None:
            store.set_local(CUES + location.name, cues)
            _drop_books_of_removed_folders(store)
        store.set_local(BOOKS + location.name, book)
        store.cache[BOOKS + location.name] = book
        store.cache.pop(("entries", "instruction"), None)
    return book


def settings_at(location: Location, config: Config) -> InstructionSettings:
    """The user's settings with those of the project at `location`, which need not be the one that `config` is for.

    Wrong settings count as none: a typing mistake must not stop the record.
    """
    try:
        own = load_config(None, location.root)
        return instruction_settings(config._replace(project=own.project, project_file=own.project_file))
    except BadInput:
        return InstructionSettings({}, {}, ())


def read_instructions(root: str, files: Sequence[InstructionFile], settings: InstructionSettings) -> list[Instruction]:
    """Every instruction and listed command, as the user's settings amend them."""
    found = holding_in(root, [one for file in files for one in _instructions_in(file, settings)])
    added = ((sentence, one) for sentence, obligations in settings.added.items() for one in obligations)
    return found + [Instruction(one.id, one, "config", 0, 0, sentence) for sentence, one in added]


def _instructions_in(file: InstructionFile, settings: InstructionSettings) -> Iterator[Instruction]:
    lines, findings = file.text.split("\n"), find_obligations(file.text)
    for words, obligations in settings.corrected.items():
        for line in (number for number, text in enumerate(lines, 1) if words.lower() in text.lower()):
            findings = [one for one in findings if not one.line <= line <= one.end_line]
            findings += [Finding(one, line, line) for one in obligations]
    for finding in sorted(findings, key=lambda one: one.line):
        text = " ".join(" ".join(one for one in lines[finding.line - 1 : finding.end_line] if "```" not in one).split())
        obligation = _scoped(finding.obligation, file)
        if obligation and not any(words.lower() in text.lower() for words in settings.muted):
            id = key_of(obligation.id, file.folder)[:12] if file.folder else obligation.id
            quote = excerpt(text.removeprefix("- ").removeprefix("* ").replace("**", ""), _LONGEST_QUOTE)
            yield Instruction(id, obligation, file.path, finding.line, finding.end_line, quote, file.folder)


def _scoped(obligation: Obligation, file: InstructionFile) -> Obligation | None:
    """The obligation as far as its file reaches. A commit belongs to no one folder, so a nested file sets no form."""
    if obligation.kind == "check" and not obligation.paths:
        return obligation._replace(paths=file.globs)
    return None if obligation.kind == "form" and file.folder else obligation


def _scored(location: Location, instructions: Sequence[Instruction]) -> list[Instruction]:
    """The instructions that sessions are scored on.

    A check gains the tasks that include it. A listed command counts only if it is a check.
    """
    tasks, scored = Tasks(location.root), dict[str, Instruction]()
    for one in instructions:
        kind, wanted = one.obligation.kind, one.obligation.wanted
        if kind == "check":
            wider = [task for command in wanted for task in tasks.standing_for(command, one.folder)]
            one = one._replace(obligation=one.obligation._replace(wanted=tuple(dict.fromkeys((*wanted, *wider)))))
        if kind != "listed" or (len(checks_among(wanted[0])) == 1 and not one.folder):
            scored.setdefault(one.id, one)
    return list(scored.values())


def _drop_books_of_removed_folders(store: Store) -> None:
    for name, book in local_values(store, BOOKS).items():
        if not os.path.isdir(book["root"]):
            drop_local(store, BOOKS + name)
            drop_local(store, CUES + name)
