"""The change judge in the loop. It reads a session's edits at a stop, and with the guard on, a commit before it runs.

It speaks only of something serious.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from eidos.core.events import Event
from eidos.core.moments import Moment
from eidos.core.steps import Step
from eidos.loop.scene import Scene

if TYPE_CHECKING:
    from eidos.core.predictions import OfferedAdvice, Outcome, Proposal


def settle(scene: Scene, moment: Moment) -> "Iterable[Outcome]":
    """Nothing in a session settles these. The repository's history does, through `eidos observe --git`."""
    return ()


def distill(scene: Scene, moment: Moment) -> Iterable[Event]:
    return ()


def speak(scene: Scene, moment: Moment) -> "Iterable[Proposal | OfferedAdvice]":
    return _before(scene, moment.step) if moment.step else _at_stop(scene, moment)


def _before(scene: Scene, step: Step) -> "Iterable[Proposal | OfferedAdvice]":
    if "commit" not in step.command:
        return ()
    from eidos.loop.gate import is_guarding

    acts = scene.facts(step).git if is_guarding(scene) else ()
    if not (commits := [act for act in acts if act.verb == "commit" and not act.dry_run]):
        return ()
    from eidos.sources.changes.objections import objections_to_commit

    return objections_to_commit(scene, scene.facts(step), commits)


def _at_stop(scene: Scene, moment: Moment) -> "Iterable[Proposal]":
    from eidos.sources.changes.notes import ChangeNotes

    notes = scene.notes(ChangeNotes)
    steps = [scene.facts(item) for item in scene.history if isinstance(item, Step)]
    if not steps or steps[-1].step.at <= notes.until:
        return ()
    since, notes.until = notes.until, steps[-1].step.at
    if not (writing := [facts for facts in steps if facts.step.at > since and facts.writes]):
        return ()
    from eidos.sources.changes.prefilter import is_suspect

    if not any(is_suspect(facts.step, write, scene.session.cwd) for facts in writing for write in facts.writes):
        return ()
    from eidos.sources.changes.objections import objections_at_stop

    return objections_at_stop(scene, moment, steps, since)
