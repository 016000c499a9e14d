"""One look at a moment's step, shared by the stages of the loop so that each thing is worked out once."""

from collections.abc import Sequence
from typing import Any

from eidos.core.lazy import lazy
from eidos.core.lessons import Definition
from eidos.core.moments import Moment
from eidos.core.predictions import Prediction
from eidos.core.steps import Session, Step
from eidos.loop.scene import Scene
from eidos.sources.lessons.actions import Action
from eidos.sources.lessons.cues import OWNER, may_have_failed
from eidos.sources.lessons.faults import SUSPECTED, Fault, faults_of, suspect_of
from eidos.sources.lessons.past import FARTHEST, Past
from eidos.sources.lessons.shell_actions import actions_of, main_action
from eidos.store.log import Store
from eidos.store.queries import lessons as stored

MOST_NOTED = 24


class Look:
    def __init__(self, scene: Scene, moment: Moment, step: Step) -> None:
        self.scene, self.moment, self.step = scene, moment, step
        self.store, self.now, self.notes = scene.store, moment.at, scene.notes(OWNER)
        self.past = Past(lambda: _earlier(scene, moment), step)  # A method here would make a cycle of every look.

    @lazy
    def actions(self) -> list[Action]:
        return actions_of(self.step, self.past)

    @lazy
    def faults(self) -> dict[str, Fault]:
        """By the id of the lesson that each belongs to."""
        if not may_have_failed(self.step):
            return {}
        found = recognised(self.store, self.step, self.scene.session, self.actions, self.now)
        return {fault.lesson.id: fault for fault in found}

    def rewrites(self, call: str) -> list[Prediction]:
        """What the rules that rewrote a call predicted of it."""
        return stored.rewrites_of(self.store, self.scene.session.id, call)

    def noted(self, name: str) -> dict[str, Any]:
        """A section of the session's notes, to read."""
        section: dict[str, Any] = self.notes.get(name, {})
        return section

    def note(self, name: str, key: str, value: object) -> None:
        note(self.notes, name, key, value)

    def drop(self, name: str, key: str) -> None:
        self.noted(name).pop(key, None)
        if not self.noted(name):
            self.notes.pop(name, None)


def look_at(scene: Scene, moment: Moment) -> Look:
    look: Look | None = scene.store.cache.get("lesson look")
    if look is None or look.moment is not moment:
        assert moment.step is not None
        look = scene.store.cache["lesson look"] = Look(scene, moment, moment.step)
    return look


def _earlier(scene: Scene, moment: Moment) -> list[Step]:
    steps = [item for item in reversed(scene.latest(FARTHEST)) if type(item) is Step]
    return steps[1:] if moment.name == "after" else steps


def note(notes: dict[str, Any], name: str, key: str, value: object) -> None:
    """Every hook loads the notes, so each section keeps only so many entries."""
    section = notes.setdefault(name, {})
    if key not in section and len(section) >= MOST_NOTED:
        del section[next(iter(section))]
    section[key] = value


def recognised(store: Store, step: Step, session: Session, actions: Sequence[Action], at: float) -> list[Fault]:
    """A step's faults, each under its lesson. A failed check is one only where hindsight has shown it before."""
    if found := faults_of(step, session, actions):
        return [fault._replace(lesson=_merged(store, fault.lesson, at)) for fault in found]
    if not actions or not (action := main_action(actions)).purpose:
        return []
    if not any(
        one.signature.startswith(SUSPECTED) for one in stored.relatives(store, session.project, action.intent, at)
    ):
        return []
    suspect = suspect_of(step, session, actions)
    return [suspect] if suspect and stored.version_of(store, suspect.lesson.id, at) else []


def _merged(store: Store, lesson: Definition, at: float) -> Definition:
    """A new error is a duplicate of a known one of the same intent where it differs in one word, or where that
    intent is a check that the project is known to run by other means.

    Neither holds where the call itself named the cause, as with two tables that do not exist.
    """
    words = lesson.signature.split()
    if lesson.kind != "learned" or lesson.trigger or stored.version_of(store, lesson.id, at):
        return lesson
    for other in stored.relatives(store, lesson.scope, lesson.intent, at):
        theirs = other.signature.split()
        alike = len(theirs) == len(words) >= 8 and sum(map(str.__ne__, words, theirs)) == 1
        replaced = bool(lesson.purpose and other.unless) and f"does {lesson.intent}" not in other.unless
        if other.kind == "learned" and (alike or (replaced and other.unless[0].startswith("does "))):
            return lesson._replace(id=other.id)
    return lesson
