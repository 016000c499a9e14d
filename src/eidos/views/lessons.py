"""Lessons as a person sees them: which are worth a report, what each cost, and the evidence behind one."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from eidos.config.project import project_name
from eidos.core.lessons import ADVISED
from eidos.core.text import counted
from eidos.core.times import iso
from eidos.store.lessons import catalog
from eidos.store.lessons.catalog import Lesson
from eidos.store.log import Store
from eidos.store.queries import lessons as stored
from eidos.store.records import FOREVER

_MOST_RULES_FIRST = 3
_EPISODES = 5
_MARKS_READ = 100


class FailureAndFix(NamedTuple):
    """One session's failing `call` and its `error`, with the `fix` that followed and the call that then `worked`."""

    session: str
    at: float
    call: str
    error: str
    fix: str = ""
    worked: str = ""


def repeats_and_chores(store: Store, projects: catalog.Projects) -> tuple[list[Lesson], list[Lesson]]:
    """The lessons in force that came back, costliest first, and apart from them those of the edit and read tools."""
    lessons = [one for one in catalog.list_lessons(store, projects) if one.state in ADVISED and _came_back(one)]
    repeats = catalog.without_twins(store, [one for one in lessons if not one.chore])
    return _varied(repeats), [one for one in lessons if one.chore]


def place_of(lesson: Lesson) -> str:
    """The project's short name, or the agent whose habit it is."""
    return project_name(lesson.project).removeprefix("agent:")


def cost_of(lessons: Sequence[Lesson]) -> str:
    """What lessons cost together, as in "12 calls, 4 min and 31k tokens"."""
    minutes, tokens = round(sum(one.seconds for one in lessons) / 60), sum(one.tokens for one in lessons)
    parts = [counted(sum(one.calls for one in lessons), "call")]
    parts += [f"{minutes:,} min"] * bool(minutes) + [f"{round(tokens / 1000):,}k tokens"] * (tokens >= 1000)
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))


def episodes(store: Store, lesson: Lesson) -> list[FailureAndFix]:
    """The latest sessions that met a lesson. One that found a fix is always among them, if there is one."""
    fixed = stored.texts_of(store, lesson.id, "fixed", FOREVER, _MARKS_READ)
    found = []
    for mark, text in stored.texts_of(store, lesson.id, "met", FOREVER, _MARKS_READ):
        after = [then for later, then in fixed if later.session == mark.session and later.at >= mark.at] or [{}]
        if text:
            shown = (text.get("call", ""), text.get("error", ""), after[-1].get("fix", ""), after[-1].get("call", ""))
            found.append(FailureAndFix(mark.session, mark.at, *shown))
    latest = found[:_EPISODES]
    mended = [] if any(one.worked for one in latest) else [one for one in found if one.worked][:1]
    return latest[: _EPISODES - len(mended)] + mended


def evidence_of(store: Store, lesson: Lesson) -> dict[str, Any]:
    """A lesson as JSON data, with its trigger and the latest sessions that met it."""
    definition = stored.definition_of(store, lesson.id, FOREVER)
    trigger, unless = (definition.trigger, definition.unless) if definition else ((), ())
    sightings = [{**one._asdict(), "at": iso(one.at)} for one in episodes(store, lesson)]
    return {**catalog.describe(lesson), "trigger": trigger, "unless": unless, "sightings": sightings}


def _varied(lessons: list[Lesson]) -> list[Lesson]:
    """The lessons with a project's further lint rules behind its other frequent faults, which they would crowd out."""
    rules: Counter[str] = Counter()
    first, later = list[Lesson](), list[Lesson]()
    for one in lessons:
        rules[one.project] += one.kind == "rule"
        crowds = rules[one.project] > _MOST_RULES_FIRST if one.kind == "rule" else not one.fix or one.sessions < 3
        (later if crowds and rules[one.project] > _MOST_RULES_FIRST else first).append(one)
    return first + later


def _came_back(lesson: Lesson) -> bool:
    """Whether a lesson recurred often enough to report.

    Two sessions are enough, unless the only fix is a guess from one of them.
    """
    if lesson.state == "yours":
        return bool(lesson.calls)
    return lesson.sessions > 2 or (lesson.sessions == 2 and (lesson.kind != "learned" or lesson.fixed > 1))
