"""Counting what a finished step did about the instructions."""

from collections.abc import Iterator, Sequence

from eidos.core.predictions import Outcome
from eidos.core.steps import Step
from eidos.evidence.facts import Facts
from eidos.evidence.roles import role_of
from eidos.loop.scene import Scene
from eidos.sources.instructions.book import Instruction, instructions_of
from eidos.sources.instructions.notes import InstructionNotes
from eidos.sources.instructions.places import covers, edited_paths
from eidos.sources.instructions.tally import Tally


def score_step(scene: Scene, step: Step, notes: InstructionNotes, cued: Sequence[str]) -> list[Outcome]:
    """Take in a finished step. `cued` are the instructions that its words name."""
    book, facts, tally = instructions_of(scene, notes.book, notes.stated), scene.facts(step), Tally(scene, notes)
    named = [book[id] for id in cued if id in book and book[id].stood_at(step.at)]
    if step.kind == "edit":
        _take_edit(
            tally, facts, [one for one in book.values() if one.obligation.kind != "listed" and one.stood_at(step.at)]
        )
    if step.kind == "shell":
        from eidos.sources.instructions.checking import without_prefixes

        plain = without_prefixes(facts, book.values())
        _take_checks(tally, plain, [book[id] for id in dict.fromkeys((*notes.due, *notes.touched)) if id in book])
        _take_call(tally, facts, plain, named)
        if scene.config.section("advice").flag("guard", False):
            notes.touched = sorted({*notes.touched, *_called_for_by_shell(scene, facts, list(book.values()))})
    elif named:
        _take_call(tally, facts, facts, named)
    elif step.kind == "other":  # The user may have given leave in an answer to a question, or by a skill.
        from eidos.sources.instructions.permission import asked_for

        bans = [one for one in book.values() if one.obligation.unless_asked]
        notes.lifted = dict.fromkeys(asked_for(bans, f"{step.input} {step.output}"), False) | notes.lifted
    return tally.outcomes


def _take_edit(tally: Tally, facts: Facts, standing: Sequence[Instruction]) -> None:
    notes = tally.notes
    for path in edited_paths(tally.scene.session, facts):
        for one in standing:
            if one.obligation.kind == "check" and covers(one, path):
                once_will_do = one.obligation.when == "turn" and not one.obligation.paths
                notes.due[one.id] = once_will_do and notes.due.get(one.id, False)
                notes.edited_code |= role_of(path) != "docs" or bool(one.obligation.paths)
            elif one.obligation.when == "edit" and one.id not in notes.lifted:
                tally.occasion(one.id, not covers(one, path), path)


def _take_checks(tally: Tally, facts: Facts, checks: Sequence[Instruction]) -> None:
    from eidos.sources.instructions.checking import runs_and_deadlines

    notes = tally.notes
    for check, deadline in runs_and_deadlines(tally.scene.session, facts, checks) if checks else ():
        notes.touched = [id for id in notes.touched if id != check.id]
        if check.id in notes.due and not deadline:
            notes.due[check.id] = True
        elif check.id in notes.due:
            tally.deadline(check.id, deadline)


def _take_call(tally: Tally, facts: Facts, plain: Facts, named: Sequence[Instruction]) -> None:
    """Score a call against the instructions that it concerns.

    `plain` are the facts without any prefix that an instruction asks for.
    """
    if not named:
        return
    from eidos.sources.instructions.occasions import occasions_in
    from eidos.sources.instructions.trials import trials_in

    for one in named:
        occasions = list(occasions_in(tally.scene.session, facts if one.obligation.when == "prefix" else plain, one))
        lifted = one.id in tally.notes.lifted
        for occasion in occasions:
            if occasion.followed or not lifted or one.obligation.unless_asked:
                tally.occasion(one.id, occasion.followed or lifted, occasion.call)
        for program, error in trials_in(facts, one, [occasion.place for occasion in occasions if occasion.followed]):
            tally.trial(one.id, program, error)


def _called_for_by_shell(scene: Scene, facts: Facts, instructions: Sequence[Instruction]) -> Iterator[str]:
    """The checks that a command line's own edits call for, unless it goes on to run them or to commit."""
    from eidos.sources.instructions.checking import runs_and_deadlines

    checks = [one for one in instructions if one.obligation.kind == "check" and one.obligation.when != "turn"]
    if checks and (paths := edited_paths(scene.session, facts)):
        met = {check.id for check, _ in runs_and_deadlines(scene.session, facts, checks)}
        yield from (one.id for one in checks if one.id not in met and any(covers(one, path) for path in paths))
