"""Lessons as a source. Every tool call comes through here, so this only decides whether there is anything to do."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from eidos.core.events import Event
from eidos.core.moments import Moment
from eidos.loop.scene import Scene
from eidos.sources.lessons import cues
from eidos.sources.lessons.notes import LessonNotes, awaiting
from eidos.store.queries.lesson_cues import cues_by_scope

if TYPE_CHECKING:
    from eidos.core.predictions import OfferedAdvice, Outcome, Proposal


def settle(scene: Scene, moment: Moment) -> "Iterable[Outcome]":
    if moment.name != "after" or moment.step is None:
        return ()
    notes = scene.notes(LessonNotes)
    watching = notes.watched and (moment.step.status != "ok" or awaiting(notes.watched, moment.step))
    if not watching and moment.call not in notes.expected:
        return ()
    from eidos.sources.lessons.scoring import outcomes

    return outcomes(scene, moment)


def distill(scene: Scene, moment: Moment) -> Iterable[Event]:
    if moment.name == "briefing" and moment.text:
        scene.notes(LessonNotes).idle.clear()  # The user may have added a lesson meanwhile.
        from eidos.evidence.corrections import correction_in

        if not moment.typed or (correction := correction_in(moment.text)) is None:
            return ()
        from eidos.sources.lessons.stated import proposal_events

        return proposal_events(scene, moment, correction)
    if moment.name != "after" or (step := moment.step) is None:
        return ()
    notes = scene.notes(LessonNotes)
    awaited = notes.verdicts or (notes.open and awaiting(notes.open, step))
    in_doubt = step.status != "ok" or step.could_fail_unseen
    if not (awaited or (in_doubt and scene.facts(step).failure) or cues.may_be_a_check(step.command)):
        return ()
    from eidos.sources.lessons.learning import events

    return events(scene, moment)


def speak(scene: Scene, moment: Moment) -> "Iterable[Proposal | OfferedAdvice]":
    if (step := moment.step) is None:
        return ()
    if moment.name == "after":
        if not scene.notes(LessonNotes).met_now:
            return ()
        from eidos.sources.lessons.advising import after_failure

        return after_failure(scene, moment)
    words, hits = cues.cues_in(step), []
    for scope, among in cues_by_scope(scene.store, scene.session):
        if not among.isdisjoint(words):
            hits += [(scope, cue) for cue in (among & words).difference(scene.notes(LessonNotes).idle)]
    if not hits:
        return ()
    from eidos.sources.lessons.warning import before_call

    return before_call(scene, moment, sorted(hits), words)
