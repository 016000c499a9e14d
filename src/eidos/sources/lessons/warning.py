"""Before a call: "this will fail", and the guard."""

from collections.abc import Iterator, Sequence, Set

from eidos.core.confidence import Record
from eidos.core.lessons import ADVISED, WARNED_AT, Definition, Fix, fails_subject, fix_subject
from eidos.core.moments import Moment
from eidos.core.predictions import OfferedAdvice, Proposal
from eidos.core.text import excerpt
from eidos.loop import gate
from eidos.loop.scene import Scene
from eidos.sources.lessons.advising import advice_text, offer
from eidos.sources.lessons.call import Call, call_at
from eidos.sources.lessons.cooldown import PRIORS, alert_lessons, fails_record
from eidos.sources.lessons.notes import keep
from eidos.sources.lessons.operations import Operation
from eidos.sources.lessons.remedies import taken
from eidos.sources.lessons.shell_operations import ShellOperation
from eidos.sources.lessons.triggers import needed_words, triggered
from eidos.store.lessons.fixes import first_steps
from eidos.store.lessons.states import Assessment, assess, cause_removed
from eidos.store.queries import lessons as stored
from eidos.store.queries.lessons import Version

TOLD_AT = 0.8
_MET_AGAIN = 0.7  # A tool that was missing a moment ago usually still is, unless something was installed.
_REMEDIED = 0.2
_MOST_WARNINGS = 4


def before_call(
    scene: Scene, moment: Moment, hits: Sequence[tuple[str, str]], words: Set[str]
) -> list[Proposal | OfferedAdvice]:
    """Predict which lessons a call will meet, and warn of them.

    `hits` are the scopes and cues that the call's `words` met.
    """
    call, said = call_at(scene, moment), list[Proposal | OfferedAdvice]()
    for version in alert_lessons(call, hits):
        lesson = version.definition
        if call.step.kind == "shell" and not words >= needed_words(lesson.trigger):
            continue
        if len(said) < _MOST_WARNINGS and (operation := triggered(lesson, call.operations)):
            said += _warning(call, version, operation) if lesson.kind in PRIORS else _reminder(call, version)
    return said


def _warning(call: Call, version: Version, operation: Operation) -> Iterator[Proposal | OfferedAdvice]:
    lesson = version.definition
    if stored.choices_on(call.store, lesson.id).data.get("muted") or _is_no_trial(call, lesson, operation):
        return
    here, record = call.notes.seen.get(lesson.id), fails_record(call, lesson)
    confidence = _confidence(call, lesson, operation, record, here)
    keep(call.notes.expected, call.moment.call, [*call.notes.expected.get(call.moment.call, ()), lesson.id])
    keep(call.notes.seen, lesson.id, here or "expected")
    advice = None
    if confidence >= TOLD_AT and (assessment := _with_a_sound_fix(call, version)):
        if record.standing == "trusted" and _is_guarded(call, lesson, assessment.fix, operation):
            advice = OfferedAdvice("deny", advice_text(assessment), about=lesson.id)
            yield offer(call.scene, call.moment, lesson._replace(intent=operation.intent), assessment, advice)
        elif lesson.id not in call.notes.warned:
            keep(call.notes.warned, lesson.id, 1)
            advice = OfferedAdvice("tell", f"Eidos expects this call to fail. {advice_text(assessment)}")
    subject, evidence = fails_subject(lesson.id, lesson.scope), {"call": excerpt(operation.text, 120)}
    outcome = f"This call will fail: {lesson.title}"
    yield Proposal(subject, outcome, confidence, advice, about=lesson.id, evidence=evidence)


def _is_guarded(call: Call, lesson: Definition, fix: Fix, operation: Operation) -> bool:
    if not gate.is_guarding(call.scene):
        return False
    from eidos.sources.lessons.guard import may_deny

    return may_deny(call, lesson, fix, operation)


def _is_no_trial(call: Call, lesson: Definition, operation: Operation) -> bool:
    """Whether the call's result would say nothing of the trigger, so that nothing is predicted."""
    if lesson.kind == "missing":
        return isinstance(operation, ShellOperation) and operation.silenced
    if lesson.kind == "settled":
        return False
    if isinstance(operation, ShellOperation) and operation.enquires:
        return not any(f"option {word}" in lesson.trigger for word in operation.rest[-1:])
    return _is_remedied(call, lesson, operation)


def _is_remedied(call: Call, lesson: Definition, operation: Operation) -> bool:
    steps = first_steps(call.store, lesson, call.now)
    return any(taken(call, lesson.id, fix, operation, call.past.steps) for fix in steps)


def _confidence(call: Call, lesson: Definition, operation: Operation, record: Record, here: object) -> float:
    """The lesson's own, unless this session or the latest ones know better."""
    if lesson.kind == "missing":
        met_at = here if isinstance(here, float) else None
        if _installs_first(call, lesson, operation, met_at) or _is_remedied(call, lesson, operation):
            return _REMEDIED
        if met_at is not None:
            return max(record.confidence, _MET_AGAIN)
    return (
        _REMEDIED
        if record.confidence >= WARNED_AT and cause_removed(call.store, lesson, call.now)
        else record.confidence
    )


def _installs_first(call: Call, lesson: Definition, operation: Operation, met_at: float | None) -> bool:
    """Whether the session has installed it: by name, or by any install that went through since it was missed."""
    earlier = call.operations[: call.operations.index(operation)]
    for back, step in enumerate(call.past.steps):
        if met_at is not None and step.at <= met_at:
            break
        if step.status != "error" and (
            met_at is not None or (lesson.cue in step.command and "install" in step.command)
        ):
            earlier += call.earlier_operations(back)
    if not earlier:
        return False
    from eidos.sources.lessons.preparations import installs

    done = [one for one in earlier if isinstance(one, ShellOperation) and installs(one)]
    named = (word.lower().removeprefix("python3-") for one in done for word in one.rest)
    return bool(done) if met_at is not None else any(word.startswith(lesson.cue.lower()) for word in named)


def _with_a_sound_fix(call: Call, version: Version) -> Assessment | None:
    """A lesson's assessment, if it is advised and has a fix that is not in review."""
    lesson = version.definition
    assessment = assess(call.store, version, call.now)
    sound = assessment.fix.text and call.scene.record(fix_subject(lesson.id, lesson.scope)).standing != "review"
    return assessment if sound and assessment.state in ADVISED else None


def _reminder(call: Call, version: Version) -> Iterator[OfferedAdvice]:
    """The user's own lesson claims no failure, so it predicts none."""
    assessment, id = assess(call.store, version, call.now), version.definition.id
    if assessment.state == "yours" and id not in call.notes.warned:
        keep(call.notes.warned, id, 1)
        yield OfferedAdvice("tell", f"Eidos: {advice_text(assessment)}", learned=False, about=id)
