"""Before a call: "this will fail", and the guard."""

from collections.abc import Iterator, Sequence

from eidos.core.confidence import Record
from eidos.core.events import key_of
from eidos.core.moments import Advice, Moment, Proposal
from eidos.core.text import excerpt
from eidos.lessons import shelf
from eidos.lessons.actions import Action
from eidos.lessons.advising import advice_text
from eidos.lessons.fixes import prepares
from eidos.lessons.lesson import ADVISED, WARNED_AT, Definition, fails_subject
from eidos.lessons.look import Look, look_at
from eidos.lessons.shelf import Version
from eidos.lessons.shell_actions import ShellAction, actions_of
from eidos.lessons.standing import RECENT, cause_removed, standing_of
from eidos.lessons.triggers import triggered
from eidos.scene import Scene

TOLD_AT = 0.8
_MET_AGAIN = 0.9  # A tool that was missing a moment ago still is, unless something was installed.
_REMEDIED = 0.2
_MOST_WARNINGS = 4
# What is expected of a trigger before it has a record: an error that names its cause is surer than a likeness.
_PRIORS = {"missing": 0.7, "settled": 0.7, "known": 0.45, "learned": 0.45}


def before_call(scene: Scene, moment: Moment, hits: Sequence[tuple[str, str]]) -> list[Proposal | Advice]:
    look, said = look_at(scene, moment), list[Proposal | Advice]()
    for id in dict.fromkeys(id for scope, cue in hits for id in shelf.cued(look.store, scope, cue)):
        version = shelf.version_of(look.store, id, look.now)
        action = version and triggered(version.definition, look.actions)
        if version and action and len(said) < _MOST_WARNINGS and not shelf.choices_on(look.store, id).data.get("muted"):
            stated = version.definition.kind in ("added", "proposed")
            said += _reminder(look, version) if stated else _warning(look, version, action)
    return said


def _warning(look: Look, version: Version, action: Action) -> Iterator[Proposal]:
    lesson = version.definition
    here = look.noted("seen").get(lesson.id)
    if lesson.kind == "missing" and (here == "clear" or (isinstance(action, ShellAction) and action.silenced)):
        return
    subject = fails_subject(lesson.id, lesson.scope)
    record = look.scene.record(subject, _PRIORS[lesson.kind])
    confidence = _confidence(look, lesson, record, here)
    if confidence < WARNED_AT and here and lesson.kind != "missing":
        return  # It scores once in a session, so a doubtful trigger need not be listed again.
    look.note("expected", look.moment.call, [*look.noted("expected").get(look.moment.call, ()), lesson.id])
    look.note("seen", lesson.id, here or "expected")
    advice = _advice(look, version, record) if confidence >= TOLD_AT else None
    evidence = {"call": excerpt(action.text, 120)}
    yield Proposal(
        subject, f"This call will fail: {lesson.title}", confidence, advice, about=lesson.id, evidence=evidence
    )


def _confidence(look: Look, lesson: Definition, record: Record, here: object) -> float:
    """The lesson's own, unless this session or the latest ones know better."""
    if lesson.kind == "missing" and isinstance(here, float):
        return _REMEDIED if _prepared_since(look, here) else max(record.confidence, _MET_AGAIN)
    clear = shelf.marks_of(look.store, lesson.id, "clear", look.now, RECENT) if record.confidence >= WARNED_AT else []
    if clear and cause_removed(shelf.marks_of(look.store, lesson.id, "met", look.now, RECENT), clear, lesson):
        return _REMEDIED
    return record.confidence


def _prepared_since(look: Look, at: float) -> bool:
    for step in (look.step, *look.past.steps()):
        if step.at < at:
            break
        if any(
            isinstance(one, ShellAction) and one.name != "mkdir" and prepares(one)
            for one in actions_of(step, look.past)
        ):
            return True
    return False


def _advice(look: Look, version: Version, record: Record) -> Advice | None:
    """The guard denies a call once. Without it, a session is warned once."""
    id = version.definition.id
    guarded = record.standing == "trusted" and _guarding(look)
    key = _call_key(look, id) if guarded else id
    if key in look.noted("warned"):
        return None
    standing = standing_of(look.store, version, look.now)
    if standing.state not in ADVISED or not standing.fix.text:
        return None
    look.note("warned", key, 1)
    if not guarded:
        return Advice("tell", f"Eidos expects this call to fail. {advice_text(standing)}")
    return Advice("deny", f"Eidos stopped this call once. {advice_text(standing)} To run it anyway, send it again.")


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
