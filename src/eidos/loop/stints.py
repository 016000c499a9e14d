"""Counts each model's work in a thread, for `eidos compare`. It is a source that only distills."""

from collections.abc import Iterable
from typing import Any

from eidos.core.events import Event
from eidos.core.moments import Moment
from eidos.core.predictions import OfferedAdvice, Outcome, Proposal
from eidos.core.steps import Prompt, Step
from eidos.loop.notes import Notes
from eidos.loop.scene import Scene
from eidos.store.projections.stints import stints_event
from eidos.store.queries.sessions import session_by_id


class StintNotes(Notes):
    """A thread's running count of each model's work.

    `stints` are as `stints_event` takes them. `until` is the time of the last item that they count.
    """

    owner = "stints"

    def __init__(self) -> None:
        self.stints: list[list[Any]] = []
        self.until = 0.0


def settle(scene: Scene, moment: Moment) -> Iterable[Outcome]:
    return ()


def distill(scene: Scene, moment: Moment) -> Iterable[Event]:
    """Add the items since the last count. What a fork inherited lies before the session's start, and is left out."""
    notes, session = scene.notes(StintNotes), scene.session
    stored = None if notes.until else session_by_id(scene.store, session.id, session.harness)
    after = stored.started_at - 1e-3 if stored else notes.until
    items = [item for item in scene.history if item.at > after and not isinstance(item, Prompt)]
    if not items:
        return ()
    stints, models = notes.stints, []
    model = next((item.model for item in reversed(items) if item.model), "")
    model = model or session.model or (stints[-1][0] if stints else "")
    for item in reversed(items):  # A hook's own step names no model. The answer that follows it does.
        models.append(model := item.model or model)
    for item, model in zip(items, reversed(models), strict=True):
        if not stints or stints[-1][0] != model:  # Halfway, since a hook and a transcript time a step differently.
            stints.append([model, round((notes.until + item.at) / 2, 3) if stints else 0, 0, 0, 0])
        if isinstance(item, Step) and not item.late:
            stints[-1][2] += 1
            stints[-1][3] += item.kind in ("shell", "edit")
        stints[-1][4] += item.output_tokens
        notes.until = max(notes.until, item.at)
    return [stints_event(session, stints, moment.at)]


def speak(scene: Scene, moment: Moment) -> Iterable[Proposal | OfferedAdvice]:
    return ()
