"""Lessons as people and other sources read them. Call these inside `store.reading()`."""

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from eidos.config.project import project_id, project_name
from eidos.core.confidence import WINDOW, Record, record_of
from eidos.core.errors import BadInput
from eidos.core.events import EVERYWHERE, ulid
from eidos.core.lessons import ADVISED, SOURCE, WARNED_AT, LessonKind, LessonState, fails_subject, fix_subject, is_chore
from eidos.core.steps import Session, Step
from eidos.core.text import excerpt
from eidos.store.lessons.states import assess
from eidos.store.log import Store, to_json
from eidos.store.projections.predictions import subject_pool
from eidos.store.queries import lessons as stored
from eidos.store.queries.lesson_cues import scopes_of
from eidos.store.records import FOREVER, find_predictions, subject_record

SECONDS_A_CALL, TOKENS_A_CALL = 60.0, 6_000.0  # What weighs as much as one failed call, in a ranking.
_MOST_A_SESSION = 1.5
_SHORTEST_ID = 4
_LESSONS_COMPARED, _CALLS_COMPARED, _TWINS_SHARE = 20, 500, 0.8
_AMONG = "IN (SELECT value FROM json_each(?))"
_COST = """SELECT count(DISTINCT CASE mark WHEN 'met' THEN session END), total(mark = 'met'), total(seconds),
    total(tokens), max(CASE mark WHEN 'met' THEN at END)
    FROM lesson_marks WHERE lesson = ? AND mark IN ('met', 'cost')"""

Projects = str | Collection[str] | None  # One, several, or all.


class RepeatScore(NamedTuple):
    """How many repeats there were, and how many of them were predicted (`called`).

    A repeat is a call that met a lesson which an earlier session had met.
    """

    called: int
    repeats: int
    false_alarms: int


class Lesson(NamedTuple):
    """A lesson as people see it.

    project   Its scope: a project's id, "agent:NAME" for a habit that an agent has everywhere, or "*".
    title     What keeps happening. `fix` is what to do instead, and is empty where nothing is known to work.
    state     A "candidate" has too little evidence to be listed. Only "yours", "proven" and "unproven" are advised.
    sessions  How many met it, of `project_sessions`. `fixed` of them found the fix.
    calls     How many failed. `seconds` and `tokens` went on those calls and on the way to the recovery.
    fails     The record of "this call will fail". `prevents` is that of "this fix prevents it".
    swap      A rewrite rule's pattern and replacement, where the fix is that mechanical.
    withheld  A fix that worked but removes a safeguard. It is advised only once the user approves it.
    foreign   Its words were written on another machine.
    chore     It is about the edit and read tools, and not about the project.
    """

    id: str
    project: str
    title: str
    fix: str
    state: LessonState
    sessions: int
    project_sessions: int
    calls: int
    seconds: float
    fixed: int
    fails: Record
    prevents: Record
    swap: tuple[str, str] | None
    withheld: str
    last_met: float | None
    foreign: bool
    tokens: int = 0
    chore: bool = False
    kind: LessonKind = "learned"


def list_lessons(store: Store, project: Projects = None, *, everything: bool = False) -> list[Lesson]:
    """The lessons in the order of `rank`.

    A `project` brings its own, those of the agents that worked in it, and those that hold everywhere.
    Candidates are left out unless `everything` is asked for.
    """
    where, scopes = _within(store, project)
    ids = [id for (id,) in store.db.execute(f"SELECT DISTINCT id FROM lessons WHERE {where}", scopes)]
    lessons = (one for id in ids if (one := read_lesson(store, id)) and (everything or one.state != "candidate"))
    listed: dict[tuple[str, ...], Lesson] = {}
    for one in sorted(lessons, key=rank):  # Projects that were joined may each have brought the same lesson.
        is_own = everything or one.state in ("yours", "muted", "proposed")
        listed.setdefault((one.id,) if is_own else (one.project, one.title), one)
    return list(listed.values())


def without_twins(store: Store, lessons: Sequence[Lesson]) -> list[Lesson]:
    """Keep one of any two lessons that the same calls met.

    One call can meet two lessons, as a timeout and a watch mode. Of such twins, keep the one more often fixed.
    """
    query = "SELECT session, call FROM lesson_marks WHERE lesson = ? AND mark = 'met' ORDER BY at DESC LIMIT ?"
    met = {one.id: set(store.db.execute(query, (one.id, _CALLS_COMPARED))) for one in lessons[:_LESSONS_COMPARED]}
    kept: list[str] = []
    for one in sorted(lessons[:_LESSONS_COMPARED], key=lambda one: -one.fixed):
        if one.kind == "rule" or not any(len(met[one.id] & met[id]) > _TWINS_SHARE * len(met[one.id]) for id in kept):
            kept.append(one.id)
    return [one for one in lessons if one.id in kept or one.id not in met]


