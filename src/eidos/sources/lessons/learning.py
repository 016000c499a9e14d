"""Distilling a finished step: the faults that it met, those that it fixed, and how the project's checks are run."""

from collections.abc import Generator, Iterator, Mapping
from typing import Any

from eidos.core.events import Event, key_of
from eidos.core.lessons import WARNED_AT, Definition, Fix, definition_event, fix_text
from eidos.core.moments import Moment
from eidos.core.text import excerpt, quoted
from eidos.loop.scene import Scene
from eidos.sources.lessons import environment_faults, triggers
from eidos.sources.lessons.call import Call, call_at
from eidos.sources.lessons.cooldown import wake
from eidos.sources.lessons.cues import may_be_a_check
from eidos.sources.lessons.diagnosis import Diagnosis
from eidos.sources.lessons.notes import awaiting, keep
from eidos.sources.lessons.recovery import open_note, resolution
from eidos.sources.lessons.scoring import went_well
from eidos.sources.lessons.shell_fixes import usual_form
from eidos.sources.lessons.shell_operations import ShellOperation
from eidos.store.lessons.states import best_fix
from eidos.store.queries import lessons as stored


def events(scene: Scene, moment: Moment) -> Iterator[Event]:
    """What a finished step teaches. Each event is stored as it is yielded, and later ones rest on it."""
    call = call_at(scene, moment)
    verdicts, call.notes.verdicts = call.notes.verdicts, {}
    if call.step.status in ("denied", "interrupted"):
        return
    for id in awaiting(call.notes.open, call.step):
        if id == environment_faults.RED:
            yield from _in_hindsight(call, call.notes.open[id])
        elif id not in call.faults:
            yield from _resolved(call, id, call.notes.open[id])
    for id, verdict in verdicts.items():
        yield from _confirmation(call, id, verdict)
    if call.faults and any(rewrite.accuracy == 0 for rewrite in call.rewrites(call.moment.call)):
        return  # A rewrite was to blame, and that rule learns from it.
    for id, fault in call.faults.items():
        if not call.store.forgotten(id):
            yield from _met(call, fault, verdicts.get(id, {}).get("called", 0) >= WARNED_AT)
    if call.step.kind == "shell":
        if is_check := may_be_a_check(call.step.command):
            yield from _ways(call)
        if is_check or call.step.status == "error":
            environment_faults.note_red_check(call)


def _met(call: Call, fault: Diagnosis, called: bool) -> Iterator[Event]:
    id = fault.lesson.id
    if stored.version_of(call.store, id, call.now):
        call.notes.met_now.append(id)
    lesson = yield from _sighting(call, fault, call.moment.call, called)
    keep(call.notes.open, id, open_note(call, lesson, fault.operation))


def _in_hindsight(call: Call, note: Mapping[str, Any]) -> Iterator[Event]:
    if (found := environment_faults.mended(call, note)) and not call.store.forgotten(found[0].lesson.id):
        lesson = yield from _sighting(call, found[0], note["call"], called=False)
        yield from _fixed(call, lesson, found[1])


def _sighting(call: Call, fault: Diagnosis, call_id: str, called: bool) -> Generator[Event, None, Definition]:
    """Record that a call met a lesson, and return the lesson as it then stands."""
    id, operation = fault.lesson.id, fault.operation
    known = stored.definition_of(call.store, id, call.now)
    lesson = known or fault.lesson
    first_here = not isinstance(call.notes.seen.get(id), float)
    text = {"error": excerpt(fault.line, 200), "call": excerpt(operation.text, 160)} if first_here else {}
    if first_here and lesson.kind in ("known", "learned"):
        text["traits"] = "\n".join(sorted(operation.traits))
    data = {"call": call_id, "seconds": round(fault.seconds, 1), "called": int(called)}
    yield _mark(call, lesson, "met", call.moment.key, data, text)
    if known and first_here and lesson.kind == "missing" and stored.marks_of(call.store, id, "clear", call.now, 1):
        yield _mark(call, lesson._replace(id=stored.relapses_key(lesson.scope)), "relapse", "", {}, {})
    if fault.lesson.trigger:
        lesson = triggers.generalised(lesson, fault.lesson.trigger)
    elif known and first_here and _is_induced(fault.lesson):
        lesson = _induced(call, lesson, Fix(signs=lesson.unless))
    if lesson != known:
        yield definition_event(call.moment.key, lesson, call.now)
    keep(call.notes.seen, id, float(call.now))
    wake(call, id)
    return lesson


