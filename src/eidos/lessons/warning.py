"""Before a call: "this will fail", and the guard."""

from collections.abc import Iterator, Sequence

from eidos.core.confidence import Record
from eidos.core.events import key_of
from eidos.core.moments import Advice, Moment, Proposal
from eidos.core.text import excerpt
from eidos.lessons import shelf
from eidos.lessons.actions import Action
from eidos.lessons.advising import advice_text, offer
from eidos.lessons.lesson import ADVISED, WARNED_AT, Definition, fails_subject, fix_subject
from eidos.lessons.look import Look, look_at
from eidos.lessons.shelf import Version
from eidos.lessons.shell_actions import ShellAction, actions_of
from eidos.lessons.shell_fixes import installs
from eidos.lessons.standing import Standing, cause_removed, standing_of
from eidos.lessons.triggers import triggered
from eidos.scene import Scene

TOLD_AT = 0.8
DOUBTFUL_BELOW = 0.25
RETRIED_IN = 8  # A doubtful trigger is tried in one session of so many, which is how it can earn its way back.
_MET_AGAIN = 0.7  # A tool that was missing a moment ago usually still is, unless something was installed.
_REMEDIED = 0.2
_MOST_WARNINGS = 4
_MOST_IDLE = 40
# What is expected of a trigger before it has a record: an error that names its cause is surer than a likeness.
_PRIORS = {"missing": 0.7, "settled": 0.7, "known": 0.45, "learned": 0.45}


def before_call(scene: Scene, moment: Moment, hits: Sequence[tuple[str, str]]) -> list[Proposal | Advice]:
    """A cue whose lessons have nothing more to say in this session is noted as idle, and no longer leads here."""
    look, said = look_at(scene, moment), list[Proposal | Advice]()
    cued = [(cue, id) for scope, cue in hits for id in shelf.cued(look.store, scope, cue)]
    alert = {id: version for _, id in cued if (version := shelf.version_of(look.store, id, look.now))}
    alert = {id: version for id, version in alert.items() if _is_alert(look, version.definition)}
    learned = {id for id, version in alert.items() if version.definition.kind in _PRIORS}
    if idle := {cue for _, cue in hits} - {cue for cue, id in cued if id in alert}:
        look.notes["idle"] = [*look.notes.get("idle", ()), *sorted(idle)][-_MOST_IDLE:]
    for id, version in alert.items():
        if len(said) < _MOST_WARNINGS and (action := triggered(version.definition, look.actions)):
            said += _warning(look, version, action) if id in learned else _reminder(look, version)
    return said


def _is_alert(look: Look, lesson: Definition) -> bool:
    if lesson.kind not in _PRIORS:
        return True
    here = look.noted("seen").get(lesson.id)
    if not lesson.trigger or (lesson.kind == "missing" and here):
        return bool(lesson.trigger) and here != "clear"
    confidence = _record(look, lesson).confidence
    if here:  # It scores once in a session, so a trigger that warns of nothing need not be listed again.
        return confidence >= WARNED_AT
    return confidence >= DOUBTFUL_BELOW or int(key_of(look.scene.session.id)[:4], 16) % RETRIED_IN == 0


def _record(look: Look, lesson: Definition) -> Record:
    return look.scene.record(fails_subject(lesson.id, lesson.scope), _PRIORS[lesson.kind])


def _warning(look: Look, version: Version, action: Action) -> Iterator[Proposal | Advice]:
    lesson = version.definition
    unseen = lesson.kind == "missing" and isinstance(action, ShellAction) and action.silenced
    if unseen or shelf.choices_on(look.store, lesson.id).data.get("muted"):
        return
    here, record = look.noted("seen").get(lesson.id), _record(look, lesson)
    confidence = _confidence(look, lesson, action, record, here)
    look.note("expected", look.moment.call, [*look.noted("expected").get(look.moment.call, ()), lesson.id])
    look.note("seen", lesson.id, here or "expected")
    guarded = record.standing == "trusted" and _guarding(look)
    advice = None
    if confidence >= TOLD_AT and (standing := _untold(look, version, guarded)):
        advice = Advice("tell", f"Eidos expects this call to fail. {advice_text(standing)}")
        if guarded:
            text = f"Eidos stopped this call once. {advice_text(standing)} To run it anyway, send it again."
            advice = Advice("deny", text)
            yield offer(look.scene, look.moment, lesson._replace(intent=action.intent), standing, advice)
    subject, evidence = fails_subject(lesson.id, lesson.scope), {"call": excerpt(action.text, 120)}
    outcome = f"This call will fail: {lesson.title}"
    yield Proposal(subject, outcome, confidence, advice, about=lesson.id, evidence=evidence)


def _confidence(look: Look, lesson: Definition, action: Action, record: Record, here: object) -> float:
    """The lesson's own, unless this session or the latest ones know better."""
    if lesson.kind == "missing":
        if _installs_first(look, lesson, action, here if isinstance(here, float) else None):
            return _REMEDIED
        if isinstance(here, float):
            return max(record.confidence, _MET_AGAIN)
    return (
        _REMEDIED
        if record.confidence >= WARNED_AT and cause_removed(look.store, lesson, look.now)
        else record.confidence
    )


def _installs_first(look: Look, lesson: Definition, action: Action, met_at: float | None) -> bool:
    """Whether the session has installed it: by name, or by any install that went through since it was missed."""
    earlier = look.actions[: look.actions.index(action)]
    for back, step in enumerate(look.past.steps()):
        if met_at is not None and step.at <= met_at:
            break
        if step.status != "error" and (met_at is not None or (lesson.cue in step.command and "install" in step.command)):
            earlier += actions_of(step, look.past.of(back))
    done = [one for one in earlier if isinstance(one, ShellAction) and installs(one)]
    named = (word.lower().removeprefix("python3-") for one in done for word in one.rest)
    return bool(done) if met_at is not None else any(word.startswith(lesson.cue.lower()) for word in named)


def _untold(look: Look, version: Version, guarded: bool) -> Standing | None:
    """The guard denies a call once. Without it, a session is warned once. Neither happens without a sound fix."""
    lesson = version.definition
    key = _call_key(look, lesson.id) if guarded else lesson.id
    if key in look.noted("warned"):
        return None
    look.note("warned", key, 1)
    standing = standing_of(look.store, version, look.now)
    sound = standing.fix.text and look.scene.record(fix_subject(lesson.id, lesson.scope)).standing != "review"
    return standing if sound and standing.state in ADVISED else None


def _reminder(look: Look, version: Version) -> Iterator[Advice]:
    """The user's own lesson claims no failure, so it predicts none."""
    standing, id = standing_of(look.store, version, look.now), version.definition.id
    if standing.state == "yours" and id not in look.noted("warned"):
        look.note("warned", id, 1)
        yield Advice("tell", f"Eidos: {advice_text(standing)}", learned=False, about=id)


def _guarding(look: Look) -> bool:
    return look.scene.config.section("advice").flag("guard", False)


def _call_key(look: Look, id: str) -> str:
    return key_of(id, look.step.command or sorted(look.step.input.items(), key=str))[:12]
