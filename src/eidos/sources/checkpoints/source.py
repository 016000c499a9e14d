"""Checkpoints in the loop. Between two of them, a step costs only a count."""

from collections.abc import Iterable
from typing import NamedTuple

from eidos.config.settings import Config
from eidos.core.events import Event
from eidos.core.moments import Advice, Moment
from eidos.core.predictions import Outcome
from eidos.loop.scene import Scene


class CheckpointSettings(NamedTuple):
    """A checkpoint is due when either has passed since the last. Zero turns that measure off."""

    steps: int
    minutes: float


def checkpoint_settings(config: Config) -> CheckpointSettings:
    section = config.section("checkpoints").only(("steps", "minutes"))
    return CheckpointSettings(int(section.number("steps", 20, 0, 100_000)), section.number("minutes", 10, 0, 100_000))


def settle(scene: Scene, moment: Moment) -> Iterable[Outcome]:
    """A checkpoint reports what has happened, and predicts nothing."""
    return ()


def distill(scene: Scene, moment: Moment) -> Iterable[Event]:
    return ()


def speak(scene: Scene, moment: Moment) -> Iterable[Advice]:
    every = checkpoint_settings(scene.config)
    if not any(every):
        return ()
    notes = scene.notes("checkpoints")
    notes["steps"] = notes.get("steps", 0) + 1
    minutes = (moment.at - notes.setdefault("at", moment.at)) / 60
    if not (0 < every.steps <= notes["steps"] or 0 < every.minutes <= minutes):
        return ()
    from eidos.sources.checkpoints.troubles import troubles_in

    notes.update(steps=0, at=moment.at)
    told = notes.get("told", [])
    found = troubles_in(scene.history, scene.session.cwd)
    notes["told"] = [trouble.id for trouble in found]  # One that lasts is told once, and again only if it comes back.
    new = [trouble for trouble in found if trouble.id not in told]
    return [Advice("tell", f"Eidos checkpoint: {trouble.text}", learned=False) for trouble in new]
