"""Scoring a lesson's two predictions from what a step shows."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from eidos.core.lessons import Definition, Fix
from eidos.core.moments import Moment
from eidos.core.predictions import Outcome, Prediction, Uptake
from eidos.loop.scene import Scene
from eidos.sources.lessons.call import Call, call_at
from eidos.sources.lessons.cues import cue_of
from eidos.sources.lessons.notes import awaited_cues, awaiting, keep
from eidos.sources.lessons.operations import Operation
from eidos.sources.lessons.shell_operations import ShellOperation
from eidos.sources.lessons.triggers import triggered
from eidos.store.queries import lessons as stored


def outcomes(scene: Scene, moment: Moment) -> list[Outcome]:
    call = call_at(scene, moment)
    expected = call.notes.expected.get(moment.call, ())
    call.notes.expected.pop(moment.call, None)
    found = [outcome for id in expected for outcome in _will_fail(call, id)]
    if call.step.status not in ("denied", "interrupted"):
        for id in dict.fromkeys((*awaiting(call.notes.watched, call.step), *call.faults)):
            if (watch := call.notes.watched.get(id)) and watch["cues"]:
                found += _prevents(call, id, watch)
    return found


def went_well(call: Call, operation: Operation) -> bool:
    """Whether an operation surely got through. A test that ran and was red did its job."""
    if any(fault.operation is operation for fault in call.faults.values()):
        return False
    if not isinstance(operation, ShellOperation):
        return call.step.status == "ok"
    if operation.purpose:
        ran = [check for check in call.facts.checks if check.command == operation.text]
        if ran and ran[0].result != "unknown":
            return ran[0].result == "passed" or bool(ran[0].failed)
    hook_failed = any(check.bad and operation.ran(check) for check in call.facts.checks)
    hidden = hook_failed or (call.facts.failure is not None and call.facts.failure.evident and not call.facts.checks)
    return call.step.status == "ok" and not operation.silenced and not hidden


def following(call: Call, fix: Fix, intent: str) -> Operation | None:
    """The operation that follows a fix, or that takes its first step."""
    denied = [sign[3:] for sign in fix.signs if sign.startswith("no ")]
    if len(denied) < len(fix.signs):
        return next((operation for operation in call.operations if operation.has_all(fix.signs)), None)
    if not denied or any(operation.has_all(denied) for operation in call.operations):
        return None
    return next((operation for operation in call.operations if operation.intent == intent), None)


def _will_fail(call: Call, id: str) -> Iterator[Outcome]:
    """The call ran with its trigger, so any advice against it was unseen or ignored."""
    lesson = stored.definition_of(call.store, id, call.now)
    for prediction in _open(call, id, "fails") if lesson else ():
        if prediction.call != call.moment.call or lesson is None:
            continue
        uptake: Uptake | None = "ignored" if prediction.exposure == "shown" else None
        if id in call.faults:
            keep(call.notes.verdicts, id, {"called": prediction.confidence})
            yield Outcome(prediction, 1.0, call.faults[id].line[:200], uptake=uptake)
        elif (operation := triggered(lesson, call.operations)) and _got_past(call, lesson, operation):
            keep(call.notes.verdicts, id, {"clear": True})
            yield Outcome(prediction, 0.0, "it did not", uptake=uptake)
        else:  # Denied, rewritten, or stopped by something else before it got that far.
            yield Outcome(prediction, None)


def _got_past(call: Call, lesson: Definition, operation: Operation) -> bool:
    """Whether an operation came to the point where it would have met a lesson, and did not."""
    if any(one.operation is operation and one.lesson.kind in ("missing", "settled") for one in call.faults.values()):
        return False
    if call.step.status == "ok" or went_well(call, operation):
        return not call.faults or lesson.kind != "missing" or went_well(call, operation)
    if call.step.status != "error" or not isinstance(operation, ShellOperation):
        return call.step.status == "error"
    earlier = call.operations[: call.operations.index(operation)]
    guarded = any(
        isinstance(one, ShellOperation) and one.command.operator == "&&" and one.name != "cd" for one in earlier
    )
    return not guarded and not (lesson.kind == "missing" and call.faults)


def _prevents(call: Call, id: str, watch: Mapping[str, Any]) -> Sequence[Outcome]:
    """Scored only where the same intent ran with the fix. Otherwise, a fault that comes back shows it was ignored."""
    fix = Fix("", tuple(watch["signs"]), watch["first"])
    operation = following(call, fix, watch["intent"])
    if fix.first and (operation or watch.get("taken")):
        keep(
            call.notes.watched,
            id,
            {**watch, "taken": True, "cues": awaited_cues([cue_of(watch["intent"].partition(" ")[0])])},
        )
        operation = next((one for one in call.operations if one.intent == watch["intent"]), None)
    came_back = id in call.faults
    if not came_back and (operation is None or not went_well(call, operation)):
        return ()
    predictions = _open(call, id, "fix")
    if operation is None:
        shown = [one for one in predictions if one.exposure == "shown"]
        if shown:
            call.notes.watched.pop(id, None)
        return [Outcome(one, None, "it came back", uptake="ignored") for one in shown]
    call.notes.watched.pop(id, None)
    if not came_back:
        keep(call.notes.verdicts, id, {**call.notes.verdicts.get(id, {}), "followed": fix.signs})
    observed = "it came back with the fix" if came_back else "it ran with the fix"
    return [
        Outcome(one, float(not came_back), observed, uptake="followed" if one.exposure == "shown" else None)
        for one in predictions
    ]


def _open(call: Call, id: str, which: str) -> list[Prediction]:
    return stored.open_predictions(call.store, call.scene.session, f"lesson:{id}:{which}")
