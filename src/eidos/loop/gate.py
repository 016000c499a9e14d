"""The gate: the one place where a call is denied.

A source objects to a call with `OfferedAdvice("deny", text, about=...)`, each time that it sees the call. `text` says
what is wrong and what to do instead. With the guard on, the call is denied once, and the same call again goes through.
With the guard off, the agent is only told.
"""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.core.events import Event, key_of
from eidos.core.moments import Moment
from eidos.core.predictions import OfferedAdvice
from eidos.core.steps import Step
from eidos.core.times import DAY
from eidos.loop.exposure import Offer
from eidos.loop.notes import Notes
from eidos.loop.scene import Scene
from eidos.store.log import Store

_MOST_CALLS = 16
_ENOUGH_DENIALS = 3
_REMEMBERED_FOR = 30 * DAY


class GateNotes(Notes):
    """What the gate remembers of a thread. Each field maps a call to the causes that it was denied for."""

    owner = "gate"

    def __init__(self) -> None:
        self.denied: dict[str, list[str]] = {}
        self.let_through: dict[str, list[str]] = {}


class Denials(NamedTuple):
    """How often one cause had a call denied lately, and how often that call was sent again with the cause standing."""

    denied: int
    overridden: int

    @property
    def always_overridden(self) -> bool:
        """The gate drops such a cause's objections, until these denials are 30 days old."""
        return self.overridden >= self.denied >= _ENOUGH_DENIALS


def is_guarding(scene: Scene) -> bool:
    """Whether calls may be denied: by `--guard`, or `advice.guard` in the config."""
    return scene.config.section("advice").flag("guard", False)


def was_overridden(scene: Scene, about: str) -> bool:
    """Whether this thread has overridden a denial for this cause. It is known from that call's `after` on."""
    return any(about in causes for causes in scene.notes(GateNotes).let_through.values())


def denials_of(store: Store, about: str, now: float) -> Denials:
    """One cause's denials of the last 30 days, in all sessions."""
    from eidos.store.queries.gate import count_denials

    return Denials(*count_denials(store, about, now - _REMEMBERED_FOR))


def review(scene: Scene, moment: Moment, offers: Sequence[Offer]) -> Sequence[Offer]:
    """The offers with each objection kept, turned into a remark, or dropped. Overrides are stored."""
    causes = {offer.advice.about for offer in offers if offer.advice and offer.advice.action == "deny"}
    if not (causes or scene.notes(GateNotes).denied):
        return offers
    if moment.name != "before" or moment.step is None:
        return [_softened(offer) for offer in offers]
    call = _call_key(moment.step)
    earlier = scene.notes(GateNotes).denied.pop(call, None)
    if overridden := sorted(causes.intersection(earlier or ())):
        _keep(scene.notes(GateNotes).let_through, call, overridden)
        for about in filter(None, overridden):
            scene.store.append(_override(scene, moment, about))
    dropped = set(scene.notes(GateNotes).let_through.get(call, ()))
    dropped |= {about for about in causes if about and denials_of(scene.store, about, moment.at).always_overridden}
    kept = [_without(offer, dropped) for offer in offers]
    return kept if earlier is None and is_guarding(scene) else [_softened(offer) for offer in kept]


def deny(scene: Scene, step: Step, objections: Sequence[OfferedAdvice]) -> str:
    """Note that a call is denied, so that it goes through next time. Returns the reason that the agent is given."""
    _keep(scene.notes(GateNotes).denied, _call_key(step), sorted({advice.about for advice in objections}))
    reasons = "\n".join(dict.fromkeys(advice.text for advice in objections))
    return f"Eidos stopped this call once. {reasons} To run it anyway, send it again."


def _softened(offer: Offer) -> Offer:
    if offer.advice is None or offer.advice.action != "deny":
        return offer
    return offer._replace(advice=offer.advice._replace(action="tell", text=f"Eidos: {offer.advice.text}"))


def _without(offer: Offer, causes: set[str]) -> Offer:
    advice = offer.advice
    return offer._replace(advice=None) if advice and advice.action == "deny" and advice.about in causes else offer


def _call_key(step: Step) -> str:
    """A key that is the same when a call is repeated.

    A shell call is the same if its command is, whatever description or timeout comes with it.
    """
    return key_of(step.command.strip() or (step.tool, sorted(step.input.items(), key=str)))[:12]


def _keep(calls: dict[str, list[str]], call: str, causes: list[str]) -> None:
    if len(calls) >= _MOST_CALLS:
        calls.clear()
    calls[call] = causes


def _override(scene: Scene, moment: Moment, about: str) -> Event:
    session = scene.session
    data = {"harness": session.harness, "session": session.id, "call": moment.call}
    return Event(key_of(moment.key, about, "override"), "override", moment.at, session.project, data, about=about)
