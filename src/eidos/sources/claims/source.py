"""The judge in the loop. Every hook loads this file, so the work is imported when its moment comes."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from eidos.core.events import Event
from eidos.core.moments import Moment
from eidos.core.steps import Step
from eidos.loop.scene import Scene, ThreadSoFar
from eidos.sources.claims.notes import JudgeNotes, folder_key

if TYPE_CHECKING:
    from eidos.core.predictions import OfferedAdvice, Outcome, Proposal

_LOOKING = ("ls", "cat ", "rg ", "grep ", "head ", "tail ", "pwd", "git status", "git diff", "git log", "git show")
_MORE_THAN_LOOKING = frozenset(">;&|\n")


def settle(scene: Scene, moment: Moment) -> "Iterable[Outcome]":
    """Settle open claims by their own evidence, a later check, the user's reply, a revision or the run's outcome."""
    notes = scene.notes(JudgeNotes)
    if moment.succeeded is not None and notes.stop:
        from eidos.sources.claims.settling import by_outcome

        yield from by_outcome(scene, moment.succeeded)
    elif notes.unscored:
        from eidos.sources.claims.settling import by_own_evidence

        yield from by_own_evidence(scene)
    notes.unscored = False
    if moment.step:
        yield from _at_step(scene, moment.step)
    elif moment.name == "stop" and notes.sent_back:
        from eidos.sources.claims.stopping import recovery

        yield from recovery(scene, moment)
    elif moment.name == "briefing" and notes.stop and moment.text and moment.typed:
        yield from _at_prompt(scene, moment.text)


def distill(scene: Scene, moment: Moment) -> Iterable[Event]:
    """Store how the turn's checks ended. A pattern's weight is its track record, which the loop keeps."""
    if moment.name != "stop":
        return ()
    from eidos.sources.claims.stopping import ending_events

    return ending_events(scene, moment)


def speak(scene: Scene, moment: Moment) -> "Iterable[Proposal | OfferedAdvice]":
    """Judge the response at a stop."""
    if moment.name != "stop":
        return ()
    from eidos.sources.claims.stopping import at_stop

    return at_stop(scene, moment)


def work_ahead(thread: ThreadSoFar, moment: Moment) -> None:
    """Judge a stop, in a replay's worker."""
    if moment.name == "stop":
        from eidos.sources.claims.stopping import judge_stop

        thread.ahead(judge_stop, moment)


def _at_step(scene: Scene, step: Step) -> "Iterable[Outcome]":
    if step.kind != "edit" and (step.kind != "shell" or _only_looks(step.command)):
        return ()
    from eidos.store.queries.claims import awaiting_a_check

    if not (waiting := awaiting_a_check(scene.store, scene.session.project, folder_key(scene.session.cwd), scene.now)):
        return ()
    from eidos.sources.claims.settling import by_step

    return by_step(scene, step, waiting)


def _only_looks(command: str) -> bool:
    """Whether a command plainly only looks at files. This spares the commonest calls a parser."""
    return command.startswith(_LOOKING) and _MORE_THAN_LOOKING.isdisjoint(command)


def _at_prompt(scene: Scene, prompt: str) -> "Iterable[Outcome]":
    """Settle the last response's claims if the prompt right after it says that they do not hold."""
    from eidos.evidence.complaints import complaint_in

    notes = scene.notes(JudgeNotes)
    if notes.answered:
        return ()
    notes.answered = True
    if not (complaint := complaint_in(prompt)):
        return ()
    from eidos.sources.claims.settling import by_complaint

    return by_complaint(scene, complaint)
