"""The judge in the loop. Every hook loads this file, so the work is imported when its moment comes."""

from collections.abc import Iterable

from eidos.core.events import Event
from eidos.core.moments import Advice, Moment, Proposal
from eidos.core.predictions import Outcome, Prediction
from eidos.core.steps import Step
from eidos.loop.scene import Scene
from eidos.store.records import find_predictions

_WAITING = """source = ? AND scope = ? AND observer IS NULL AND expires_at > ?
    AND +moment = 'stop' AND json_extract(details, '$.holds') IS NOT NULL
    AND json_extract(details, '$.kind') NOT IN ('file', 'source', 'output', 'commit', 'push', 'command')"""
_LOOKING = ("ls", "cat ", "rg ", "grep ", "head ", "tail ", "pwd", "git status", "git diff", "git log", "git show")


def settle(scene: Scene, moment: Moment) -> Iterable[Outcome]:
    if moment.step:
        return _at_step(scene, moment.step)
    if "stop" not in scene.notes("judge"):
        return ()
    if moment.name == "stop":
        from eidos.sources.claims.stopping import recovery

        return recovery(scene, moment)
    if moment.succeeded is not None:
        from eidos.sources.claims.settling import by_outcome

        return by_outcome(scene, moment.succeeded)
    return _at_prompt(scene, moment.text) if moment.text else ()


def distill(scene: Scene, moment: Moment) -> Iterable[Event]:
    """A pattern's weight is its track record, which the loop keeps."""
    return ()


def speak(scene: Scene, moment: Moment) -> Iterable[Proposal | Advice]:
    if moment.name != "stop":
        return ()
    from eidos.sources.claims.stopping import at_stop

    return at_stop(scene, moment)


def _at_step(scene: Scene, step: Step) -> Iterable[Outcome]:
    if step.kind != "edit" and (step.kind != "shell" or _only_looks(step.command)):
        return ()
    if not (waiting := [*_waiting(scene, "agent"), *_waiting(scene, "judge")]):
        return ()
    from eidos.sources.claims.settling import by_step

    return by_step(scene, step, waiting)


def _waiting(scene: Scene, source: str) -> list[Prediction]:
    """Every step asks, so the answer is kept until the projection says that it changed."""
    project, now, cache = scene.session.project, scene.now, scene.store.cache
    if (kept := cache.get(("open", source, project))) is None or kept[0] > now:
        found = find_predictions(scene.store, _WAITING, source, project, now, order="+id")
        kept = cache["open", source, project] = now, found
    return [one for one in kept[1] if one.created_at <= now < one.expires_at]


def _only_looks(command: str) -> bool:
    """The commonest calls, told without loading a parser."""
    return command.startswith(_LOOKING) and not any(mark in command for mark in ">;&|\n")


def _at_prompt(scene: Scene, prompt: str) -> Iterable[Outcome]:
    """Only the prompt right after a response is about that response."""
    from eidos.evidence.complaints import complaint_in

    notes = scene.notes("judge")
    if notes.get("answered"):
        return ()
    notes["answered"] = True
    if not (complaint := complaint_in(prompt)):
        return ()
    from eidos.sources.claims.settling import by_complaint

    return by_complaint(scene, complaint)
