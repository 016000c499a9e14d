"""Lessons on the screen: the listing, and the evidence behind one."""

from collections.abc import Sequence
from typing import Any

from eidos.cli.output import cell, print_table, record_text, say, time_text
from eidos.config.project import project_name
from eidos.core.lessons import ADVISED, MEANINGS, Lesson
from eidos.core.text import counted
from eidos.core.times import iso
from eidos.store.lessons.catalog import describe
from eidos.store.log import Store
from eidos.store.queries import lessons as stored
from eidos.store.records import FOREVER

_SIGHTINGS = 5


def place_of(lesson: Lesson) -> str:
    """The project's short name, or the agent whose habit it is."""
    return project_name(lesson.project).removeprefix("agent:")


def print_lessons(lessons: Sequence[Lesson]) -> None:
    rows = []
    for number, one in enumerate(lessons, 1):
        style = "" if one.state in ADVISED or one.state == "proposed" else "dim"
        withheld = one.withheld and f"Withheld, as it removes a safeguard: {one.withheld}"
        fix = "\n".join(filter(None, (one.fix, withheld))) or "No fix is known yet"
        sessions = f"{one.sessions}/{one.project_sessions}" if one.sessions else "-"
        rows.append([cell(text, style) for text in (str(number), place_of(one), one.title, fix, sessions, one.state)])
    print_table((">#", "where", "keeps happening", "do this instead", ">sessions", "=state"), rows)


def evidence_of(store: Store, lesson: Lesson) -> dict[str, Any]:
    """A lesson as JSON data, with its trigger and the latest sessions that met it."""
    definition = stored.definition_of(store, lesson.id, FOREVER)
    sightings = [
        {"session": mark.session, "at": iso(mark.at), "call": text.get("call", ""), "error": text.get("error", "")}
        for mark, text in _sightings(store, lesson)
    ]
    trigger, unless = (definition.trigger, definition.unless) if definition else ((), ())
    return {**describe(lesson), "trigger": trigger, "unless": unless, "sightings": sightings}


def print_evidence(store: Store, lesson: Lesson) -> None:
    evidence = evidence_of(store, lesson)
    met = f"{lesson.sessions} of {counted(lesson.project_sessions, 'session')}, in {counted(lesson.calls, 'call')}"
    waiting = f" and {lesson.seconds / 60:.0f} min of waiting" * (lesson.seconds >= 60)
    unless = f"; unless: {', '.join(evidence['unless'])}" * bool(evidence["unless"])
    worked = f" (worked in {counted(lesson.fixed, 'session')})" * bool(lesson.fixed)
    facts = {
        "Fix": lesson.fix + worked if lesson.fix else "" if lesson.withheld else "none is known yet",
        "Withheld": lesson.withheld and f"{lesson.withheld} (it removes a safeguard)",
        "State": f"{lesson.state}: {MEANINGS[lesson.state]}",
        "Met in": met + waiting if lesson.calls else "",
        "Trigger": ", ".join(evidence["trigger"]) + unless or "none, so no call is predicted to fail",
        "Will fail": f"{record_text(lesson.fails)}, {lesson.fails.standing}",
        "Fix prevents": f"{record_text(lesson.prevents)}, {lesson.prevents.standing}",
    }
    say(f"{lesson.title} ({place_of(lesson)}, lesson {lesson.id})")
    for label, fact in facts.items():
        if fact:
            say(f"  {label:<13} {fact}")
    for mark, text in _sightings(store, lesson):
        say(f"\n  {time_text(mark.at)}  session {mark.session}")
        for part in filter(None, (text.get("call"), text.get("error"))):
            say(f"    {' '.join(part.split())}")
    if lesson.withheld or lesson.state == "proposed":
        say(f"\nTo put it in force: eidos lessons approve {lesson.id}")
    else:
        say(f"\nWrong? eidos lessons {'unmute' if lesson.state == 'muted' else 'mute'} {lesson.id}")


def _sightings(store: Store, lesson: Lesson) -> list[tuple[stored.Mark, Any]]:
    marks = stored.texts_of(store, lesson.id, "met", FOREVER, 20 * _SIGHTINGS)
    return [(mark, text) for mark, text in marks if text][:_SIGHTINGS]
