"""The call of a moment as lessons see it. The stages of the loop share it, so each part is worked out once."""

from collections.abc import Sequence

from eidos.core.lazy import lazy
from eidos.core.lessons import Definition
from eidos.core.moments import Moment
from eidos.core.predictions import Prediction
from eidos.core.steps import Session, Step
from eidos.evidence.facts import Facts
from eidos.loop.scene import Scene
from eidos.sources.lessons.cues import may_have_failed
from eidos.sources.lessons.diagnosis import SUSPECTED, Diagnosis, faults_of, suspect_of
from eidos.sources.lessons.earlier_steps import FARTHEST, EarlierSteps
from eidos.sources.lessons.notes import LessonNotes
from eidos.sources.lessons.operations import Operation
from eidos.sources.lessons.shell_operations import main_operation, operations_of
from eidos.store.log import Store
from eidos.store.queries import lessons as stored


class Call:
    def __init__(self, scene: Scene, moment: Moment, step: Step) -> None:
        self.scene, self.moment, self.step = scene, moment, step
        self.store, self.now, self.notes = scene.store, moment.at, scene.notes(LessonNotes)
        self.facts = scene.facts(step)
        self.past = EarlierSteps(lambda: _earlier(scene, moment), self.facts)  # A method here would make a cycle.

    @lazy
    def operations(self) -> list[Operation]:
        return operations_of(self.facts, self.past)

    @lazy
    def faults(self) -> dict[str, Diagnosis]:
        """By the id of the lesson that each belongs to."""
        if not may_have_failed(self.step):
            return {}
        found = recognised(self.store, self.facts, self.scene.session, self.operations, self.now)
        return {fault.lesson.id: fault for fault in found}

    def rewrites(self, call: str) -> list[Prediction]:
        """What the rules that rewrote a call predicted of it."""
        return stored.rewrites_of(self.store, self.scene.session.id, call)


def call_at(scene: Scene, moment: Moment) -> Call:
    call: Call | None = scene.store.cache.get("lesson call")
    if call is None or call.moment is not moment:
        assert moment.step is not None
        call = scene.store.cache["lesson call"] = Call(scene, moment, moment.step)
    return call


def _earlier(scene: Scene, moment: Moment) -> list[Facts]:
    steps = [scene.facts(item) for item in reversed(scene.latest(FARTHEST)) if type(item) is Step]
    return steps[1:] if moment.name == "after" else steps


def recognised(
    store: Store, facts: Facts, session: Session, operations: Sequence[Operation], at: float
) -> list[Diagnosis]:
    """A step's faults, each under its lesson. A failed check is one only where hindsight has shown it before."""
    if found := faults_of(facts, session, operations):
        return [fault._replace(lesson=_merged(store, fault.lesson, at)) for fault in found]
    if not operations or not (operation := main_operation(operations)).purpose:
        return []
    if not any(
        one.signature.startswith(SUSPECTED) for one in stored.relatives(store, session.project, operation.intent, at)
    ):
        return []
    suspect = suspect_of(facts, session, operations)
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
