"""Scoring a lesson's two predictions from what a step shows."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from eidos.core.lessons import Definition, Fix
from eidos.core.moments import Moment
from eidos.core.predictions import Outcome, Prediction, Uptake
from eidos.evidence.runners.checks import checks_of
from eidos.loop.scene import Scene
from eidos.sources.lessons.actions import Action
from eidos.sources.lessons.cues import awaited_cues, awaiting, cue_of
from eidos.sources.lessons.look import Look, look_at
from eidos.sources.lessons.shell_actions import ShellAction
from eidos.sources.lessons.triggers import triggered
from eidos.store.queries import lessons as stored


def outcomes(scene: Scene, moment: Moment) -> list[Outcome]:
    look = look_at(scene, moment)
    expected = look.noted("expected").get(moment.call, ())
    look.drop("expected", moment.call)
    found = [outcome for id in expected for outcome in _will_fail(look, id)]
    if look.step.status not in ("denied", "interrupted"):
        for id in dict.fromkeys((*awaiting(look.notes, "watched", look.step), *look.faults)):
            if (watch := look.noted("watched").get(id)) and watch["cues"]:
                found += _prevents(look, id, watch)
    return found


def went_well(look: Look, action: Action) -> bool:
    """Whether an action surely got through. A test that ran and was red did its job."""
    if any(fault.action is action for fault in look.faults.values()):
        return False
    if not isinstance(action, ShellAction):
        return look.step.status == "ok"
    if action.purpose:
        ran = [check for check in checks_of(look.step) if check.command == action.text]
        if ran and ran[0].result != "unknown":
            return ran[0].result == "passed" or bool(ran[0].failed)
    return look.step.status == "ok" and not action.silenced


def following(look: Look, fix: Fix, intent: str) -> Action | None:
    """The action that follows a fix, or that takes its first step."""
    denied = [sign[3:] for sign in fix.signs if sign.startswith("no ")]
    if len(denied) < len(fix.signs):
        return next((action for action in look.actions if action.has_all(fix.signs)), None)
    if not denied or any(action.has_all(denied) for action in look.actions):
        return None
    return next((action for action in look.actions if action.intent == intent), None)


def _will_fail(look: Look, id: str) -> Iterator[Outcome]:
    """The call ran with its trigger, so any advice against it was unseen or ignored."""
    lesson = stored.definition_of(look.store, id, look.now)
    for prediction in _open(look, id, "fails") if lesson else ():
        if prediction.call != look.moment.call or lesson is None:
            continue
        uptake: Uptake | None = "ignored" if prediction.exposure == "shown" else None
        if id in look.faults:
            look.note("verdicts", id, {"called": prediction.confidence})
            yield Outcome(prediction, 1.0, look.faults[id].line[:200], uptake=uptake)
        elif (action := triggered(lesson, look.actions)) and _got_past(look, lesson, action):
            look.note("verdicts", id, {"clear": True})
            yield Outcome(prediction, 0.0, "it did not", uptake=uptake)
        else:  # Denied, rewritten, or stopped by something else before it got that far.
            yield Outcome(prediction, None)


def _got_past(look: Look, lesson: Definition, action: Action) -> bool:
    if look.step.status == "ok" or went_well(look, action):
        return not look.faults or lesson.kind != "missing" or went_well(look, action)
    if look.step.status != "error" or not isinstance(action, ShellAction):
        return look.step.status == "error"
    earlier = look.actions[: look.actions.index(action)]
    guarded = any(isinstance(one, ShellAction) and one.command.operator == "&&" and one.name != "cd" for one in earlier)
    return not guarded and not (lesson.kind == "missing" and look.faults)


def _prevents(look: Look, id: str, watch: Mapping[str, Any]) -> Sequence[Outcome]:
    """Scored only where the same intent ran with the fix. Otherwise, a fault that comes back shows it was ignored."""
    fix = Fix("", tuple(watch["signs"]), watch["first"])
    action = following(look, fix, watch["intent"])
    if fix.first and (action or watch.get("taken")):
        look.note(
            "watched", id, {**watch, "taken": True, "cues": awaited_cues(cue_of(watch["intent"].partition(" ")[0]))}
        )
        action = next((one for one in look.actions if one.intent == watch["intent"]), None)
    came_back = id in look.faults
    if not came_back and (action is None or not went_well(look, action)):
        return ()
    predictions = _open(look, id, "fix")
    if action is None:
        shown = [one for one in predictions if one.exposure == "shown"]
        if shown:
            look.drop("watched", id)
        return [Outcome(one, None, "it came back", uptake="ignored") for one in shown]
    look.drop("watched", id)
    if not came_back:
        look.note("verdicts", id, {**look.noted("verdicts").get(id, {}), "followed": fix.signs})
    observed = "it came back with the fix" if came_back else "it ran with the fix"
    return [
        Outcome(one, float(not came_back), observed, uptake="followed" if one.exposure == "shown" else None)
        for one in predictions
    ]


def _open(look: Look, id: str, which: str) -> list[Prediction]:
    return stored.open_predictions(look.store, look.scene.session, f"lesson:{id}:{which}")
