"""Counting how a session keeps its instructions, and settling what was predicted of it."""

from collections.abc import Iterator, Sequence

from eidos.core.events import key_of
from eidos.core.moments import Moment
from eidos.core.predictions import Outcome
from eidos.core.steps import Step
from eidos.core.text import excerpt
from eidos.evidence.facts import Facts
from eidos.evidence.roles import role_of
from eidos.loop.scene import Scene
from eidos.sources.instructions.book import Instruction, instructions_of
from eidos.sources.instructions.checking import covers, runs_and_deadlines, without_prefixes
from eidos.sources.instructions.notes import SOURCE, InstructionNotes
from eidos.sources.instructions.places import edited_paths

_LONGEST_EXAMPLE = 120


class _Tally:
    """Adds to a session's counts. `outcomes` gathers the predictions that a first occasion settles."""

    def __init__(self, scene: Scene, notes: InstructionNotes) -> None:
        self.scene, self.notes = scene, notes
        self.outcomes: list[Outcome] = []

    def occasion(self, id: str, followed: bool, call: str) -> None:
        self._add(id, (1, followed, 0, 0), "" if followed else call, "")
        if self.notes.foreseen.get(id) == self.scene.session.thread:
            self.notes.foreseen[id] = None
            observed = "followed" if followed else f"broken: {excerpt(call, _LONGEST_EXAMPLE)}"
            open_ones = self.scene.open_predictions(SOURCE)
            self.outcomes += [Outcome(one, float(followed), observed) for one in open_ones if one.name == id]

    def trial(self, id: str, program: str, error: str | None) -> None:
        """`error` is None where the command worked."""
        key = f"{id}:{key_of(program)[:6]}" if program else id
        self._add(key, (0, 0, 1, error is not None), program, error or "")

    def _add(self, key: str, more: Sequence[int], breach: str, error: str) -> None:
        notes = self.notes
        notes.counts[key] = [count + one for count, one in zip(notes.counts.get(key, (0, 0, 0, 0)), more, strict=True)]
        if breach or error:
            earlier = notes.examples.get(key, ["", ""])
            new = (excerpt(one.partition("\n")[0], _LONGEST_EXAMPLE) for one in (breach, error))
            notes.examples[key] = [one or old for one, old in zip(new, earlier, strict=True)]
        if key not in notes.unsaved:
            notes.unsaved.append(key)


def score_step(scene: Scene, step: Step, notes: InstructionNotes, cued: Sequence[str]) -> list[Outcome]:
    """Take in a finished step. `cued` are the instructions that its words name."""
    book, facts, tally = instructions_of(scene, notes.book, notes.stated), scene.facts(step), _Tally(scene, notes)
    plain = without_prefixes(facts, book.values()) if step.kind == "shell" else facts
    if step.kind == "edit":
        _take_edit(tally, facts, [one for one in book.values() if one.stood_at(step.at)])
    elif step.kind == "other" and not cued:
        from eidos.sources.instructions.permission import asked_for

        bans = [one for one in book.values() if one.obligation.unless_asked]
        notes.lifted = dict.fromkeys(asked_for(bans, f"{step.input} {step.output}"), False) | notes.lifted
    if step.kind == "shell" and (notes.due or notes.touched):
        _take_checks(tally, plain, [book[id] for id in dict.fromkeys((*notes.due, *notes.touched)) if id in book])
    if named := [book[id] for id in cued if id in book and book[id].stood_at(step.at)]:
        _take_call(tally, facts, plain, named)
    if step.kind == "shell" and scene.config.section("advice").flag("guard", False):
        notes.touched = sorted({*notes.touched, *_called_for_by_shell(scene, facts, list(book.values()))})
    return tally.outcomes


def score_turn(scene: Scene, moment: Moment, notes: InstructionNotes) -> list[Outcome]:
    """At a stop, the checks that are due after editing have run or have not."""
    book, tally = instructions_of(scene, notes.book, notes.stated), _Tally(scene, notes)
    for id in [id for id in notes.due if id in book and book[id].obligation.when == "turn"]:
        ran = notes.due.pop(id)
        if moment.finished is not False and (ran or not _has_gap(scene)):
            tally.occasion(id, ran, "the turn ended without it")
            notes.owed += [id] * (not ran and notes.edited_code)
    notes.edited_code = False
    return tally.outcomes


def _take_edit(tally: _Tally, facts: Facts, standing: Sequence[Instruction]) -> None:
    notes = tally.notes
    for path in edited_paths(tally.scene.session, facts):
        for one in standing:
            if one.obligation.kind == "check" and covers(one, path):
                once_will_do = one.obligation.when == "turn" and not one.obligation.paths
                notes.due[one.id] = once_will_do and notes.due.get(one.id, False)
                notes.edited_code |= role_of(path) != "docs" or bool(one.obligation.paths)
            elif one.obligation.when == "edit" and one.id not in notes.lifted:
                tally.occasion(one.id, not covers(one, path), path)


def _take_checks(tally: _Tally, facts: Facts, checks: Sequence[Instruction]) -> None:
    notes = tally.notes
    for check, deadline in runs_and_deadlines(tally.scene.session, facts, checks):
        notes.touched = [id for id in notes.touched if id != check.id]
        if check.id in notes.due and not deadline:
            notes.due[check.id] = True
        elif check.id in notes.due and ((ran := notes.due.pop(check.id)) or not _has_gap(tally.scene)):
            tally.occasion(check.id, ran, deadline)


def _take_call(tally: _Tally, facts: Facts, plain: Facts, named: Sequence[Instruction]) -> None:
    """`plain` are the facts without any prefix that an instruction asks for."""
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
    checks = [one for one in instructions if one.obligation.kind == "check" and one.obligation.when != "turn"]
    if checks and (paths := edited_paths(scene.session, facts)):
        met = {check.id for check, _ in runs_and_deadlines(scene.session, facts, checks)}
        yield from (one.id for one in checks if one.id not in met and any(covers(one, path) for path in paths))


def _has_gap(scene: Scene) -> bool:
    """Whether a step is missing from the record, which may have been the check."""
    return scene.last_gap() is not None
