"""The forecast in the loop: a prediction at each stop. It offers no advice, so a low one never blocks."""

from collections.abc import Iterable

from eidos.core.events import Event
from eidos.core.moments import Moment
from eidos.core.predictions import Outcome, Prediction, Proposal
from eidos.loop.notes import Notes
from eidos.loop.scene import Scene, ThreadSoFar
from eidos.sources.forecast.subjects import CORRECTED, FAILURE, SUCCESS, subject_of


class ForecastNotes(Notes):
    """What the forecast remembers within a session.

    `unanswered` is the intent of the last forecast, until the user replies to that stop.
    """

    owner = "forecast"

    def __init__(self) -> None:
        self.unanswered = ""


def settle(scene: Scene, moment: Moment) -> Iterable[Outcome]:
    """Settle a forecast by the run's outcome or the user's correction, or close it at a later stop."""
    if moment.name == "briefing":
        return _corrected(scene, moment.text) if moment.text and moment.typed else ()
    if moment.name == "stop":  # The run went on, so its outcome will say nothing about where it stood earlier.
        return [Outcome(earlier, None, "superseded") for earlier in _open(scene) if earlier.intent != _intent(moment)]
    if moment.succeeded is not None:
        observed = SUCCESS if moment.succeeded else FAILURE
        return [Outcome(one, float(one.predicted_outcome == observed), observed) for one in _open(scene)]
    return ()


def distill(scene: Scene, moment: Moment) -> Iterable[Event]:
    """Learn from new outcomes, also from those that came by `eidos observe` or by sync."""
    if scene.session.thread or (moment.name != "stop" and moment.succeeded is None):
        return ()
    from eidos.sources.forecast.learning import weights_events

    return weights_events(scene.store, _agent(scene), moment.key, moment.at)


def speak(scene: Scene, moment: Moment) -> Iterable[Proposal]:
    """Forecast the run at a stop. A subagent's stop is not the run's, and gets none."""
    if moment.name != "stop" or scene.session.thread:
        return
    from eidos.sources.forecast.estimate import forecast_from, signs_at

    made = forecast_from(scene.ahead(signs_at, moment), scene.store, _agent(scene), scene.now)
    scene.notes(ForecastNotes).unanswered = _intent(moment)
    yield Proposal(
        subject_of(_agent(scene)),
        SUCCESS if made.probability >= 0.5 else FAILURE,
        round(max(made.probability, 1 - made.probability), 4),
        intent=_intent(moment),
        details={"signs": made.signs, "outcomes": made.outcomes},
        evidence={"reasons": [str(reason) for reason in made.reasons]},
        correlation_id=scene.session.id,
    )


def work_ahead(thread: ThreadSoFar, moment: Moment) -> None:
    """Read a stop's signs, in a replay's worker."""
    if moment.name == "stop" and not thread.session.thread:
        from eidos.sources.forecast.estimate import signs_at

        thread.ahead(signs_at, moment)


def _corrected(scene: Scene, prompt: str) -> list[Outcome]:
    """Settle the last forecast as a failure if the prompt right after its stop says that the work does not hold."""
    notes = scene.notes(ForecastNotes)
    intent, notes.unanswered = notes.unanswered, ""
    if not intent:
        return []
    from eidos.evidence.complaints import complaint_in

    if not complaint_in(prompt):
        return []
    from eidos.store.queries.forecast import forecasts_at

    made = forecasts_at(scene.store, subject_of(_agent(scene)).id, scene.session.id, intent)
    return [Outcome(one, float(one.predicted_outcome != SUCCESS), CORRECTED, "user") for one in made]


def _open(scene: Scene) -> list[Prediction]:
    subject = subject_of(_agent(scene))
    return scene.open_predictions(subject.source, subject.name)


def _intent(moment: Moment) -> str:
    """The intent of a stop's forecast, so that it scores apart from the session's others."""
    return moment.key[:12]


def _agent(scene: Scene) -> str:
    return scene.session.agent or scene.session.harness
