"""What happens at a prompt and at a stop: bans are lifted, and the agent is reminded of what it broke."""

from collections import Counter
from collections.abc import Iterator

from eidos.config.judge import auto_revise
from eidos.core.moments import Moment
from eidos.core.predictions import OfferedAdvice, Outcome
from eidos.core.text import quoted
from eidos.loop.gate import is_guarding
from eidos.loop.scene import Scene
from eidos.sources.instructions.book import Instruction, instructions_of
from eidos.sources.instructions.notes import InstructionNotes
from eidos.sources.instructions.permission import asked_for, hear_prompt

_MOST_REMINDERS = 3


def at_prompt(scene: Scene, moment: Moment, notes: InstructionNotes) -> Iterator[OfferedAdvice]:
    """A briefing without a prompt, in a session that has had one, follows a compaction or a resume."""
    if scene.session.thread:
        return
    book = instructions_of(scene, notes.book, notes.stated)
    if not moment.text:
        if notes.prompted:
            notes.told = []
            yield from _most_broken(scene, notes, book)
        return
    notes.prompted = True
    # A turn that the user cut short had no chance to run its checks.
    notes.due = {id: ran for id, ran in notes.due.items() if id in book and book[id].obligation.when != "turn"}
    hear_prompt(notes, book.values(), moment.text)
    yield from _owed(scene, notes, book, at_stop=False)


def score_turn(scene: Scene, moment: Moment, notes: InstructionNotes) -> list[Outcome]:
    """Count the checks that were due after editing. A run that was cut off had no chance to make them."""
    from eidos.sources.instructions.tally import Tally

    book, tally = instructions_of(scene, notes.book, notes.stated), Tally(scene, notes)
    for id in [id for id in notes.due if id in book and book[id].obligation.when == "turn"]:
        if moment.finished is False:
            del notes.due[id]
        elif tally.deadline(id, "the turn ended without it") and notes.edited_code:
            notes.owed.append(id)
    notes.edited_code = False
    return tally.outcomes


def at_stop(scene: Scene, moment: Moment, notes: InstructionNotes) -> Iterator[OfferedAdvice]:
    """Advise on the checks that a turn still owes as it ends.

    With the guard or revisions on, the agent is sent back to a check. Otherwise it hears at the next prompt.
    """
    if scene.session.thread:
        return
    book = instructions_of(scene, notes.book, notes.stated)
    notes.offered = asked_for(book.values(), moment.text[-400:])
    if notes.owed and not moment.revised and (is_guarding(scene) or auto_revise(scene.config)):
        yield from _owed(scene, notes, book, at_stop=True)


def _owed(
    scene: Scene, notes: InstructionNotes, book: dict[str, Instruction], at_stop: bool
) -> Iterator[OfferedAdvice]:
    owed, notes.owed = [id for id in dict.fromkeys(notes.owed) if id in book and id not in notes.told], []
    for id in owed:
        from eidos.sources.instructions.objections import objections

        yield from objections(scene, notes, book[id], "revise" if at_stop else "tell")


def _most_broken(scene: Scene, notes: InstructionNotes, book: dict[str, Instruction]) -> Iterator[OfferedAdvice]:
    """Remind the agent of the instructions that are broken most.

    This session's breaches count first, then the project's.
    """
    from eidos.sources.instructions.objections import is_sound
    from eidos.sources.instructions.wording import gist
    from eidos.store.queries.instructions import adherence_in

    broken: Counter[str] = Counter()
    for row in adherence_in(scene.store, [scene.session.project]):
        broken[row.instruction] += row.applied > row.followed
    here = {id: counts[0] - counts[1] for id, counts in notes.counts.items()}
    ranked = sorted((id for id in book if here.get(id) or broken[id]), key=lambda id: (-here.get(id, 0), -broken[id]))
    for id in [id for id in ranked[: 2 * _MOST_REMINDERS] if is_sound(scene, notes, book[id])][:_MOST_REMINDERS]:
        yield OfferedAdvice(
            "tell", f"Often broken here: {gist(book[id].obligation)} ({quoted(book[id].place)}).", learned=False
        )
