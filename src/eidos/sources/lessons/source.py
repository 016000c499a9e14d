"""Lessons as a source. Every tool call comes through here, so this only decides whether there is anything to do."""

from collections.abc import Iterable

from eidos.core.events import Event
from eidos.core.moments import Advice, Moment, Proposal
from eidos.core.predictions import Outcome
from eidos.loop.scene import Scene
from eidos.sources.lessons import cues
from eidos.sources.lessons.cues import OWNER
from eidos.store.queries.lesson_cues import known_cues, scopes_of


def settle(scene: Scene, moment: Moment) -> Iterable[Outcome]:
    if moment.name != "after" or moment.step is None:
        return ()
    notes = scene.notes(OWNER)
    watching = "watched" in notes and (moment.step.status != "ok" or cues.awaiting(notes, "watched", moment.step))
    if not watching and moment.call not in notes.get("expected", ()):
        return ()
    from eidos.sources.lessons import scoring

    return scoring.outcomes(scene, moment)


def distill(scene: Scene, moment: Moment) -> Iterable[Event]:
    if moment.name == "briefing" and moment.text:
        scene.notes(OWNER).pop("idle", None)  # The user may have added a lesson meanwhile.
        from eidos.sources.lessons import proposing

        return proposing.events(scene, moment)
    if moment.name != "after" or (step := moment.step) is None:
        return ()
    notes = scene.notes(OWNER)
    awaited = "verdicts" in notes or cues.awaiting(notes, "open", step)
    if not (awaited or cues.may_have_failed(step) or cues.may_be_a_check(step.command)):
        return ()
    from eidos.sources.lessons import learning

    return learning.events(scene, moment)


def speak(scene: Scene, moment: Moment) -> Iterable[Proposal | Advice]:
    if (step := moment.step) is None:
        return ()
    if moment.name == "after":
        if "met now" not in scene.notes(OWNER):
            return ()
        from eidos.sources.lessons import advising

        return advising.after_failure(scene, moment)
    known = [(scope, among) for scope in scopes_of(scene.session) if (among := known_cues(scene.store, scope))]
    if not known:
        return ()
    words, idle = cues.cues_in(step), scene.notes(OWNER).get("idle", ())
    if not (hits := [(scope, cue) for scope, among in known for cue in among & words if cue not in idle]):
        return ()
    from eidos.sources.lessons import warning

    return warning.before_call(scene, moment, sorted(hits), words)
