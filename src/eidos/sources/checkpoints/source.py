"""Checkpoints in the loop. Between two of them, a step costs only a count."""

from collections.abc import Iterable
from itertools import takewhile
from typing import TYPE_CHECKING

from eidos.config.settings import Config
from eidos.core.events import Event
from eidos.core.moments import Moment
from eidos.core.steps import Step
from eidos.loop.notes import Notes
from eidos.loop.scene import Scene

if TYPE_CHECKING:
    from eidos.core.predictions import OfferedAdvice, Outcome

_LOOKED_AT = 100


class CheckpointNotes(Notes):
    """The steps since the last checkpoint, its time, and the ids of the troubles that it found."""

    owner = "checkpoints"

    def __init__(self) -> None:
        self.steps = 0
        self.at: float | None = None
        self.told: list[str] = []


class CheckpointSettings:
    """How many steps or minutes may pass between checkpoints. Zero turns that measure off."""

    def __init__(self, steps: int, minutes: float) -> None:
        self.steps, self.minutes = steps, minutes


def checkpoint_settings(config: Config) -> CheckpointSettings:
    """Read the `checkpoints` section of the config."""
    section = config.section("checkpoints").only(("steps", "minutes"))
    return CheckpointSettings(int(section.number("steps", 20, 0, 100_000)), section.number("minutes", 10, 0, 100_000))


def settle(scene: Scene, moment: Moment) -> "Iterable[Outcome]":
    """A checkpoint reports what has happened, and predicts nothing."""
    return ()


def distill(scene: Scene, moment: Moment) -> Iterable[Event]:
    return ()


def speak(scene: Scene, moment: Moment) -> "Iterable[OfferedAdvice]":
    """Count a finished step and, when a checkpoint is due, tell the agent of any new trouble."""
    every = checkpoint_settings(scene.config)
    if moment.name != "after" or not (every.steps or every.minutes):
        return ()
    notes = scene.notes(CheckpointNotes)
    notes.steps += 1
    notes.at = moment.at if notes.at is None else notes.at
    if not (0 < every.steps <= notes.steps or 0 < every.minutes <= (moment.at - notes.at) / 60):
        return ()
    from eidos.core.predictions import OfferedAdvice
    from eidos.sources.checkpoints.troubles import troubles_in

    turn = takewhile(lambda item: isinstance(item, Step), reversed(scene.latest(_LOOKED_AT)))
    found = troubles_in([scene.facts(step) for step in turn if isinstance(step, Step)][::-1], scene.session.cwd)
    told = notes.told  # A trouble that lasts is told once, and again only if it comes back.
    notes.steps, notes.at, notes.told = 0, moment.at, [trouble.id for trouble in found]
    new = [trouble for trouble in found if trouble.id not in told]
    return [OfferedAdvice("tell", f"Eidos checkpoint: {trouble.text}", learned=False) for trouble in new]
