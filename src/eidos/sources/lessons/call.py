"""The call of a moment as lessons see it. The stages of the loop share it, so each part is worked out once."""

from typing import TYPE_CHECKING

from eidos.core.lazy import lazy
from eidos.core.moments import Moment
from eidos.core.steps import Step
from eidos.evidence.facts import Facts
from eidos.loop.scene import Scene
from eidos.sources.lessons.earlier_steps import FARTHEST, EarlierSteps
from eidos.sources.lessons.notes import LessonNotes
from eidos.sources.lessons.operations import Operation
from eidos.sources.lessons.shell_operations import operations_of
from eidos.store.queries import lessons as stored

if TYPE_CHECKING:
    from eidos.sources.lessons.diagnosis import Diagnosis, FailedCall

_MOST_KEPT = 64


class Call:
    """A step, its operations, the steps before it, and once it has run its faults."""

    def __init__(self, scene: Scene, moment: Moment, step: Step) -> None:
        self.scene, self.moment, self.step = scene, moment, step
        self.store, self.now, self.notes = scene.store, moment.at, scene.notes(LessonNotes)
        self.facts = scene.facts(step)
        self.past = EarlierSteps(self.facts, lambda: _earlier(scene, moment), scene.facts)  # A method makes a cycle.

    @lazy
    def operations(self) -> list[Operation]:
        return operations_of(self.facts, self.past)

    @lazy
    def failed(self) -> "FailedCall | None":
        failure = self.facts.failure
        if failure is None and self.facts.failed:  # A red check, whose pipe shows no usual word of trouble.
            from eidos.evidence.failures import failure_of

            failure = failure_of(self.facts)
        if failure is None or not self.operations:
            return None
        from eidos.sources.lessons.diagnosis import FailedCall

        return FailedCall(self.facts, failure, self.scene.session, self.operations)

    @lazy
    def faults(self) -> "dict[str, Diagnosis]":
        """The faults that this call met, by their lessons' ids."""
        if self.failed is None:
            return {}
        from eidos.sources.lessons.recognition import faults_of

        return faults_of(self.store, self.failed, self.now)

    def earlier_operations(self, back: int) -> list[Operation]:
        """The operations of `past.steps[back]`.

        They are cached, since each later call may be held against a failure.
        """
        kept: dict[Facts, list[Operation]] = self.store.cache.setdefault("lesson operations", {})
        if (facts := self.past.facts(back)) not in kept:
            if len(kept) == _MOST_KEPT:
                kept.clear()
            kept[facts] = operations_of(facts, self.past.of(back))
        return kept[facts]

    def rewrite_scores(self, call: str) -> list[float | None]:
        """The score of each rule that rewrote a call."""
        return stored.rewrite_scores(self.store, self.scene.session.id, call)


def call_at(scene: Scene, moment: Moment) -> Call:
    call: Call | None = scene.store.cache.get("lesson call")
    if call is None or call.moment is not moment:
        assert moment.step is not None
        call = scene.store.cache["lesson call"] = Call(scene, moment, moment.step)
    return call


def _earlier(scene: Scene, moment: Moment) -> list[Step]:
    steps = [item for item in reversed(scene.latest(FARTHEST)) if type(item) is Step]
    return steps[1:] if moment.name == "after" else steps
