"""From a lesson's marks to its best fix and its state."""

from collections import Counter
from typing import NamedTuple

from eidos.core.confidence import Record
from eidos.core.lessons import Definition, Fix, LessonState, fails_subject, fix_from, fix_subject
from eidos.core.safeguards import removes_a_safeguard
from eidos.store.log import Store
from eidos.store.queries import lessons as stored
from eidos.store.queries.lessons import Mark, Version
from eidos.store.records import subject_record

RECENT = 40
FADES_AFTER = 20
PROVEN_AFTER = 3
_LONGEST_WAIT = 100
_SETTLED_SHARE = 0.25  # Of the sessions that met a fault. A fix that worked in fewer was luck.


class Choice(NamedTuple):
    """A fix, the number of recent sessions in which it worked, and the store that worded it."""

    fix: Fix
    sessions: int = 0
    origin: str = ""


class Assessment(NamedTuple):
    state: LessonState
    title: str
    fix: Fix
    fixed: int
    withheld: Fix
    foreign: bool


def assess(store: Store, version: Version, at: float) -> Assessment:
    lesson, user = version.definition, stored.choices_on(store, version.definition.id)
    met = stored.marks_of(store, lesson.id, "met", at, RECENT)
    sessions = len({mark.session for mark in met})
    best, withheld = _best_fix(store, version, sessions, at)
    if "fix" in user.text:
        own = Choice(fix_from(user.text), best.sessions, user.origin)
        best, withheld = (own, Fix()) if _allowed(store, own, by_user=True) else (best, own.fix)
    state: LessonState
    if user.data.get("muted"):
        state = "muted"
    elif lesson.kind == "added" or user.data.get("approved") or user.text:
        state = "yours"
    elif lesson.kind == "proposed":
        state = "proposed"
    else:
        state = _earned(store, version, met, best, at)
    foreign = bool({version.origin, best.origin, user.origin} - {"", store.origin})
    return Assessment(
        state, user.text.get("title") or _title(store, lesson, at), best.fix, best.sessions, withheld, foreign
    )


def best_fix(store: Store, version: Version, at: float) -> Fix:
    """What was learned to work, whatever the lesson's state and the user's wording. Failing that, what is withheld."""
    sessions = {mark.session for mark in stored.marks_of(store, version.definition.id, "met", at, RECENT)}
    best, withheld = _best_fix(store, version, len(sessions), at)
    return best.fix if best.fix.text else withheld


def first_steps(store: Store, lesson: Definition, at: float) -> list[Fix]:
    """Every step before the call that is said or seen to help, whether or not it may be advised."""
    fixes = (lesson.hint, *(one.fix for one in _tally(store, lesson.id, "fixed", at)))
    return [fix for fix in fixes if fix.first and fix.signs and not fix.signs[0].startswith("calls ")]


def cause_removed(store: Store, lesson: Definition, at: float) -> bool:
    """Whether the trigger has run clean since it last failed, for longer than it ever did before failing again.

    A missing tool needs one clean session, or three where installs are seen not to last, as in fresh containers.
    Any other trigger is a guess at the cause: it needs three, and must have been right more often than not.
    """
    met = stored.marks_of(store, lesson.id, "met", at, 1)
    clear = stored.marks_of(store, lesson.id, "clear", at, 1)
    if not met or not clear or clear[0].at < met[0].at:
        return False
    met, clear = (stored.marks_of(store, lesson.id, mark, at, RECENT) for mark in ("met", "clear"))
    streaks = Counter(sum(one.at > mark.at for one in met) for mark in clear if mark.at >= met[-1].at)
    since = streaks.pop(0)
    if since <= 2 * max(streaks.values(), default=0):
        return False
    if lesson.kind == "missing":
        return since >= 3 or len(stored.marks_of(store, stored.relapses_key(lesson.scope), "relapse", at, 2)) < 2
    return since >= 3 and subject_record(store, fails_subject(lesson.id, lesson.scope), met[0].at, 0.5).confidence > 0.5


def _title(store: Store, lesson: Definition, at: float) -> str:
    """A tool that is there more often than not must not be called missing."""
    if (
        lesson.kind == "missing"
        and subject_record(store, fails_subject(lesson.id, lesson.scope), at).standing == "review"
    ):
        return f"{lesson.title} in some sessions"
    return lesson.title


def _earned(store: Store, version: Version, met: list[Mark], best: Choice, at: float) -> LessonState:
    lesson, sessions = version.definition, len({mark.session for mark in met})
    if sessions < _sessions_needed(lesson, best):
        return "candidate"
    if cause_removed(store, lesson, at):
        return "cause removed"
    if sessions == 1 and len(stored.marks_of(store, lesson.id, "clear", at, PROVEN_AFTER)) == PROVEN_AFTER:
        return "candidate"  # It was a slip.
    if _faded(store, lesson, met, sessions, at):
        return "faded" if sessions > 1 else "candidate"
    prevents = subject_record(store, fix_subject(lesson.id, lesson.scope), at)
    return "proven" if _proven(sessions, best.sessions, prevents) else "unproven"


