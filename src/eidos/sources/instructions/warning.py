"""Before a call: predicting that the agent keeps an instruction, and objecting where the call breaks one."""

from collections.abc import Iterable, Iterator, Sequence

from eidos.core.moments import Moment
from eidos.core.predictions import OfferedAdvice, Proposal, Subject
from eidos.core.steps import Step
from eidos.evidence.facts import Facts
from eidos.loop.scene import Scene
from eidos.sources.instructions.book import Instruction, instructions_of
from eidos.sources.instructions.notes import SOURCE, InstructionNotes


def about_call(
    scene: Scene, moment: Moment, step: Step, notes: InstructionNotes, cued: Sequence[str]
) -> Iterator[Proposal | OfferedAdvice]:
    """Predict on a call, and object where it breaks an instruction.

    `cued` are the instructions that the words of a command name.
    """
    book = instructions_of(scene, notes.book, notes.stated)
    if moment.name == "after":
        yield from _predictions(scene, notes, [book[id] for id in notes.due if id in book])
        cued = []
    if step.kind == "edit":
        cued = [one.id for one in book.values() if one.obligation.when == "edit"]
    named = [book[id] for id in cued if id in book and book[id].stood_at(moment.at)]
    named = [one for one in named if one.obligation.kind != "listed"]
    if moment.name == "before":
        yield from _predictions(scene, notes, [one for one in named if one.obligation.kind != "check"])
    guarding = bool(named) and scene.config.section("advice").flag("guard", False)
    unheard = [one for one in named if one.id not in notes.told or (guarding and _may_deny(one))]
    if unheard and (broken := list(_broken(scene, scene.facts(step), notes, unheard, book.values()))):
        from eidos.sources.instructions.objections import objections

        for one in broken:
            denies = moment.name == "before" and _may_deny(one)
            if denies or one.id not in notes.told:
                yield from objections(scene, notes, one, "deny" if denies else "tell")


def _may_deny(instruction: Instruction) -> bool:
    return instruction.obligation.firm and instruction.obligation.kind != "form"


def _predictions(scene: Scene, notes: InstructionNotes, instructions: Sequence[Instruction]) -> Iterator[Proposal]:
    """Predict, once a session, that each instruction will be followed. Its first occasion settles that."""
    for one in instructions:
        if one.id not in notes.foreseen:
            notes.foreseen[one.id] = scene.session.thread
            yield Proposal(Subject(SOURCE, one.id, scene.session.project), f"The agent follows {one.place}")


def _broken(
    scene: Scene, facts: Facts, notes: InstructionNotes, named: Sequence[Instruction], book: Iterable[Instruction]
) -> Iterator[Instruction]:
    named = [one for one in named if one.id not in notes.lifted]
    unchecked = [
        one
        for one in named
        if one.obligation.when != "turn" and (notes.due.get(one.id) is False or one.id in notes.touched)
    ]
    others = [one for one in named if one.obligation.kind != "check"]
    if facts.step.kind == "edit":
        from eidos.sources.instructions.places import covers, edited_paths

        yield from (one for one in others if any(covers(one, path) for path in edited_paths(scene.session, facts)))
        return
    if not (unchecked or others):
        return
    from eidos.sources.instructions.checking import without_prefixes

    plain = without_prefixes(facts, book)
    if unchecked:
        yield from _unchecked(scene, plain, unchecked)
    if others:
        from eidos.sources.instructions.occasions import occasions_in

        for one in others:
            occasions = occasions_in(scene.session, facts if one.obligation.when == "prefix" else plain, one)
            yield from [one] * (not all(it.followed for it in occasions))


def _unchecked(scene: Scene, facts: Facts, checks: Sequence[Instruction]) -> Iterator[Instruction]:
    """The checks that fall due in a command line before it runs them, and that no git hook is about to run."""
    from eidos.sources.instructions.checking import runs_and_deadlines

    met = set()
    for check, deadline in runs_and_deadlines(scene.session, facts, checks):
        if deadline and check.id not in met and scene.last_gap() is None:
            from eidos.sources.instructions.git_hooks import will_run

            if "--no-verify" in facts.step.command or not will_run(scene.session.cwd, check.obligation):
                yield check
        met.add(check.id)
