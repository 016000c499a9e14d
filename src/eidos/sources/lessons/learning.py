"""Distilling a finished step: the faults that it met, those that it fixed, and how the project's checks are run."""

from collections.abc import Generator, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from eidos.core.events import Event, key_of
from eidos.core.lessons import WARNED_AT, Definition, Fix, definition_event, fix_text, is_chore
from eidos.core.moments import Moment
from eidos.core.secrets.randomness import mask_random
from eidos.core.text import excerpt, quoted
from eidos.loop.scene import Scene
from eidos.sources.lessons import triggers
from eidos.sources.lessons.advising import sign_cues
from eidos.sources.lessons.call import Call, call_at
from eidos.sources.lessons.cooldown import wake
from eidos.sources.lessons.cues import cue_of, may_be_a_check
from eidos.sources.lessons.diagnosis import Diagnosis
from eidos.sources.lessons.notes import RED_CHECK, Awaited, awaited_cues, awaiting, keep
from eidos.sources.lessons.operations import Operation
from eidos.sources.lessons.scoring import went_well
from eidos.sources.lessons.shell_operations import ShellOperation
from eidos.store.lessons.fixes import best_fix
from eidos.store.queries import lessons as stored

if TYPE_CHECKING:
    from eidos.sources.lessons.recovery import Recovery

_PURPOSE_CUES = {
    "tests": ["test", "spec"],
    "build": ["build", "make"],
    "lint": ["lint", "check"],
    "types": ["check", "tsc"],
}
_FORMAT_CUES = ("fix", "fmt", "format", "--write", "black", "Apply", "pint", "rubocop")


def events(scene: Scene, moment: Moment) -> Iterator[Event]:
    """What a finished step teaches. Each event is stored as it is yielded, and later ones rest on it."""
    call = call_at(scene, moment)
    verdicts, call.notes.verdicts = call.notes.verdicts, {}
    if call.step.status in ("denied", "interrupted"):
        return
    for id in awaiting(call.notes.open, call.step):
        yield from _in_hindsight(call) if id == RED_CHECK else _recovered(call, id)
    for id, verdict in verdicts.items():
        yield from _confirmation(call, id, verdict)
    if call.faults and 0 in call.rewrite_scores(call.moment.call):
        return  # A rewrite was to blame, and that rule learns from it.
    for id, fault in call.faults.items():
        if not call.store.forgotten(id):
            yield from _met(call, fault, verdicts.get(id, {}).get("called", 0) >= WARNED_AT)
    if may_be_a_check(call.step.command):
        yield from _working_checks(call)
        yield from _working_loaders(call)
    if not call.faults and call.failed and (check := call.failed.red_check()):
        # Only where to find it again: nearly every red check is followed by an edit, and never read.
        keep(call.notes.open, RED_CHECK, {**_place_of(call, check), "cues": awaited_cues([cue_of(check.name)])})


def _met(call: Call, fault: Diagnosis, called: bool) -> Iterator[Event]:
    id = fault.lesson.id
    is_plain_chore = is_chore(fault.lesson) and fault.known is not None  # The tool's own error says what to do.
    if stored.version_of(call.store, id, call.now) and not is_plain_chore and fault.lesson.kind != "rule":
        call.notes.met_now.append(id)
    lesson = yield from _sighting(call, fault, call.moment.call, called)
    if not is_plain_chore:
        keep(call.notes.open, id, _awaiting_a_fix(call, lesson, fault))


def _awaiting_a_fix(call: Call, lesson: Definition, fault: Diagnosis) -> Awaited:
    """A note that finds the failed operation again. Its cues are text that a call which does its job must hold."""
    operation = fault.operation
    mends = ["format"] if lesson.kind == "rule" else list(fault.known.mends) if fault.known else None
    cues = [call.step.kind if call.step.paths else cue_of(operation.name)]
    cues += () if lesson.hint.first else sign_cues(lesson.hint)
    if isinstance(operation, ShellOperation) and lesson.signature.startswith("timeout "):
        del cues[0]
    elif isinstance(operation, ShellOperation):
        cues += (*_PURPOSE_CUES.get(operation.purpose, ()), *sorted(operation.targets)[:2])
        cues += (" ".join(operation.command.args[:2]), *_FORMAT_CUES * (mends == ["format"] and lesson.kind != "rule"))
    note = {**_place_of(call, operation), "cues": awaited_cues(cues)}
    note |= {} if mends is None else {"mends": mends}
    return note | {"of": len(call.faults)} if lesson.kind == "rule" else note


