"""Distilling a finished step: the faults that it met, those that it fixed, and how the project's checks are run."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from eidos.core.events import Event, key_of
from eidos.core.moments import Moment
from eidos.core.text import excerpt, quoted
from eidos.lessons import shelf, triggers
from eidos.lessons.actions import Action
from eidos.lessons.advising import sign_cues
from eidos.lessons.cues import may_be_a_check
from eidos.lessons.faults import Fault, cue_for
from eidos.lessons.fixes import fix_between, same_job, usual_form
from eidos.lessons.lesson import WARNED_AT, Definition, Fix, definition_event, fix_text
from eidos.lessons.look import Look, look_at
from eidos.lessons.scoring import following, went_well
from eidos.lessons.shell_actions import ShellAction, actions_of
from eidos.lessons.standing import standing_of
from eidos.scene import Scene

PATIENCE = 20  # How many steps after a failure a fix may come.
_PURPOSE_CUES = {
    "tests": ["test", "spec"],
    "build": ["build", "make"],
    "lint": ["lint", "check"],
    "types": ["check", "tsc"],
}


def events(scene: Scene, moment: Moment) -> Iterator[Event]:
    """Each event is stored as it is yielded, and later ones rest on it."""
    look = look_at(scene, moment)
    verdicts = look.notes.pop("verdicts", {})
    if look.step.status in ("denied", "interrupted"):
        return
    text = look.step.command or look.step.tool
    for id, entry in list(look.noted("open").items()):
        if id not in look.faults and any(cue in text for cue in entry["cues"]):
            yield from _resolution(look, id, entry)
    for id, verdict in verdicts.items():
        yield from _confirmation(look, id, verdict)
    for id, fault in look.faults.items():
        if not look.store.forgotten(id):
            yield from _sighting(look, fault, verdicts.get(id, {}).get("called", 0) >= WARNED_AT)
    if look.step.kind == "shell" and may_be_a_check(look.step.command):
        yield from _ways(look)


def _sighting(look: Look, fault: Fault, called: bool) -> Iterator[Event]:
    id, action = fault.lesson.id, fault.action
    known = shelf.definition_of(look.store, id, look.now)
    lesson = known or fault.lesson
    first_here = not isinstance(look.noted("seen").get(id), float)
    text = {"error": excerpt(fault.line, 200), "call": excerpt(action.text, 160)} if first_here else {}
    if first_here and _is_induced(fault.lesson):
        text["traits"] = "\n".join(sorted(action.traits))
    data = {"call": look.moment.call, "seconds": round(fault.seconds, 1), "called": int(called)}
    yield _mark(look, lesson, "met", look.moment.key, data, text)
    if fault.lesson.trigger:
        lesson = triggers.generalised(lesson, fault.lesson.trigger)
    elif known and first_here and _is_induced(fault.lesson):
        lesson = _induced(look, lesson, Fix(signs=lesson.unless))
    if lesson != known:
        yield definition_event(look.moment.key, lesson, look.now)
    look.note("seen", id, float(look.now))
    cues = [cue_for(action), *_PURPOSE_CUES.get(action.purpose, ()), *sign_cues(lesson.hint)]
    cues += sorted(action.targets)[:2] if look.step.kind == "shell" else []
    look.note(
        "open", id, {"at": look.step.at, "place": look.actions.index(action), "cues": [cue for cue in cues if cue]}
    )
    if known:
        look.notes.setdefault("met now", []).append(id)


def _is_induced(lesson: Definition) -> bool:
    return not lesson.trigger and lesson.kind != "settled"


def _induced(look: Look, lesson: Definition, fix: Fix) -> Definition:
    marks = shelf.texts_of(look.store, lesson.id, "met", look.now, 2 * triggers.SIGHTINGS)
    sightings = [(mark.session, text["traits"].splitlines()) for mark, text in marks if "traits" in text]
    return triggers.induced(lesson, sightings[: triggers.SIGHTINGS], fix) if sightings else lesson


def _resolution(look: Look, id: str, entry: Mapping[str, Any]) -> Iterator[Event]:
    """Whether this step does the job of the call that failed, and what made the difference."""
    lesson = shelf.definition_of(look.store, id, look.now)
    since = [step for step in islice(look.past.steps(), PATIENCE) if step.at >= entry["at"]]
    tried = actions_of(since[-1], look.past.of(since[-1])) if since and since[-1].at == entry["at"] else []
    if lesson is None or entry["place"] >= len(tried):
        look.drop("open", id)
        return
    failed, fix = tried[entry["place"]], None
    worked = next((one for one in look.actions if same_job(lesson, failed, one) and went_well(look, one)), None)
    done = [step for step in reversed(since[:-1]) if step.status == "ok"]
    between = [one for step in done for one in actions_of(step, look.past.of(step))] if worked else []
    if worked and lesson.kind != "settled":
        fix = fix_between(lesson, failed, worked, between + look.actions[: look.actions.index(worked)])
    if not (fix and fix.swap) and _follows_hint(look, lesson.hint, failed, worked, between):
        fix = lesson.hint
    if worked or fix:
        look.drop("open", id)
    if fix:
        yield from _fixed(look, lesson, fix)
    if worked and fix and fix.first and lesson.kind == "missing":
        yield from _clear(look, lesson)


def _follows_hint(look: Look, hint: Fix, failed: Action, worked: Action | None, between: list[Action]) -> bool:
    if hint.first:
        return bool(worked and hint.signs) and any(one.has_all(hint.signs) for one in between + look.actions)
    action = following(look, hint, failed.intent)
    return action is not None and went_well(look, action)


def _fixed(look: Look, lesson: Definition, fix: Fix) -> Iterator[Event]:
    yield _mark(look, lesson, "fixed", fix.key, {"fix": fix.key}, fix_text(fix))
    if lesson.kind == "settled" or (version := shelf.version_of(look.store, lesson.id, look.now)) is None:
        return
    best = standing_of(look.store, version, look.now).fix
    revised = triggers.exempting(lesson if lesson.trigger else _induced(look, lesson, best), best)
    if revised != lesson:
        yield definition_event(look.moment.key + "fixed", revised, look.now)


def _confirmation(look: Look, id: str, verdict: Mapping[str, Any]) -> Iterator[Event]:
    """What scoring saw: a trigger that ran clean, or a given fix that was followed and worked."""
    if (version := shelf.version_of(look.store, id, look.now)) is None:
        return
    if verdict.get("clear"):
        yield from _clear(look, version.definition)
    if "followed" in verdict:
        key = Fix(signs=tuple(verdict["followed"])).key
        if not look.store.db.execute("SELECT 1 FROM events WHERE key = ?", [_key(look, id, "fixed", key)]).fetchone():
            fix = standing_of(look.store, version, look.now).fix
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
            ways = Definition(shelf.ways_id(project, action.purpose), project, "learned", "")
            yield _mark(look, ways, "way", fix.key, {"fix": fix.key}, fix_text(fix))


def _mark(
    look: Look, lesson: Definition, mark: str, what: str, data: Mapping[str, Any], text: Mapping[str, Any]
) -> Event:
    data = {**data, "session": look.scene.session.id}
    return Event(_key(look, lesson.id, mark, what), f"lesson.{mark}", look.now, lesson.scope, data, text, lesson.id)


def _key(look: Look, id: str, mark: str, what: str) -> str:
    return key_of(look.scene.session.harness, look.scene.session.id, id, mark, what)