def waste(lesson: Lesson) -> float:
    """What a lesson cost, in calls: its failures, and the time and tokens until the recoveries.

    No session counts for more than a few, so that what keeps coming back outranks one bad afternoon.
    """
    retries = min(lesson.calls - lesson.sessions, lesson.sessions) / 2
    detour = lesson.seconds / SECONDS_A_CALL + lesson.tokens / TOKENS_A_CALL
    return lesson.sessions + retries + min(detour, _MOST_A_SESSION * lesson.sessions)


def rank(lesson: Lesson) -> tuple[bool, bool, float, str, str]:
    """The order of a listing: those in force, the project's own before chores, then by the cost that can be saved."""
    can_be_saved = 1.0 if lesson.fix else 0.6 if lesson.withheld else 0.4
    return lesson.state not in ADVISED, lesson.chore, -waste(lesson) * can_be_saved, lesson.title, lesson.id


def read_lesson(store: Store, id: str, at: float = FOREVER, since: float = -1) -> Lesson | None:
    """A lesson as it stood at a time. Its sessions, calls and seconds are counted after `since`."""
    if (version := stored.version_of(store, id, at)) is None:
        return None
    scope, assessment = version.definition.scope, assess(store, version, at)
    query = f"{_COST} AND at <= ? AND at > ?"
    sessions, calls, seconds, tokens, last = store.db.execute(query, (id, at, since)).fetchone()
    reworded = stored.choices_on(store, id).data.get("reworded")
    (fixed,) = store.db.execute(
        """SELECT count(DISTINCT session) FROM lesson_marks
        WHERE lesson = ? AND mark = 'fixed' AND at <= ? AND at > ? AND fix = ?""",
        (id, at, max(since, reworded or -1), assessment.fix.key),
    ).fetchone()
    return Lesson(
        id=id,
        project=scope,
        title=assessment.title,
        fix=assessment.fix.text,
        state=assessment.state,
        sessions=sessions,
        project_sessions=max(stored.sessions_in(store, scope, since, at), sessions),
        calls=int(calls),
        seconds=seconds,
        fixed=max(fixed, assessment.fixed),
        fails=subject_record(store, fails_subject(id, scope), at),
        prevents=_fix_record(store, id, scope, at, reworded),
        swap=assessment.fix.swap,
        withheld=assessment.withheld.text,
        last_met=last,
        foreign=assessment.foreign,
        tokens=int(tokens),
        chore=is_chore(version.definition),
        kind=version.definition.kind,
    )


def counted_in(store: Store, lesson: Lesson, projects: Collection[str], known: int) -> Lesson:
    """A lesson that spans projects, with the cost that it had in some of them, which have `known` sessions."""
    query = f"{_COST} AND session IN (SELECT id FROM sessions WHERE project {_AMONG})"
    sessions, calls, seconds, tokens, last = store.db.execute(query, (lesson.id, to_json(list(projects)))).fetchone()
    return lesson._replace(
        sessions=sessions,
        project_sessions=min(lesson.project_sessions, known),
        calls=int(calls),
        seconds=seconds,
        tokens=int(tokens),
        fixed=min(lesson.fixed, sessions),
        last_met=last,
    )


def scoreboard(store: Store, project: Projects = None, since: float = -1) -> RepeatScore:
    """Count the repeats, those that were predicted, and the false alarms.

    A false alarm is a call that was predicted to fail, at one half or more, and met none of those lessons.
    """
    where, scopes = _within(store, project)
    # An agent's lessons span projects, but only these projects' sessions count.
    own = "1" if project is None else f"met.session IN (SELECT id FROM sessions WHERE project {_AMONG})"
    repeats, called = store.db.execute(
        f"""WITH met AS (SELECT * FROM lesson_marks WHERE mark = 'met' AND {where} AND at > ?),
        earliest AS (SELECT lesson, session, min(at) FROM met GROUP BY +lesson)
        SELECT count(*), total(called) FROM (
            SELECT max(called) AS called FROM met JOIN earliest USING (lesson) WHERE met.session != earliest.session
            AND {own} GROUP BY met.session, call)""",
        (*scopes, since, *scopes),
    ).fetchone()
    (false_alarms,) = store.db.execute(
        f"""SELECT count(*) FROM (SELECT 1 FROM predictions
        WHERE {where} AND +source = ? AND moment = 'before' AND confidence >= ? AND id >= ?
        GROUP BY +session, call HAVING max(accuracy) = 0)""",
        (*scopes, SOURCE, WARNED_AT, ulid(since, "0")),
    ).fetchone()
    return RepeatScore(int(called), repeats, false_alarms)


