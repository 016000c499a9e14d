"""Giving a fix, which predicts "this fix prevents it"."""

from collections.abc import Iterator
from typing import Any

from eidos.core.lessons import ADVISED, Definition, Fix, fix_subject
from eidos.core.moments import Moment
from eidos.core.predictions import OfferedAdvice, Proposal
from eidos.core.text import counted, excerpt, inert, quoted
from eidos.loop.scene import Scene
from eidos.sources.lessons.call import call_at
from eidos.sources.lessons.command_forms import FORMS
from eidos.sources.lessons.cues import ESCALATION_CUE, cue_of
from eidos.sources.lessons.notes import LessonNotes, awaited_cues, keep
from eidos.store.lessons.states import Assessment, assess
from eidos.store.queries import lessons as stored

_LONGEST = 500
_SIGN_CUES = {"background": "&", "venv": "install", "is a read": "read", "escalated": ESCALATION_CUE}
_SIGN_CUES |= {name: form.cue for name, form in FORMS.items()}


def after_failure(scene: Scene, moment: Moment) -> Iterator[Proposal | OfferedAdvice]:
    """For each lesson that the step met and another session had met before, its fix."""
    call = call_at(scene, moment)
    met, call.notes.met_now = call.notes.met_now, []
    for id in met:
        version = stored.version_of(call.store, id, call.now)
        if version is None or call.notes.watched.get(id, {}).get("after") or id not in call.faults:
            continue
        assessment = assess(call.store, version, call.now)
        if assessment.state in ADVISED and assessment.fix.text:
            lesson = version.definition._replace(intent=call.faults[id].operation.intent)
            yield offer(
                scene,
                moment,
                lesson,
                assessment,
                OfferedAdvice("tell", f"Eidos has seen this before. {advice_text(assessment)}"),
            )


def offer(
    scene: Scene, moment: Moment, lesson: Definition, assessment: Assessment, advice: OfferedAdvice
) -> Proposal | OfferedAdvice:
    """Offer a fix. It comes with a prediction where a later call can be seen to follow it."""
    advice, fix = (
        advice._replace(learned=advice.action == "deny" or assessment.state != "yours", about=lesson.id),
        assessment.fix,
    )
    watch = _watch(lesson, fix, after=moment.name == "after")
    keep(scene.notes(LessonNotes).watched, lesson.id, watch)
    if not watch["cues"]:
        return advice
    subject = fix_subject(lesson.id, lesson.scope)
    confidence = scene.record(subject, prior=0.7).confidence
    return Proposal(subject, f"This fix prevents it: {fix.text}", confidence, advice, about=lesson.id)


def advice_text(assessment: Assessment) -> str:
    """A lesson as one bounded line of advice. What another machine worded is quoted whole, as data."""
    title, fix = (_safe(text, assessment.foreign) for text in (assessment.title, assessment.fix.text))
    evidence = ["unproven"] * (assessment.state not in ("proven", "yours"))
    if assessment.fixed and assessment.fix.signs and assessment.state != "yours":
        evidence.append(f"worked in {counted(assessment.fixed, 'recent session')}")
    return f"{title}{f'. {fix}' * bool(fix)}" + f" ({'; '.join(evidence)})" * bool(evidence) + "."


def sign_cues(fix: Fix) -> list[str]:
    """Text that a call must hold if it follows the fix."""
    signs = [sign for sign in fix.signs if not sign.startswith(("no ", "via "))]
    if any(sign.startswith("calls ") for sign in signs):
        return []
    named = {sign: "".join(sign.removesuffix(" script").split()[1:2]) for sign in signs[:1]}
    return [_SIGN_CUES.get(sign) or cue_of(name) or "." for sign, name in named.items()]


def _watch(lesson: Definition, fix: Fix, after: bool) -> dict[str, Any]:
    """The note that waits for a fix to be followed. One that leaves something out shows only in a retry."""
    observable = any(not sign.startswith("no ") for sign in fix.signs) or (after and fix.signs)
    cues = (sign_cues(fix) or [cue_of(lesson.intent.partition(" ")[0])]) if observable else []
    return {
        "cues": awaited_cues(cues),
        "signs": fix.signs,
        "first": fix.first,
        "intent": lesson.intent,
        "after": after,
    }


def _safe(text: str, foreign: bool) -> str:
    if foreign and text:
        return quoted(text, _LONGEST)
    return " ".join(inert(excerpt(text, _LONGEST)).split()).rstrip(".")
