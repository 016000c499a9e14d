"""From a lesson's marks to its best fix and its state."""

from collections import Counter
from typing import NamedTuple

from eidos.core.confidence import Record
from eidos.lessons import shelf
from eidos.lessons.lesson import Definition, Fix, State, fix_from, fix_subject
from eidos.lessons.safeguards import removes_a_safeguard
from eidos.lessons.shelf import Mark, Version
from eidos.store.log import Store
from eidos.store.records import subject_record

RECENT = 40
FADES_AFTER = 20
PROVEN_AFTER = 3
_LONGEST_WAIT = 100


class Choice(NamedTuple):
    """A fix, the number of recent sessions in which it worked, and the store that worded it."""

    fix: Fix
    sessions: int = 0
    origin: str = ""


class Standing(NamedTuple):
    state: State
    title: str
    fix: Fix
    fixed: int
    withheld: Fix
    foreign: bool


def standing_of(store: Store, version: Version, at: float) -> Standing:
    lesson, user = version.definition, shelf.choices_on(store, version.definition.id)
    met = shelf.marks_of(store, lesson.id, "met", at, RECENT)
    sessions = len({mark.session for mark in met})
    best, withheld = _best_fix(store, version, sessions, at)
    if "fix" in user.text:
        own = Choice(fix_from(user.text), best.sessions, user.origin)
        best, withheld = (own, Fix()) if _allowed(store, own, by_user=True) else (best, own.fix)
    state: State
    if user.data.get("muted"):
        state = "muted"
    elif lesson.kind == "added" or user.data.get("approved") or user.text:
        state = "yours"
    elif lesson.kind == "proposed":
        state = "proposed"
    else:
        state = _earned(store, version, met, best, at)
    foreign = bool({version.origin, best.origin, user.origin} - {"", store.origin})
    return Standing(state, user.text.get("title", lesson.title), best.fix, best.sessions, withheld, foreign)


def cause_removed(met: list[Mark], clear: list[Mark], lesson: Definition) -> bool:
    """Whether the trigger has run clean since it last failed, for longer than it ever did before failing again.

    A missing tool needs one clean run. Any other trigger is a guess at the cause, and needs three.
    """
    streaks = [0]
    for _, was_met in sorted([(mark.at, True) for mark in met] + [(mark.at, False) for mark in clear]):
        if was_met:
            streaks.append(0)
        else:
            streaks[-1] += 1
    return streaks[-1] > max(streaks[:-1], default=0) * 2 and streaks[-1] >= (1 if lesson.kind == "missing" else 3)


def _earned(store: Store, version: Version, met: list[Mark], best: Choice, at: float) -> State:
    lesson, sessions = version.definition, len({mark.session for mark in met})
    # One session is enough where the call itself had to change: a step taken first has usually removed the cause.
    enough = 1 if best.sessions and not best.fix.first else 2 if best.fix.text else PROVEN_AFTER
    if sessions < enough:
        return "candidate"
    if cause_removed(met, shelf.marks_of(store, lesson.id, "clear", at, RECENT), lesson):
        return "cause removed"
    if _faded(store, lesson, met, sessions, at):
        return "faded"
    prevents = subject_record(store, fix_subject(lesson.id, lesson.scope), at)
    return "proven" if _proven(sessions, best.sessions, prevents) else "unproven"


def _proven(sessions: int, fixed: int, prevents: Record) -> bool:
    if prevents.accuracy is not None and prevents.accuracy < 0.5:
        return False
    return fixed >= 2 and max(sessions, fixed) >= PROVEN_AFTER


def _faded(store: Store, lesson: Definition, met: list[Mark], sessions: int, at: float) -> bool:
    """Age is counted in the project's sessions, and a rare lesson gets longer. Following the fix keeps it fresh."""
    last = max(mark.at for mark in (met[0], *shelf.marks_of(store, lesson.id, "fixed", at, 1)))
    idle = shelf.sessions_in(store, lesson.scope, last, at, _LONGEST_WAIT)
    if idle < FADES_AFTER or idle == _LONGEST_WAIT:
        return idle == _LONGEST_WAIT
    usual_gap = shelf.sessions_in(store, lesson.scope, met[-1].at, met[0].at, _LONGEST_WAIT * RECENT) / sessions
    return idle >= 4 * usual_gap


def _best_fix(store: Store, version: Version, sessions: int, at: float) -> tuple[Choice, Fix]:
    """What most often worked, if it may be advised, and what worked more often still but may not."""
    lesson = version.definition
    found = _tally(store, lesson.id, "fixed", at)
    worked = next((one.sessions for one in found if one.fix.signs == lesson.hint.signs), 0)
    ranked = [one for one in found if one.fix.text and (one.fix.signs != lesson.hint.signs or one.fix.swap)]
    if lesson.hint.text:  # What is known everywhere yields only to a fix that this project has really settled on.
        hint = Choice(lesson.hint, worked, version.origin)
        better = [one for one in ranked if one.fix.swap or one.sessions >= max(2, worked + 1, sessions / 3)]
        ranked = [*better, hint, *(one for one in ranked if one not in better)]
    if (way := _usual_way(store, lesson, at)) and (not ranked or way.sessions > ranked[0].sessions):
        ranked.insert(0, next((one for one in ranked if one.fix.signs == way.fix.signs), way))
    allowed = [one for one in ranked if _allowed(store, one, by_user=lesson.kind == "added")]
    withheld = next((one.fix for one in ranked if one not in allowed), Fix())
    return allowed[0] if allowed else Choice(Fix()), withheld


def _usual_way(store: Store, lesson: Definition, at: float) -> Choice | None:
    """How the project's other sessions do what this call was for."""
    if not lesson.purpose:
        return None
    ways = _tally(store, shelf.ways_id(lesson.scope, lesson.purpose), "way", at)
    return ways[0] if ways and ways[0].fix.text and f"does {lesson.intent}" not in ways[0].fix.signs else None


def _tally(store: Store, id: str, mark: str, at: float) -> list[Choice]:
    """The three fixes that worked in most sessions, each as it was last worded."""
    marks = shelf.marks_of(store, id, mark, at, RECENT)
    votes = Counter(fix for fix, _ in dict.fromkeys((one.fix, one.session) for one in marks))
    choices = []
    for fix, sessions in votes.most_common(3):
        text, origin = shelf.text_of(store, id, mark, next(one for one in marks if one.fix == fix))
        choices.append(Choice(fix_from(text), sessions, origin))
    return choices


def _allowed(store: Store, choice: Choice, by_user: bool) -> bool:
    """A teammate's approval is not this user's."""
    return (by_user and choice.origin == store.origin) or not removes_a_safeguard(choice.fix.text)
