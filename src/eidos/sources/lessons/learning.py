"""Distilling a finished step: the faults that it met, those that it fixed, and how the project's checks are run."""

from collections.abc import Generator, Iterator, Mapping
from typing import Any

from eidos.core.events import Event, key_of
from eidos.core.lessons import WARNED_AT, Definition, Fix, definition_event, fix_text
from eidos.core.moments import Moment
from eidos.core.text import excerpt, quoted
from eidos.loop.scene import Scene
from eidos.sources.lessons import hindsight, triggers
from eidos.sources.lessons.alertness import wake
from eidos.sources.lessons.cues import awaiting, may_be_a_check
from eidos.sources.lessons.faults import Fault
from eidos.sources.lessons.look import Look, look_at
from eidos.sources.lessons.resolving import open_note, resolution
from eidos.sources.lessons.scoring import went_well
from eidos.sources.lessons.shell_actions import ShellAction
from eidos.sources.lessons.shell_fixes import usual_form
from eidos.store.lessons.states import best_fix
from eidos.store.queries import lessons as stored


def events(scene: Scene, moment: Moment) -> Iterator[Event]:
    """Each event is stored as it is yielded, and later ones rest on it."""
    look = look_at(scene, moment)
    verdicts = look.notes.pop("verdicts", {})
    if look.step.status in ("denied", "interrupted"):
        return
    for id in awaiting(look.notes, "open", look.step):
        if id == hindsight.RED:
            yield from _in_hindsight(look, look.noted("open")[id])
        elif id not in look.faults:
            yield from _resolved(look, id, look.noted("open")[id])
    for id, verdict in verdicts.items():
        yield from _confirmation(look, id, verdict)
    if look.faults and any(rewrite.accuracy == 0 for rewrite in look.rewrites(look.moment.call)):
        return  # A rewrite was to blame, and that rule learns from it.
    for id, fault in look.faults.items():
        if not look.store.forgotten(id):
            yield from _met(look, fault, verdicts.get(id, {}).get("called", 0) >= WARNED_AT)
    if look.step.kind == "shell":
        if is_check := may_be_a_check(look.step.command):
            yield from _ways(look)
        if is_check or look.step.status == "error":
            hindsight.note_red_check(look)


def _met(look: Look, fault: Fault, called: bool) -> Iterator[Event]:
    id = fault.lesson.id
    if stored.version_of(look.store, id, look.now):
        look.notes.setdefault("met now", []).append(id)
    lesson = yield from _sighting(look, fault, look.moment.call, called)
    look.note("open", id, open_note(look, lesson, fault.action))


def _in_hindsight(look: Look, note: Mapping[str, Any]) -> Iterator[Event]:
    if (found := hindsight.mended(look, note)) and not look.store.forgotten(found[0].lesson.id):
        lesson = yield from _sighting(look, found[0], note["call"], called=False)
        yield from _fixed(look, lesson, found[1])


def _sighting(look: Look, fault: Fault, call: str, called: bool) -> Generator[Event, None, Definition]:
    """Returns the lesson as it then stands."""
    id, action = fault.lesson.id, fault.action
    known = stored.definition_of(look.store, id, look.now)
    lesson = known or fault.lesson
    first_here = not isinstance(look.noted("seen").get(id), float)
    text = {"error": excerpt(fault.line, 200), "call": excerpt(action.text, 160)} if first_here else {}
    if first_here and lesson.kind in ("known", "learned"):
        text["traits"] = "\n".join(sorted(action.traits))
    data = {"call": call, "seconds": round(fault.seconds, 1), "called": int(called)}
    yield _mark(look, lesson, "met", look.moment.key, data, text)
    if known and first_here and lesson.kind == "missing" and stored.marks_of(look.store, id, "clear", look.now, 1):
        yield _mark(look, lesson._replace(id=stored.relapses_key(lesson.scope)), "relapse", "", {}, {})
    if fault.lesson.trigger:
        lesson = triggers.generalised(lesson, fault.lesson.trigger)
    elif known and first_here and _is_induced(fault.lesson):
        lesson = _induced(look, lesson, Fix(signs=lesson.unless))
    if lesson != known:
        yield definition_event(look.moment.key, lesson, look.now)
    look.note("seen", id, float(look.now))
    wake(look, id)
    return lesson


