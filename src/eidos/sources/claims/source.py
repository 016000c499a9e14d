"""The judge in the loop. Every hook loads this file, so the work is imported when its moment comes."""

from collections.abc import Iterable

from eidos.core.events import Event
from eidos.core.moments import Advice, Moment, Proposal
from eidos.core.predictions import Outcome
from eidos.core.steps import Step
from eidos.loop.scene import Scene, ThreadSoFar
from eidos.sources.claims.notes import JudgeNotes

_LOOKING = ("ls", "cat ", "rg ", "grep ", "head ", "tail ", "pwd", "git status", "git diff", "git log", "git show")


def settle(scene: Scene, moment: Moment) -> Iterable[Outcome]:
    """Settle open claims by a later check, the user's reply, a revision or the run's outcome."""
    if moment.step:
        return _at_step(scene, moment.step)
    if not scene.notes(JudgeNotes).stop:
        return ()
    if moment.name == "stop":
        if not scene.notes(JudgeNotes).sent_back:
            return ()
        from eidos.sources.claims.stopping import recovery

        return recovery(scene, moment)
    if moment.succeeded is not None:
        from eidos.sources.claims.settling import by_outcome

        return by_outcome(scene, moment.succeeded)
    return _at_prompt(scene, moment.text) if moment.text else ()


def distill(scene: Scene, moment: Moment) -> Iterable[Event]:
    """Store nothing: a pattern's weight is its track record, which the loop keeps."""
    return ()


def speak(scene: Scene, moment: Moment) -> Iterable[Proposal | Advice]:
    """Judge the response at a stop."""
    if moment.name != "stop":
        return ()
    from eidos.sources.claims.stopping import at_stop

    return at_stop(scene, moment)


def work_ahead(thread: ThreadSoFar, moment: Moment) -> None:
    """Weigh a stop's claims, in a replay's worker."""
    if moment.name == "stop":
        from eidos.sources.claims.stopping import weigh_stop

        thread.ahead(weigh_stop, moment)


def _at_step(scene: Scene, step: Step) -> Iterable[Outcome]:
    if step.kind != "edit" and (step.kind != "shell" or _only_looks(step.command)):
        return ()
    from eidos.store.queries.claims import awaiting_a_check

    store, project = scene.store, scene.session.project
    waiting = awaiting_a_check(store, "agent", project, scene.now) + awaiting_a_check(
        store, "judge", project, scene.now
    )
    if not waiting:
        return ()
    from eidos.sources.claims.settling import by_step

    return by_step(scene, step, waiting)


def _only_looks(command: str) -> bool:
    """Whether a command plainly only looks at files. This spares the commonest calls a parser."""
    return command.startswith(_LOOKING) and not any(mark in command for mark in ">;&|\n")


def _at_prompt(scene: Scene, prompt: str) -> Iterable[Outcome]:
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
