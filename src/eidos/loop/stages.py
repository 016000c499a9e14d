"""The loop: predict, act, observe, evaluate, distill.

Every moment of every session comes through `turn`, live or replayed. A moment first closes the circle for earlier
predictions, then opens it for new ones. The caller holds the store's write transaction.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from eidos.core.events import Event, key_of
from eidos.core.moments import Moment, Reply
from eidos.loop.scene import Scene, Source
from eidos.loop.settings import advice_settings

if TYPE_CHECKING:  # These are loaded once a source has something to say.
    from eidos.core.predictions import Exposure, OfferedAdvice, Outcome, Proposal
    from eidos.loop.exposure import Offer

_SILENCE = Reply()


def turn(scene: Scene, moment: Moment, sources: Sequence[Source], exposure: "Exposure") -> Reply:
    scene.now = moment.at
    if moment.name != "before":  # A call that has not run shows nothing yet.
        evaluate(scene, moment, observe(scene, moment, sources))
        distill(scene, moment, sources)
    offers: Sequence[Offer] = predict(scene, moment, sources)
    if exposure != "replay" and (any(map(_objects, offers)) or scene.has_notes("gate")):
        from eidos.loop import gate

        offers = gate.review(scene, moment, offers)
    return act(scene, moment, offers, exposure) if offers else _SILENCE


def observe(scene: Scene, moment: Moment, sources: Sequence[Source]) -> "list[Outcome]":
    """Ask each source what this moment shows about its open predictions."""
    outcomes: list[Outcome] = []
    for source in sources:
        outcomes += source.settle(scene, moment)
    return outcomes


def evaluate(scene: Scene, moment: Moment, outcomes: "Sequence[Outcome]") -> None:
    """Store the outcomes, which moves each subject's accuracy, confidence and standing."""
    for outcome in outcomes:
        from eidos.core.predictions import outcome_event

        scene.store.append(outcome_event(moment.key, outcome, moment.at))


def distill(scene: Scene, moment: Moment, sources: Sequence[Source]) -> None:
    """Store what the sources learned: lessons, exceptions, weights."""
    for source in sources:
        for event in source.distill(scene, moment):
            scene.store.append(event)


def predict(scene: Scene, moment: Moment, sources: Sequence[Source]) -> "list[Offer]":
    """Let the sources speak, and put each subject's record behind what it said."""
    offers = []  # Most moments have none, and then plain loops cost less than a comprehension.
    for source in sources if moment.name != "end" else ():
        for said in source.speak(scene, moment):
            offers.append(_offer(scene, said))
    return offers


def act(scene: Scene, moment: Moment, offers: "Sequence[Offer]", session: "Exposure") -> Reply:
    """Store every prediction, seen or not, and reply with the advice that earned its place."""
    from eidos.loop.exposure import decide, reply_of

    shown = []
    budget = 0 if session == "replay" else advice_settings(scene.config).budget
    for offer, exposure in decide(offers, moment, session, budget):
        if offer.proposal:
            scene.store.append(_prediction(scene, moment, offer.proposal, offer.confidence, exposure))
        if offer.advice and exposure == "shown":
            scene.store.append(_told(scene, moment, offer.advice))
            shown.append(offer.advice)
    reply = reply_of(shown, moment) if shown else _SILENCE
    if moment.step and (objections := [advice for advice in shown if advice.action == "deny"]):
        from eidos.loop import gate

        return reply._replace(deny=gate.deny(scene, moment.step, objections))
    return reply


def _objects(offer: "Offer") -> bool:
    return offer.advice is not None and offer.advice.action == "deny"


def _offer(scene: Scene, said: "Proposal | OfferedAdvice") -> "Offer":
    from eidos.core.predictions import OfferedAdvice
    from eidos.loop.exposure import Offer

    if isinstance(said, OfferedAdvice):
        return Offer(None, said)
    record = scene.record(said.subject)
    advice = said.advice and said.advice._replace(about=said.advice.about or said.about)
    return Offer(said, advice, record.confidence if said.confidence is None else said.confidence, record.standing)


def _prediction(scene: Scene, moment: Moment, said: "Proposal", confidence: float, exposure: "Exposure") -> Event:
    from eidos.core.predictions import PredictionContext, prediction_event

    session = scene.session
    context = PredictionContext(
        exposure, moment.name, moment.call, session.id, session.thread, session.agent or session.harness, session.model
    )
    key = key_of(moment.key, said.subject.id, said.intent, "prediction")
    return prediction_event(key, said._replace(confidence=confidence), moment.at, context)


def _told(scene: Scene, moment: Moment, advice: "OfferedAdvice") -> Event:
    key, session = key_of(moment.key, advice.action, advice.text, "advice"), scene.session
    data = {
        "harness": session.harness,
        "session": session.id,
        "moment": moment.name,
        "call": moment.call,
        "action": advice.action,
    }
    return Event(key, "advice", moment.at, session.project, data, {"text": advice.text}, advice.about or key)
