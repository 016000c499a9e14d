"""The change judge in the loop. At a stop it reads the session's own edits, and speaks only of something serious."""

from collections.abc import Iterable

from eidos.core.events import Event
from eidos.core.moments import Moment, Proposal
from eidos.core.predictions import Outcome
from eidos.core.steps import Step
from eidos.loop.scene import Scene


def settle(scene: Scene, moment: Moment) -> Iterable[Outcome]:
    """Nothing in a session settles these. The repository's history does, through `eidos observe --git`."""
    return ()


def distill(scene: Scene, moment: Moment) -> Iterable[Event]:
    return ()


def speak(scene: Scene, moment: Moment) -> Iterable[Proposal]:
    judged_until = scene.notes("changes").get("until", -1.0)
    steps = [item for item in scene.history if isinstance(item, Step)]
    if not steps or steps[-1].at <= judged_until:
        return ()
    from eidos.evidence.writes import writes
    from eidos.sources.changes.prefilter import is_suspect

    scene.notes("changes")["until"] = steps[-1].at
    fresh = (step for step in steps if step.at > judged_until)
    if not any(is_suspect(step, write, scene.session.cwd) for step in fresh for write in writes(step)):
        return ()
    from eidos.config.judge import auto_revise
    from eidos.sources.changes.objections import objections

    found = objections(scene, moment, steps, judged_until)
    if auto_revise(scene.config):
        return found
    return [one._replace(advice=one.advice and one.advice.as_notice()) for one in found]
