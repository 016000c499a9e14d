"""From a lesson's marks to its state."""

from collections import Counter
from typing import NamedTuple

from eidos.core.confidence import Record
from eidos.core.lessons import Definition, Fix, LessonState, fails_subject, fix_from, fix_subject
from eidos.core.times import DAY
from eidos.store.lessons.fixes import RECENT, Choice, choose, is_allowed
from eidos.store.log import Store
from eidos.store.queries import lessons as stored
from eidos.store.queries.lessons import Mark, Version
from eidos.store.records import subject_record

FADES_AFTER = 20
PROVEN_AFTER = 3
_LONGEST_WAIT = 100
_NO_CAUSE = (
    "task failed",
    "run failed: command",
    "exited with code",
    "could not apply",
    ": found * error",
    "script failed",
)
_SLIP_AFTER = 5  # Sessions. What one session met, and none of so many after it, was a slip.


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
    best, withheld = choose(store, version, at)
    if "fix" in user.text:
        own = Choice(fix_from(user.text), 0 if "reworded" in user.data else best.sessions, user.origin)
        best, withheld = (own, Fix()) if is_allowed(store, own, by_user=True) else (best, own.fix)
    state: LessonState
    if user.data.get("muted"):
        state = "muted"
    elif lesson.kind == "added" or user.data.get("approved", user.text):
        state = "yours"
    elif lesson.kind == "proposed":
        state = "proposed"
    else:
        state = _earned(store, version, met, best, at)
    foreign = bool({version.origin, best.origin, user.origin} - {"", store.origin})
    return Assessment(
        state, user.text.get("title") or _title(store, lesson, at), best.fix, best.sessions, withheld, foreign
    )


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
    at = min(at, store.clock() + DAY)  # What is dated far ahead must not retire a lesson.
    if cause_removed(store, lesson, at):
        return "cause removed"
    if sessions == 1 and _was_a_slip(store, lesson, met[0], at):
        return "candidate"
    if _faded(store, lesson, met, sessions, at):
        return "faded" if sessions > 1 else "candidate"
    prevents = subject_record(store, fix_subject(lesson.id, lesson.scope), at)
    return "proven" if _proven(sessions, best.sessions, prevents) else "unproven"


def _was_a_slip(store: Store, lesson: Definition, met: Mark, at: float) -> bool:
    if len(stored.marks_of(store, lesson.id, "clear", at, PROVEN_AFTER)) == PROVEN_AFTER:
        return True
    followed = len(stored.marks_of(store, lesson.id, "fixed", at, 2)) > 1
    return not followed and stored.sessions_in(store, lesson.scope, met.at, at, _SLIP_AFTER) == _SLIP_AFTER


def _sessions_needed(lesson: Definition, best: Choice) -> float:
    """How many sessions must meet a lesson before it is advised.

    One is enough where the call itself had to change: a step taken first has usually removed the cause.
    """
    if lesson.kind == "rule":
        return PROVEN_AFTER
    if (lesson.kind == "unsure" and not best.sessions) or _names_no_cause(lesson):
        return float("inf")
    if best.fix.text:
        return 1 if best.sessions and not best.fix.first else 2
    # With no fix, a script's exception cannot be told from the work that the script was written for.
    return float("inf") if lesson.kind == "learned" and lesson.intent.endswith(" script") else PROVEN_AFTER


def _names_no_cause(lesson: Definition) -> bool:
    """Whether an earlier release stored a task runner's last line, or a conflict, as if it were an error."""
    return lesson.kind == "learned" and any(map(lesson.signature.__contains__, _NO_CAUSE))


def _proven(sessions: int, fixed: int, prevents: Record) -> bool:
    if prevents.accuracy is not None and prevents.accuracy < 0.5:
        return False
    return fixed >= 2 and max(sessions, fixed) >= PROVEN_AFTER


def _faded(store: Store, lesson: Definition, met: list[Mark], sessions: int, at: float) -> bool:
    """Whether the later sessions have left it behind. A rare or a much met lesson gets longer."""
    last = max(mark.at for mark in (met[0], *stored.marks_of(store, lesson.id, "fixed", at, 1)))
    idle = stored.sessions_in(store, lesson.scope, last, at, _LONGEST_WAIT)
    if idle < FADES_AFTER or idle == _LONGEST_WAIT:
        return idle == _LONGEST_WAIT
    usual_gap = stored.sessions_in(store, lesson.scope, met[-1].at, met[0].at, _LONGEST_WAIT * RECENT) / sessions
    return idle >= 4 * max(usual_gap, sessions)