def remember_listing(store: Store, lessons: Iterable[Lesson]) -> None:
    """Let `eidos why 2` and `eidos lessons mute 2` mean the second of these. Call it outside `store.reading()`."""
    with store.writing():
        store.set_local("lessons.listing", [one.id for one in lessons])


def find_lesson(store: Store, name: str) -> Lesson | None:
    """Find a lesson by its number in the last listing, its id, or the start of its id."""
    name = name.strip().lower()
    listing: list[str] = store.local("lessons.listing", [])
    if name.isdecimal() and len(name) <= _SHORTEST_ID and 1 <= int(name) <= len(listing):
        return read_lesson(store, listing[int(name) - 1])
    if len(name) < _SHORTEST_ID or not name.isascii():
        return None
    ids = store.db.execute(
        "SELECT DISTINCT id FROM lessons WHERE id >= ?1 AND id < ?1 || 'g' LIMIT 2", [name]
    ).fetchall()
    if len(ids) > 1:
        raise BadInput(f"more than one lesson's id starts with {name!r}", "Give more of it.")
    return read_lesson(store, ids[0][0]) if ids else None


def get_lesson(store: Store, name: str) -> Lesson:
    if (lesson := find_lesson(store, name)) is None:
        raise BadInput(f"no lesson has the number or id {excerpt(name, 40)!r}", "List them with: eidos lessons")
    return lesson


def projects(store: Store) -> set[str]:
    """The ids of the projects that have sessions or lessons."""
    return {id for (id,) in store.db.execute("SELECT project FROM sessions UNION SELECT scope FROM lessons")}


def project_named(store: Store, name: str) -> str:
    """The id of the project that a user means by a folder, an id or a short name."""
    known, folder = projects(store), project_id(name)
    if name in known or folder in known:
        return name if name in known else folder
    named = sorted(id for id in known if project_name(id).removeprefix("agent:").lower() == name.lower())
    if len(named) > 1:
        raise BadInput(f"more than one project is called {name!r}", f"Give one of: {', '.join(named)}")
    if not named and not os.path.isdir(name):
        raise BadInput(f"no project is called {excerpt(name, 80)!r}", "See them all with: eidos projects")
    return named[0] if named else folder


def lessons_matching(store: Store, session: Session, step: Step, at: float) -> list[Lesson]:
    """The lessons in force at a time that a finished step met. The store need not have seen the step."""
    ids = stored.met_by(store, scopes_of(session), session.id, step, at)
    return [one for id in ids if (one := read_lesson(store, id, at)) and one.state in ADVISED]


def describe(lesson: Lesson) -> Mapping[str, Any]:
    """A lesson as JSON data."""
    from eidos.core.times import iso

    fields = {**lesson._asdict(), "fails": lesson.fails._asdict(), "prevents": lesson.prevents._asdict()}
    return {**fields, "last_met": None if lesson.last_met is None else iso(lesson.last_met)}


def _fix_record(store: Store, id: str, scope: str, at: float, reworded: float | None) -> Record:
    """A fix that the user reworded does not inherit the scores of the one before it."""
    if reworded is None:
        return subject_record(store, fix_subject(id, scope), at)
    where = "counted AND pool = ? AND created_at > ? AND observed_at <= ?"
    pool = subject_pool(store, fix_subject(id, scope))
    scored = find_predictions(store, where, pool, reworded, at, order="observed_at DESC", limit=WINDOW)
    return record_of([one.accuracy or 0.0 for one in scored])


def _within(store: Store, project: Projects) -> tuple[str, Sequence[str]]:
    if project is None:
        return "1", ()
    projects = [project] if isinstance(project, str) else list(project)
    query = f"SELECT DISTINCT 'agent:' || coalesce(nullif(agent, ''), harness) FROM sessions WHERE project {_AMONG}"
    agents = [agent for (agent,) in store.db.execute(query, [to_json(projects)])]
    return f"scope {_AMONG}", [to_json([*projects, EVERYWHERE, *agents])]
