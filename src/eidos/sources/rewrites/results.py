"""Scoring a rewrite by its command's result. A failure counts only where the rewrite is to blame.

Output that names the cause is blame enough. Where it does not, and the same command fails twice, the original is let
through on trial: if it works at once, the rewrite was to blame.
"""

from typing import TYPE_CHECKING

from eidos.core.moments import Moment
from eidos.core.predictions import Outcome, Prediction
from eidos.core.steps import Step
from eidos.loop.scene import Scene
from eidos.sources.rewrites.noted_calls import BlamedRewrite, NotedMatch, OriginalOnTrial, PendingCall
from eidos.sources.rewrites.notes import RewriteNotes, stamp
from eidos.store.queries.predictions import prediction_by_id

if TYPE_CHECKING:
    from eidos.sources.rewrites.blame import Blame

_MOST_KEPT = 32
_READ_FOR_TROUBLE = 20_000
_TROUBLE = ("err", "fail", "not ", "no such", "denied", "unknown", "unrecogni", "unexpected", "invalid", "unsupported")


def settle(scene: Scene, moment: Moment) -> list[Outcome]:
    notes, step = scene.notes(RewriteNotes), moment.step
    trial, notes.on_trial = notes.on_trial, None  # After any other call, a different result would prove nothing.
    pending = next((one for one in notes.pending if one["call"] == moment.call), None)
    if step is None:
        return []
    outcomes = _compare(scene, trial, step) if trial and trial["command"] == stamp(step.command) else []
    if pending is None:
        return outcomes
    notes.pending.remove(pending)
    for prediction in scene.open_predictions("hook"):
        edits = [edit for edit in pending["edits"] if edit["about"] == prediction.about]
        if edits and prediction.call == moment.call:
            scored = [_score(scene, prediction, edit, step, pending) for edit in edits]
            outcomes.append(min(scored, key=lambda one: 2.0 if one.accuracy is None else one.accuracy))
    return outcomes


def _score(scene: Scene, prediction: Prediction, edit: NotedMatch, step: Step, pending: PendingCall) -> Outcome:
    if step.status in ("denied", "interrupted", "timeout"):
        return Outcome(prediction, None, f"did not finish: {step.status}")
    if _succeeded(step, edit):
        return Outcome(prediction, 1.0, "succeeded")
    from eidos.sources.rewrites.blame import find_blame
    from eidos.sources.rewrites.rules import noted_rule

    notes = scene.notes(RewriteNotes)
    trial = OriginalOnTrial(command=pending["command"], prediction=prediction.id, edit=edit, whole=True, exception="")
    blame = find_blame(noted_rule(edit["rule"]), edit["arguments"], step.output, step.exit_code)
    if blame and not (blame.cause == "rejected" and any(check.failed for check in scene.facts(step).checks)):
        if blame.cause == "rejected":
            notes.on_trial = {**trial, "whole": False, "exception": blame.exception}
        return _blamed(scene, prediction, edit, blame)
    if len(pending["edits"]) == 1 and edit["vouched"] and _fails_again(scene, step, pending["command"]):
        notes.on_trial, notes.doubted = trial, edit["rule"]
    return Outcome(prediction, None, "no sign that the rewrite was to blame")


def _succeeded(step: Step, edit: NotedMatch) -> bool:
    """Whether the rewritten command worked. With its exit status hidden, there must be output and no trouble in it."""
    if step.exit_code != 0 and (step.exit_code is not None or step.status != "ok"):
        return False
    output = step.output[-_READ_FOR_TROUBLE:].lower()
    for harmless in (" 0 fail", " 0 err", "no err"):
        output = output.replace(harmless, "")
    return bool(edit["vouched"] or (output.strip() and not any(cue in output for cue in _TROUBLE)))


def _fails_again(scene: Scene, step: Step, command: str) -> bool:
    """Whether this is a command's second failure that is not plainly the fault of the project's code."""
    if not step.exit_code and step.status != "error":
        return False
    notes = scene.notes(RewriteNotes)
    notes.failed = [*notes.failed, command][-_MOST_KEPT:]
    if notes.failed.count(command) != 2:
        return False
    from eidos.sources.rewrites.blame import launched_something

    return not launched_something(step.output) and not scene.facts(step).checks


def _compare(scene: Scene, trial: OriginalOnTrial, step: Step) -> list[Outcome]:
    """Score a rewrite by how the original command fared straight after its replacement failed."""
    from eidos.sources.rewrites.blame import Blame, find_blame, narrowest_exception
    from eidos.sources.rewrites.rules import noted_rule

    edit, rule = trial["edit"], noted_rule(trial["edit"]["rule"])
    prediction = prediction_by_id(scene.store, trial["prediction"])
    if trial["whole"]:
        blame = Blame("compared", narrowest_exception(rule, edit["arguments"]), "it failed where the original worked")
        return [_blamed(scene, prediction, edit, blame, told=True)] if prediction and _succeeded(step, edit) else []
    own = find_blame(rule._replace(replacement=rule.pattern), edit["arguments"], step.output, step.exit_code)
    if _succeeded(step, edit) or own is None or own.exception != trial["exception"]:
        return []
    notes = scene.notes(RewriteNotes)
    notes.spared = [pattern for pattern in notes.spared if pattern != own.exception]
    return [Outcome(prediction, None, "the original refused the same argument")] if prediction else []


def _blamed(scene: Scene, prediction: Prediction, edit: NotedMatch, blame: "Blame", told: bool = False) -> Outcome:
    notes = scene.notes(RewriteNotes)
    observed = f"{blame.reason}; `{blame.exception}` was let through"
    blamed = BlamedRewrite(
        rule=edit["rule"], exception=blame.exception, reason=blame.reason, observed=observed, told=told, learned=""
    )
    if blamed not in notes.blamed:
        notes.blamed.append(blamed)
    notes.spared = [*dict.fromkeys([*notes.spared, blame.exception])][-_MOST_KEPT:]
    return Outcome(prediction, 0.0, observed)