def _place_of(call: Call, operation: Operation) -> Awaited:
    step = call.step
    return {
        "step": [step.at, step.call, step.status],
        "place": call.operations.index(operation),
        "call": call.moment.call,
    }


def _in_hindsight(call: Call) -> Iterator[Event]:
    from eidos.sources.lessons.environment_faults import mended

    note = call.notes.open[RED_CHECK]
    if (found := mended(call, note)) and not call.store.forgotten(found[0].lesson.id):
        lesson = yield from _sighting(call, found[0], note["call"], called=False)
        yield from _overcome(call, lesson, note, found[1])


def _sighting(call: Call, fault: Diagnosis, call_id: str, called: bool) -> Generator[Event, None, Definition]:
    """Record that a call met a lesson, and return the lesson as it then stands."""
    id, operation = fault.lesson.id, fault.operation
    known = stored.definition_of(call.store, id, call.now)
    foreseen = fault.lesson.kind != "rule" and (fault.known is None or fault.known.foreseen)
    lesson = _brought_up_to_date(known, fault.lesson) if known else _masked(fault.lesson)
    first_here = not isinstance(call.notes.seen.get(id), float)
    text = {"error": _shown(fault.line, 200), "call": _shown_call(operation.text, fault.line)} if first_here else {}
    if first_here and foreseen and lesson.kind in ("known", "learned", "unsure"):
        text["traits"] = mask_random("\n".join(sorted(operation.traits)))
    data = {"call": call_id, "seconds": round(fault.seconds, 1), "called": int(called)}
    if tokens := call.step.output_tokens // max(len(call.faults), 1):
        data["tokens"] = tokens
    if thread := call.scene.session.thread:  # A subagent may be another model.
        data["thread"] = thread
    yield _mark(call, lesson, "met", call.moment.key, data, text)
    if known and first_here and lesson.kind == "missing" and stored.marks_of(call.store, id, "clear", call.now, 1):
        yield _mark(call, lesson._replace(id=stored.relapses_key(lesson.scope)), "relapse", "", {}, {})
    if not foreseen:
        lesson = lesson._replace(trigger=(), unless=(), cue="")
    elif fault.lesson.trigger:
        lesson = triggers.generalised(lesson, _masked(fault.lesson).trigger)
    elif known and first_here and lesson.kind != "settled":
        lesson = _induced(call, lesson, Fix(signs=lesson.unless))
    if lesson != known:
        yield definition_event(call.moment.key, lesson, call.now)
    keep(call.notes.seen, id, float(call.now))
    wake(call, id)
    return lesson


def _brought_up_to_date(known: Definition, fresh: Definition) -> Definition:
    """A lesson that an earlier release stored as any other error takes on the wording of the fault that it is."""
    recognised = known.kind == "learned" and (fresh.kind != "learned" or (fresh.trigger and fresh.cue != known.cue))
    return _masked(fresh) if recognised else known


def _masked(lesson: Definition) -> Definition:
    """A lesson without any value that looks random, which may be a secret that redaction missed."""
    title, signature, trigger = (
        mask_random(lesson.title),
        mask_random(lesson.signature),
        map(mask_random, lesson.trigger),
    )
    hint = lesson.hint._replace(text=mask_random(lesson.hint.text))
    return lesson._replace(title=title, signature=signature, trigger=tuple(trigger), hint=hint)


def _shown(text: str, limit: int) -> str:
    return excerpt(mask_random(text[: limit + 4_096]), limit)


def _shown_call(call: str, error: str) -> str:
    """A long call is cut to its start and the part that its error names, or else its end."""
    if len(call := _shown(call, 4_000)) <= 200:
        return call
    words = sorted((word.strip("'\"`‘’“”:,.()[]") for word in error.split()), key=len, reverse=True)
    named = next((place for word in words if len(word) > 3 and (place := call.find(word)) >= 70), len(call))
    start = min(max(named - 50, 70), len(call) - 125)
    return f"{call[:70]} … {call[start : start + 125]}{'…' * (start + 125 < len(call))}"


def _induced(call: Call, lesson: Definition, fix: Fix) -> Definition:
    marks = stored.texts_of(call.store, lesson.id, "met", call.now, 2 * triggers.SIGHTINGS)
    sightings = [(mark.session, text["traits"].splitlines()) for mark, text in marks if "traits" in text]
    return triggers.induced(lesson, sightings[: triggers.SIGHTINGS], fix) if sightings else lesson


