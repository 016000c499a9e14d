"""Before a call: "this will fail", and the guard."""

from collections.abc import Iterator, Sequence, Set

from eidos.core.confidence import Record
from eidos.core.events import key_of
from eidos.core.lessons import ADVISED, WARNED_AT, Definition, fails_subject, fix_subject
from eidos.core.moments import Advice, Moment, Proposal
from eidos.core.text import excerpt
from eidos.loop.scene import Scene
from eidos.sources.lessons.actions import Action
from eidos.sources.lessons.advising import advice_text, offer
from eidos.sources.lessons.alertness import PRIORS, alert_lessons, fails_record
from eidos.sources.lessons.guard import may_deny
from eidos.sources.lessons.look import Look, look_at
from eidos.sources.lessons.remedies import taken
from eidos.sources.lessons.shell_actions import ShellAction, actions_of
from eidos.sources.lessons.shell_fixes import installs
from eidos.sources.lessons.triggers import needed_words, triggered
from eidos.store.lessons.states import Assessment, assess, cause_removed, first_steps
from eidos.store.queries import lessons as stored
from eidos.store.queries.lessons import Version

TOLD_AT = 0.8
_MET_AGAIN = 0.7  # A tool that was missing a moment ago usually still is, unless something was installed.
_REMEDIED = 0.2
_MOST_WARNINGS = 4


def before_call(
    scene: Scene, moment: Moment, hits: Sequence[tuple[str, str]], words: Set[str]
) -> list[Proposal | Advice]:
    """`hits` are the scopes and cues that the call's `words` met."""
    look, said = look_at(scene, moment), list[Proposal | Advice]()
    for version in alert_lessons(look, hits):
        lesson = version.definition
        if look.step.kind == "shell" and not words >= needed_words(lesson.trigger):
            continue
        if len(said) < _MOST_WARNINGS and (action := triggered(lesson, look.actions)):
            said += _warning(look, version, action) if lesson.kind in PRIORS else _reminder(look, version)
    return said


def _warning(look: Look, version: Version, action: Action) -> Iterator[Proposal | Advice]:
    lesson = version.definition
    if stored.choices_on(look.store, lesson.id).data.get("muted") or _is_no_trial(look, lesson, action):
        return
    here, record = look.noted("seen").get(lesson.id), fails_record(look, lesson)
    confidence = _confidence(look, lesson, action, record, here)
    look.note("expected", look.moment.call, [*look.noted("expected").get(look.moment.call, ()), lesson.id])
    look.note("seen", lesson.id, here or "expected")
    guarded = confidence >= TOLD_AT and record.standing == "trusted" and _guarding(look)
    guarded = guarded and may_deny(look, lesson, assess(look.store, version, look.now).fix, action)
    advice = None
    if confidence >= TOLD_AT and (assessment := _untold(look, version, guarded)):
        advice = Advice("tell", f"Eidos expects this call to fail. {advice_text(assessment)}")
        if guarded:
            advice = Advice("deny", advice_text(assessment))
            yield offer(look.scene, look.moment, lesson._replace(intent=action.intent), assessment, advice)
    subject, evidence = fails_subject(lesson.id, lesson.scope), {"call": excerpt(action.text, 120)}
    outcome = f"This call will fail: {lesson.title}"
    yield Proposal(subject, outcome, confidence, advice, about=lesson.id, evidence=evidence)


def _is_no_trial(look: Look, lesson: Definition, action: Action) -> bool:
    """Whether the call's result would say nothing of the trigger, so that nothing is predicted."""
    if lesson.kind == "missing":
        return isinstance(action, ShellAction) and action.silenced
    if lesson.kind == "settled":
        return False
    if isinstance(action, ShellAction) and action.enquires:
        return not any(f"option {word}" in lesson.trigger for word in action.rest[-1:])
    return _is_remedied(look, lesson, action)


def _is_remedied(look: Look, lesson: Definition, action: Action) -> bool:
    steps = first_steps(look.store, lesson, look.now)
    return any(taken(look, lesson.id, fix, action, look.past.steps()) for fix in steps)


def _confidence(look: Look, lesson: Definition, action: Action, record: Record, here: object) -> float:
    """The lesson's own, unless this session or the latest ones know better."""
    if lesson.kind == "missing":
        met_at = here if isinstance(here, float) else None
        if _installs_first(look, lesson, action, met_at) or _is_remedied(look, lesson, action):
            return _REMEDIED
        if met_at is not None:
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
        if step.status != "error" and (
            met_at is not None or (lesson.cue in step.command and "install" in step.command)
        ):
            earlier += actions_of(step, look.past.of(back))
    done = [one for one in earlier if isinstance(one, ShellAction) and installs(one)]
    named = (word.lower().removeprefix("python3-") for one in done for word in one.rest)
    return bool(done) if met_at is not None else any(word.startswith(lesson.cue.lower()) for word in named)


def _untold(look: Look, version: Version, guarded: bool) -> Assessment | None:
    """The guard denies a call once. Without it, a session is warned once. Neither happens without a sound fix."""
    lesson = version.definition
    key = _call_key(look, lesson.id) if guarded else lesson.id
    if key in look.noted("warned"):
        return None
    look.note("warned", key, 1)
    assessment = assess(look.store, version, look.now)
    sound = assessment.fix.text and look.scene.record(fix_subject(lesson.id, lesson.scope)).standing != "review"
    return assessment if sound and assessment.state in ADVISED else None


def _reminder(look: Look, version: Version) -> Iterator[Advice]:
    """The user's own lesson claims no failure, so it predicts none."""
    assessment, id = assess(look.store, version, look.now), version.definition.id
    if assessment.state == "yours" and id not in look.noted("warned"):
        look.note("warned", id, 1)
        yield Advice("tell", f"Eidos: {advice_text(assessment)}", learned=False, about=id)


def _guarding(look: Look) -> bool:
    return look.scene.config.section("advice").flag("guard", False)


def _call_key(look: Look, id: str) -> str:
    return key_of(id, look.step.command or sorted(look.step.input.items(), key=str))[:12]