def _is_induced(lesson: Definition) -> bool:
    return not lesson.trigger and lesson.kind != "settled"


def _induced(look: Look, lesson: Definition, fix: Fix) -> Definition:
    marks = stored.texts_of(look.store, lesson.id, "met", look.now, 2 * triggers.SIGHTINGS)
    sightings = [(mark.session, text["traits"].splitlines()) for mark, text in marks if "traits" in text]
    return triggers.induced(lesson, sightings[: triggers.SIGHTINGS], fix) if sightings else lesson


def _resolved(look: Look, id: str, note: Mapping[str, Any]) -> Iterator[Event]:
    lesson = stored.definition_of(look.store, id, look.now)
    found = resolution(look, lesson, note) if lesson else None
    if found is None or found.worked or found.fix:
        look.drop("open", id)
    if lesson and found and found.fix:
        yield from _fixed(look, lesson, found.fix)
        if found.fix.first and lesson.kind == "missing":
            yield from _clear(look, lesson)


def _fixed(look: Look, lesson: Definition, fix: Fix) -> Iterator[Event]:
    yield _mark(look, lesson, "fixed", fix.key, {"fix": fix.key}, fix_text(fix))
    if lesson.kind == "settled" or (version := stored.version_of(look.store, lesson.id, look.now)) is None:
        return
    if lesson.trigger and lesson.unless == fix.signs:
        return  # One more vote for the fix in force.
    best = best_fix(look.store, version, look.now)
    revised = triggers.exempting(lesson if lesson.trigger else _induced(look, lesson, best), best)
    if revised != lesson:
        wake(look, lesson.id)
        yield definition_event(look.moment.key + "fixed", revised, look.now)


def _confirmation(look: Look, id: str, verdict: Mapping[str, Any]) -> Iterator[Event]:
    """What scoring saw: a trigger that ran clean, or a given fix that was followed and worked."""
    if (version := stored.version_of(look.store, id, look.now)) is None:
        return
    if verdict.get("clear"):
        yield from _clear(look, version.definition)
    if "followed" in verdict:
        key = Fix(signs=tuple(verdict["followed"])).key
        if not stored.has_event(look.store, _key(look, id, "fixed", key)):
            fix = best_fix(look.store, version, look.now)
            yield _mark(look, version.definition, "fixed", key, {"fix": key}, fix_text(fix) if fix.key == key else {})


def _clear(look: Look, lesson: Definition) -> Iterator[Event]:
    if look.noted("seen").get(lesson.id) != "clear":
        look.note("seen", lesson.id, "clear")
        yield _mark(look, lesson, "clear", "", {}, {})


def _ways(look: Look) -> Iterator[Event]:
    """A check that ran, as a fix for other sessions that do not know how to run one."""
    for action in look.actions:
        if not isinstance(action, ShellAction) or not action.purpose or action.intent in look.noted("ways"):
            continue
        if went_well(look, action) and not action.written:
            look.note("ways", action.intent, 1)
            fix = Fix(f"Use {quoted(usual_form(action) + ' …' * bool(action.targets))}", (f"does {action.intent}",))
            project = look.scene.session.project
            ways = Definition(stored.working_commands_key(project, action.purpose), project, "learned", "")
            yield _mark(look, ways, "way", fix.key, {"fix": fix.key}, fix_text(fix))


def _mark(
    look: Look, lesson: Definition, mark: str, what: str, data: Mapping[str, Any], text: Mapping[str, Any]
) -> Event:
    data = {**data, "session": look.scene.session.id}
    return Event(_key(look, lesson.id, mark, what), f"lesson.{mark}", look.now, lesson.scope, data, text, lesson.id)


def _key(look: Look, id: str, mark: str, what: str) -> str:
    return key_of(look.scene.session.harness, look.scene.session.id, id, mark, what)