def _sessions_needed(lesson: Definition, best: Choice) -> float:
    """One is enough where the call itself had to change: a step taken first has usually removed the cause."""
    if best.fix.text:
        return 1 if best.sessions and not best.fix.first else 2
    # With no fix, a script's exception cannot be told from the work that the script was written for.
    return float("inf") if lesson.kind == "learned" and lesson.intent.endswith(" script") else PROVEN_AFTER


def _proven(sessions: int, fixed: int, prevents: Record) -> bool:
    if prevents.accuracy is not None and prevents.accuracy < 0.5:
        return False
    return fixed >= 2 and max(sessions, fixed) >= PROVEN_AFTER


def _faded(store: Store, lesson: Definition, met: list[Mark], sessions: int, at: float) -> bool:
    """Age is counted in the project's sessions, and a rare lesson gets longer. Following the fix keeps it fresh."""
    last = max(mark.at for mark in (met[0], *stored.marks_of(store, lesson.id, "fixed", at, 1)))
    idle = stored.sessions_in(store, lesson.scope, last, at, _LONGEST_WAIT)
    if idle < FADES_AFTER or idle == _LONGEST_WAIT:
        return idle == _LONGEST_WAIT
    usual_gap = stored.sessions_in(store, lesson.scope, met[-1].at, met[0].at, _LONGEST_WAIT * RECENT) / sessions
    return idle >= 4 * usual_gap


def _best_fix(store: Store, version: Version, sessions: int, at: float) -> tuple[Choice, Fix]:
    """What most often worked, if it may be advised, and what worked more often still but may not."""
    lesson = version.definition
    found = [one for one in _tally(store, lesson.id, "fixed", at) if one.fix.text]
    hint = next((one for one in found if one.fix.signs == lesson.hint.signs), Choice(lesson.hint, 0, version.origin))
    ranked = [one for one in found if one is not hint and one.sessions >= _SETTLED_SHARE * sessions]
    way = _usual_way(store, lesson, at) if sessions > 1 or lesson.kind == "missing" else None
    if way and (not ranked or way.sessions > ranked[0].sessions):
        ranked.insert(0, next((one for one in found if one.fix.signs == way.fix.signs), way))
    if lesson.hint.text:
        better = [one for one in ranked if _beats(one, hint, lesson)]
        ranked = [*better, hint, *(one for one in ranked if one not in better)]
    allowed = [one for one in ranked if _allowed(store, one, by_user=lesson.kind == "added")]
    withheld = next((one.fix for one in ranked if one not in allowed), Fix())
    return allowed[0] if allowed else Choice(Fix()), withheld


def _beats(found: Choice, hint: Choice, lesson: Definition) -> bool:
    """What is known everywhere yields only to a fix that this project has really settled on."""
    if lesson.kind == "missing" and not hint.fix.signs:
        return True  # The hint only says to install it.
    if lesson.kind != "missing" and found.fix.first:
        return False  # Much happens between two tries, and most of it is beside the point.
    return found.sessions > max(hint.sessions, not found.fix.swap)


def _usual_way(store: Store, lesson: Definition, at: float) -> Choice | None:
    """How the project's other sessions do what this call was for. Two builds seldom build the same thing."""
    if not lesson.purpose or (lesson.purpose == "build" and lesson.kind != "missing"):
        return None
    ways = _tally(store, stored.working_commands_key(lesson.scope, lesson.purpose), "way", at)
    if not ways or not ways[0].fix.text:
        return None
    own = next((one.sessions for one in ways if f"does {lesson.intent}" in one.fix.signs), 0)
    misplaced = lesson.signature.startswith("no script ")  # The same script, by the path that others use.
    return ways[0] if misplaced or own < _SETTLED_SHARE * ways[0].sessions else None


def _tally(store: Store, id: str, mark: str, at: float) -> list[Choice]:
    """The three fixes that worked in most sessions, each as it was last worded."""
    marks = stored.marks_of(store, id, mark, at, RECENT)
    tallied = store.cache.get(("tally", id, mark))
    if tallied is None or tallied[0] != marks:
        tallied = store.cache["tally", id, mark] = marks, _most_voted(store, id, mark, marks)
    choices: list[Choice] = tallied[1]
    return choices


def _most_voted(store: Store, id: str, mark: str, marks: list[Mark]) -> list[Choice]:
    votes = Counter(fix for fix, _ in dict.fromkeys((one.fix, one.session) for one in marks))
    choices = []
    for fix, sessions in votes.most_common(3):
        text, origin = stored.text_of(store, id, mark, next(one for one in marks if one.fix == fix))
        choices.append(Choice(fix_from(text), sessions, origin))
    return choices


def _allowed(store: Store, choice: Choice, by_user: bool) -> bool:
    """A teammate's approval is not this user's."""
    return (by_user and choice.origin == store.origin) or not removes_a_safeguard(choice.fix.text)