def _recovered(call: Call, id: str) -> Iterator[Event]:
    from eidos.sources.lessons.recovery import find_failure, recovery, spent

    lesson, note = stored.definition_of(call.store, id, call.now), call.notes.open[id]
    if id in call.faults:  # It failed again, so all that came between was in vain.
        if lesson and (back := find_failure(call, note)):
            yield from _overcome(call, lesson, note, spent(call, back))
        return
    found = recovery(call, lesson, note) if lesson else None
    if found is None or found.worked:
        del call.notes.open[id]
    if lesson and found and found.worked:
        yield from _overcome(call, lesson, note, found)
        if found.fix and found.fix.first and lesson.kind == "missing":
            yield from _clear(call, lesson)


def _overcome(call: Call, lesson: Definition, note: Awaited, found: "Recovery") -> Iterator[Event]:
    """Record what the way from a failure cost, which the lint rules of one run share, and the fix if there was one."""
    if found.seconds or found.tokens:
        share = note.get("of", 1)
        cost = {
            "call": note.get("call", ""),
            "seconds": round(found.seconds / share, 1),
            "tokens": found.tokens // share,
        }
        yield _mark(call, lesson, "cost", call.moment.key, cost, {})
    if found.fix is None or found.worked is None:
        return
    fix = found.fix._replace(text=mask_random(found.fix.text), signs=tuple(map(mask_random, found.fix.signs)))
    text = {**fix_text(fix), "call": _shown_call(found.worked.text, "")}
    yield _mark(call, lesson, "fixed", fix.key, {"fix": fix.key}, text)
    if lesson.kind == "settled" or not lesson.cue or (lesson.trigger and lesson.unless == fix.signs):
        return  # It needs no trigger, or this is one more vote for the fix in force.
    if version := stored.version_of(call.store, lesson.id, call.now):
        best = best_fix(call.store, version, call.now)
        revised = triggers.exempting(lesson if lesson.trigger else _induced(call, lesson, best), best)
        if revised != lesson:
            wake(call, lesson.id)
            yield definition_event(call.moment.key + "fixed", revised, call.now)


def _confirmation(call: Call, id: str, verdict: Mapping[str, Any]) -> Iterator[Event]:
    """Record what scoring saw: a trigger that ran clean, or a given fix that was followed and worked."""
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


def _working_checks(call: Call) -> Iterator[Event]:
    """Record each check that ran, as a fix for other sessions that do not know how to run one."""
    for check in call.facts.checks:
        if check.hook or check.tool.name in call.notes.ways or check.result in ("errored", "empty"):
            continue
        operation = next((one for one in call.operations if one.text == check.command and one.purpose), None)
        if isinstance(operation, ShellOperation) and went_well(call, operation) and not operation.written:
            from eidos.sources.lessons.spelling import usual_form

            keep(call.notes.ways, check.tool.name, 1)
            fix = Fix(f"Use {quoted(usual_form(operation))}", (f"does {operation.intent}",))
            project = call.scene.session.project
            ways = Definition(stored.working_commands_key(project, operation.purpose), project, "learned", "")
            yield _mark(call, ways, "way", fix.key, {"fix": fix.key}, fix_text(fix))


def _working_loaders(call: Call) -> Iterator[Event]:
    """Record each wrapper that loaded a passing check's variables, as a fix for sessions that lack one."""
    passed = {check.command for check in call.facts.checks if check.result == "passed"}
    for one in call.operations if passed else ():
        if isinstance(one, ShellOperation) and one.environment_loader and one.purpose and one.text in passed:
            from eidos.sources.lessons.spelling import spelt

            fix = Fix(f"Run it under {quoted(spelt(one.environment_loader))}", (f"with {one.command.wrappers[0]}",))
            project = call.scene.session.project
            ways = Definition(stored.working_loaders_key(project, one.purpose), project, "learned", "")
            yield _mark(call, ways, "way", fix.key, {"fix": fix.key}, fix_text(fix))


def _mark(
    call: Call, lesson: Definition, mark: str, what: str, data: Mapping[str, Any], text: Mapping[str, Any]
) -> Event:
    data = {**data, "session": call.scene.session.id}
    return Event(_key(call, lesson.id, mark, what), f"lesson.{mark}", call.now, lesson.scope, data, text, lesson.id)


def _key(call: Call, id: str, mark: str, what: str) -> str:
    return key_of(call.scene.session.harness, call.scene.session.id, id, mark, what)