def _is_induced(lesson: Definition) -> bool:
    return not lesson.trigger and lesson.kind != "settled"


def _induced(call: Call, lesson: Definition, fix: Fix) -> Definition:
    marks = stored.texts_of(call.store, lesson.id, "met", call.now, 2 * triggers.SIGHTINGS)
    sightings = [(mark.session, text["traits"].splitlines()) for mark, text in marks if "traits" in text]
    return triggers.induced(lesson, sightings[: triggers.SIGHTINGS], fix) if sightings else lesson


def _resolved(call: Call, id: str, note: Mapping[str, Any]) -> Iterator[Event]:
    lesson = stored.definition_of(call.store, id, call.now)
    found = resolution(call, lesson, note) if lesson else None
    if found is None or found.worked or found.fix:
        call.notes.open.pop(id, None)
    if lesson and found and found.fix:
        yield from _fixed(call, lesson, found.fix)
        if found.fix.first and lesson.kind == "missing":
            yield from _clear(call, lesson)


def _fixed(call: Call, lesson: Definition, fix: Fix) -> Iterator[Event]:
    yield _mark(call, lesson, "fixed", fix.key, {"fix": fix.key}, fix_text(fix))
    if lesson.kind == "settled" or (version := stored.version_of(call.store, lesson.id, call.now)) is None:
        return
    if lesson.trigger and lesson.unless == fix.signs:
        return  # One more vote for the fix in force.
    best = best_fix(call.store, version, call.now)
    revised = triggers.exempting(lesson if lesson.trigger else _induced(call, lesson, best), best)
    if revised != lesson:
        wake(call, lesson.id)
        yield definition_event(call.moment.key + "fixed", revised, call.now)


def _confirmation(call: Call, id: str, verdict: Mapping[str, Any]) -> Iterator[Event]:
    """What scoring saw: a trigger that ran clean, or a given fix that was followed and worked."""
    if (version := stored.version_of(call.store, id, call.now)) is None:
        return
    if verdict.get("clear"):
        yield from _clear(call, version.definition)
    if "followed" in verdict:
        key = Fix(signs=tuple(verdict["followed"])).key
        if not stored.has_event(call.store, _key(call, id, "fixed", key)):
            fix = best_fix(call.store, version, call.now)
            yield _mark(call, version.definition, "fixed", key, {"fix": key}, fix_text(fix) if fix.key == key else {})


def _clear(call: Call, lesson: Definition) -> Iterator[Event]:
    if call.notes.seen.get(lesson.id) != "clear":
        keep(call.notes.seen, lesson.id, "clear")
        yield _mark(call, lesson, "clear", "", {}, {})


def _ways(call: Call) -> Iterator[Event]:
    """A check that ran, as a fix for other sessions that do not know how to run one."""
    for operation in call.operations:
        if not isinstance(operation, ShellOperation) or not operation.purpose or operation.intent in call.notes.ways:
            continue
        if went_well(call, operation) and not operation.written:
            keep(call.notes.ways, operation.intent, 1)
            fix = Fix(
                f"Use {quoted(usual_form(operation) + ' …' * bool(operation.targets))}", (f"does {operation.intent}",)
            )
            project = call.scene.session.project
            ways = Definition(stored.working_commands_key(project, operation.purpose), project, "learned", "")
            yield _mark(call, ways, "way", fix.key, {"fix": fix.key}, fix_text(fix))


def _mark(
    call: Call, lesson: Definition, mark: str, what: str, data: Mapping[str, Any], text: Mapping[str, Any]
) -> Event:
    data = {**data, "session": call.scene.session.id}
    return Event(_key(call, lesson.id, mark, what), f"lesson.{mark}", call.now, lesson.scope, data, text, lesson.id)


def _key(call: Call, id: str, mark: str, what: str) -> str:
    return key_of(call.scene.session.harness, call.scene.session.id, id, mark, what)
