"""Lessons on the screen: the listing, and the evidence behind one."""

from collections.abc import Sequence

from eidos.cli.output import cell, print_table, record_text, say, time_text
from eidos.core.lessons import ADVISED, MEANINGS
from eidos.core.text import counted
from eidos.store.lessons.catalog import Lesson
from eidos.store.log import Store
from eidos.views.lessons import cost_of, episodes, evidence_of, place_of


def print_lessons(lessons: Sequence[Lesson]) -> None:
    rows = []
    for number, one in enumerate(lessons, 1):
        style = "" if one.state in ADVISED or one.state == "proposed" else "dim"
        withheld = one.withheld and f"Withheld, as it removes a safeguard: {one.withheld}"
        fix = "\n".join(filter(None, (one.fix, withheld))) or "No fix is known yet"
        sessions = f"{one.sessions}/{one.project_sessions}" if one.sessions else "-"
        rows.append([cell(text, style) for text in (str(number), place_of(one), one.title, fix, sessions, one.state)])
    print_table((">#", "=where", "keeps happening", "do this instead", ">sessions", "=state"), rows)


def print_evidence(store: Store, lesson: Lesson) -> None:
    evidence = evidence_of(store, lesson)
    met = f"{lesson.sessions} of {counted(lesson.project_sessions, 'session')}, at a cost of {cost_of([lesson])}"
    unless = f"; unless: {', '.join(evidence['unless'])}" * bool(evidence["unless"])
    worked = f" (worked in {counted(lesson.fixed, 'session')})" * bool(lesson.fixed)
    facts = {
        "Fix": lesson.fix + worked if lesson.fix else "" if lesson.withheld else "none is known yet",
        "Withheld": lesson.withheld and f"{lesson.withheld} (it removes a safeguard)",
        "State": f"{lesson.state}: {MEANINGS[lesson.state]}",
        "Met in": met if lesson.calls else "",
        "Trigger": ", ".join(evidence["trigger"]) + unless or "none, so no call is predicted to fail",
        "Will fail": f"{record_text(lesson.fails)}, {lesson.fails.standing}",
        "Fix prevents": f"{record_text(lesson.prevents)}, {lesson.prevents.standing}",
    }
    say(f"{lesson.title} ({place_of(lesson)}, lesson {lesson.id})")
    for label, fact in facts.items():
        if fact:
            say(f"  {label:<13} {fact}")
    for episode in episodes(store, lesson):
        say(f"\n  {time_text(episode.at)}  session {episode.session}")
        fix = episode.fix * (lesson.kind != "rule")
        parts = {"Failed": episode.call, "Error": episode.error, "Fix": fix, "Worked": episode.worked}
        for label, part in parts.items():
            if part:
                say(f"    {label:<7} {' '.join(part.split())}")
    if lesson.withheld or lesson.state == "proposed":
        say(f"\nTo put it in force: eidos lessons approve {lesson.id}")
    else:
        say(f"\nWrong? eidos lessons {'unmute' if lesson.state == 'muted' else 'mute'} {lesson.id}")
