"""What the agent is told when it breaks an instruction."""

from collections.abc import Iterator

from eidos.core.events import key_of
from eidos.core.predictions import Action, OfferedAdvice
from eidos.core.text import quoted
from eidos.loop.scene import Scene
from eidos.sources.instructions.book import Instruction, stored_book
from eidos.sources.instructions.notes import InstructionNotes
from eidos.sources.instructions.wording import gist, named
from eidos.store.queries.instructions import adherence_in


def objections(
    scene: Scene, notes: InstructionNotes, instruction: Instruction, action: Action
) -> Iterator[OfferedAdvice]:
    """The advice on a breach, unless the line itself is at fault."""
    notes.told += [instruction.id] * (instruction.id not in notes.told)
    if not is_sound(scene, notes, instruction):
        return
    obligation = instruction.obligation
    if obligation.kind == "check":
        where = f" in {quoted(instruction.folder)}" if instruction.folder else ""
        text = f"Run {named(obligation.wanted[:1])}{where}: it has not run since the last edit. {citation(instruction)}"
    else:
        ask = " Ask the user first." if obligation.unless_asked else ""
        text = f"This breaks an instruction: {gist(obligation)}.{ask} {citation(instruction)}"
    cause = cause_of(scene.session.project, instruction.id)
    yield OfferedAdvice(action, text if action == "deny" else f"Eidos: {text}", learned=False, about=cause)


def is_sound(scene: Scene, notes: InstructionNotes, instruction: Instruction) -> bool:
    """Whether the agent should be held to a line: following it does not mostly fail, and what it names exists."""
    if instruction.obligation.kind not in ("check", "prefer"):
        return True
    from eidos.sources.instructions.dead import Tree
    from eidos.sources.instructions.trials import harms_in

    harms = harms_in(adherence_in(scene.store, [scene.session.project], instruction.id))
    if any(one.program not in instruction.obligation.unwanted for one in harms):
        return False
    root = stored_book(scene.store, notes.book or "").get("root")
    return not (root and instruction.line and Tree(root).missing_for(instruction))


def citation(instruction: Instruction) -> str:
    """Where an instruction stands, and its words."""
    place = quoted(instruction.place) if instruction.line else f"The user's {instruction.path}"
    return f"{place} says {quoted(instruction.text)}."


def cause_of(project: str, id: str) -> str:
    """What the gate files an instruction's denials under."""
    return key_of("instruction", project, id)[:16]
