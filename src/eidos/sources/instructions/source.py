"""Instructions as a source. Every call comes through here, so this only decides whether there is anything to do."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from eidos.config.settings import Config
from eidos.core.events import Event
from eidos.core.moments import Moment
from eidos.core.steps import Session, Step
from eidos.loop.scene import Scene
from eidos.sources.instructions.notes import InstructionNotes, cued
from eidos.store.log import Store

if TYPE_CHECKING:
    from eidos.core.predictions import OfferedAdvice, Outcome, Proposal

# A command with one of these may be a check that stands for the one that is due.
_CHECKING = (
    "test spec lint check fmt format build verify valid tsc mypy pyright ruff clippy biome prettier jest tox nox"
)
_CHECKING += " black rubocop make ci"
_WRITING = (">", "sed -i", "tee ", "apply_patch")


def prepare(store: Store, config: Config, session: Session, at: float) -> None:
    """Parse the files that changed, while other hooks can still write."""
    from eidos.sources.instructions.book import update_book

    update_book(store, config, session, at)


def settle(scene: Scene, moment: Moment) -> "Iterable[Outcome]":
    notes = _notes(scene, moment)
    if notes.book or notes.stated:
        if moment.name == "stop" and notes.due and not scene.session.thread:
            from eidos.sources.instructions import turns

            return turns.score_turn(scene, moment, notes)
        if moment.name == "after" and moment.step and (ids := _concerned(scene, notes, moment.step)) is not None:
            from eidos.sources.instructions import scoring

            return scoring.score_step(scene, moment.step, notes, ids)
    return ()


def distill(scene: Scene, moment: Moment) -> Iterable[Event]:
    if moment.name not in ("stop", "end") or not (notes := scene.session_notes(InstructionNotes)).unsaved:
        return ()
    from eidos.store.projections.adherence import adherence_event

    counts = {id: notes.counts[id] for id in notes.unsaved}
    examples = {id: notes.examples[id] for id in notes.unsaved if id in notes.examples}
    notes.unsaved = []
    return [adherence_event(scene.session, counts, examples, moment.at)]


def speak(scene: Scene, moment: Moment) -> "Iterable[Proposal | OfferedAdvice]":
    notes = _notes(scene, moment) if moment.name == "before" else scene.session_notes(InstructionNotes)
    step = moment.step
    if moment.name == "briefing" and moment.text and not notes.stated:  # This very prompt may have stated one.
        from eidos.evidence.obligations.stated import stated_entries

        notes.stated = bool(stated_entries(scene.store, scene.session.project))
    if not (notes.book or notes.stated):
        return ()
    if step is None:
        from eidos.sources.instructions import turns

        return (
            turns.at_prompt(scene, moment, notes) if moment.name == "briefing" else turns.at_stop(scene, moment, notes)
        )
    ids = cued(scene, notes, step.command) if moment.name == "before" and step.command else []
    if not (ids or step.kind == "edit"):
        return ()
    from eidos.sources.instructions import warning

    return warning.about_call(scene, moment, step, notes, ids)


def _notes(scene: Scene, moment: Moment) -> InstructionNotes:
    """The session's notes. The files are looked at when it starts, and at each prompt."""
    notes = scene.session_notes(InstructionNotes)
    if notes.book is None or (moment.name == "briefing" and not scene.session.thread):
        from eidos.evidence.obligations.stated import stated_entries
        from eidos.sources.instructions.book import open_book

        notes.book = open_book(scene, moment.at)
        notes.stated = bool(stated_entries(scene.store, scene.session.project))
    return notes


def _concerned(scene: Scene, notes: InstructionNotes, step: Step) -> list[str] | None:
    """The instructions that a finished step names. None where it has no bearing on any."""
    if step.status == "denied" or step.late:
        return None
    if step.kind != "shell":
        ids = cued(scene, notes, f"@{step.tool.lower()}")
        return ids if ids or step.kind == "edit" or step.tool.lower().startswith(("ask", "skill")) else None
    ids, command = cued(scene, notes, step.command), step.command
    awaited = notes.touched or not all(notes.due.values())
    if ids or (awaited and any(map(command.__contains__, _CHECKING.split()))):
        return ids
    writes = any(map(command.replace("2>", "").__contains__, _WRITING))
    return ids if writes and scene.config.section("advice").flag("guard", False) else None
