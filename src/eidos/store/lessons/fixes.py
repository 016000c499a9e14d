"""Choosing a lesson's fix from those that were seen to work."""

from collections import Counter
from typing import NamedTuple

from eidos.core.harm import does_harm
from eidos.core.lessons import Definition, Fix, fix_from, is_chore
from eidos.core.safeguards import weakens_protection
from eidos.core.text import quoted
from eidos.store.log import Store
from eidos.store.queries import lessons as stored
from eidos.store.queries.lessons import Mark, Version

RECENT = 40
_SETTLED_SHARE = 0.25  # Of the sessions that met a fault. A fix that worked in fewer was luck.
_WORDINGS_COMPARED = 5


class Choice(NamedTuple):
    """A fix, the number of recent sessions in which it worked, and the store that worded it."""

    fix: Fix
    sessions: int = 0
    origin: str = ""


def choose(store: Store, version: Version, at: float) -> tuple[Choice, Fix]:
    """The fix to advise, and one that worked more often still but is withheld. Either may be empty."""
    lesson = version.definition
    ranked = [one for one in _ranked(store, version, at) if not _is_contradicted(store, lesson, one, at)]
    allowed = [one for one in ranked if is_allowed(store, one, by_user=lesson.kind == "added")]
    withheld = next((one.fix for one in ranked if one not in allowed), Fix())
    return _with_second_step(allowed) if allowed else Choice(Fix()), withheld


def best_fix(store: Store, version: Version, at: float) -> Fix:
    """What was learned to work, whatever the lesson's state and the user's wording. Failing that, what is withheld."""
    best, withheld = choose(store, version, at)
    return best.fix if best.fix.text else withheld


def first_steps(store: Store, lesson: Definition, at: float) -> list[Fix]:
    """Every step before the call that is said or seen to help, whether or not it may be advised."""
    fixes = (lesson.hint, *(one.fix for one in _tally(store, lesson.id, "fixed", at)))
    return [fix for fix in fixes if fix.first and fix.signs and not fix.signs[0].startswith("calls ")]


def is_allowed(store: Store, choice: Choice, by_user: bool) -> bool:
    """Whether a fix removes no safeguard, or is this user's own word. A teammate's approval is not this user's."""
    return (by_user and choice.origin == store.origin) or not weakens_protection(choice.fix)


def _ranked(store: Store, version: Version, at: float) -> list[Choice]:
    """The harmless fixes that the project has settled on and the stock one, best first."""
    lesson = version.definition
    sessions = len({mark.session for mark in stored.marks_of(store, lesson.id, "met", at, RECENT)})
    found = [one for one in _tally(store, lesson.id, "fixed", at) if one.fix.text and not does_harm(one.fix, lesson)]
    hint = next((one for one in found if one.fix.signs == lesson.hint.signs), Choice(lesson.hint, 0, version.origin))
    ranked = [one for one in found if one is not hint and _is_settled(one, lesson, sessions)]
    way = _usual_way(store, lesson, at) if sessions > 1 or lesson.kind == "missing" else None
    if way and (not ranked or way.sessions > ranked[0].sessions):
        same = next((one for one in found if one.fix.signs == way.fix.signs), way)
        ranked.insert(0, way if lesson.kind == "known" else same)  # It must outvote the stock fix.
    if not lesson.hint.text:
        return ranked
    better = [one for one in ranked if _beats(one, hint, lesson)]
    return [
        *better,
        hint._replace(fix=lesson.hint._replace(swap=hint.fix.swap)),
        *(one for one in ranked if one not in better),
    ]


def _is_settled(choice: Choice, lesson: Definition, sessions: int) -> bool:
    """Much happens between two tries, so what preceded one success in several sessions is taken for a coincidence."""
    if lesson.kind == "learned" and not choice.fix.swap and choice.sessions == 1 and sessions > 2:
        return False
    return choice.sessions >= _SETTLED_SHARE * sessions or (choice.sessions >= 3 and lesson.kind in ("known", "unsure"))


def _beats(found: Choice, hint: Choice, lesson: Definition) -> bool:
    """Whether what worked in this project takes the place of the stock fix."""
    if is_chore(lesson) and lesson.kind == "known":
        return False  # An earlier release learned ways round these, such as replacing every match.
    if lesson.kind == "missing":
        return not hint.fix.signs or found.sessions > max(hint.sessions, not found.fix.swap)
    if _only_leaves_out(found.fix) and hint.fix.signs and not _only_leaves_out(hint.fix):
        return False  # The stock fix keeps what the option was for.
    if found.fix.first and not found.fix.command:
        return False  # An earlier release took any step between two tries for the fix.
    return found.sessions > max(hint.sessions, not (found.fix.swap or found.fix.first))


def _only_leaves_out(fix: Fix) -> bool:
    return any(sign.startswith("no option ") for sign in fix.signs) and all(
        sign.startswith(("does ", "no ")) for sign in fix.signs
    )


def _with_second_step(ranked: list[Choice]) -> Choice:
    """The best fix. Where another step also keeps mending the same fault, it is named too."""
    best, second = ranked[0], ranked[1:2]
    if not (best.fix.command and second and second[0].fix.command and second[0].sessions > 1):
        return best
    text = f"{best.fix.text}, and {quoted(second[0].fix.command)} if that is not enough"
    return best._replace(fix=best.fix._replace(text=text)) if second[0].origin == best.origin else best


def _usual_way(store: Store, lesson: Definition, at: float) -> Choice | None:
    """How the project's other sessions do what this call was for. Two builds seldom build the same thing."""
    if lesson.signature.startswith("variable "):
        return _usual_loader(store, lesson, at)
    if lesson.kind not in ("missing", "learned") or lesson.purpose in ("", "build" * (lesson.kind != "missing")):
        return None
    ways = _tally(store, stored.working_commands_key(lesson.scope, lesson.purpose), "way", at)
    if (way := next((one for one in ways if one.fix.text and not does_harm(one.fix, lesson)), None)) is None:
        return None
    own = next((one.sessions for one in ways if f"does {lesson.intent}" in one.fix.signs), 0)
    misplaced = lesson.signature.startswith("no script ")  # The same script, by the path that others use.
    return way if misplaced or own < _SETTLED_SHARE * way.sessions else None


def _usual_loader(store: Store, lesson: Definition, at: float) -> Choice | None:
    """The wrapper under which such checks pass, unless the variable has been missing under it too."""
    loaders = _tally(store, stored.working_loaders_key(lesson.scope, lesson.purpose), "way", at)
    sightings = stored.texts_of(store, lesson.id, "met", at, RECENT) if loaders else ()
    failed = {trait for _, text in sightings for trait in text.get("traits", "").splitlines()}
    return next((one for one in loaders if one.fix.text and failed.isdisjoint(one.fix.signs)), None)


def _is_contradicted(store: Store, lesson: Definition, choice: Choice, at: float) -> bool:
    """Whether another lesson's fix is the opposite of this one and prevails.

    Where one only worked after the other had stopped, the project changed and the later prevails. Otherwise it is the
    one that worked more often, and in a tie each rules out the other.
    """
    if choice.fix.first or not choice.fix.signs or not lesson.intent:
        return False
    intents = {lesson.intent, *(sign[5:] for sign in choice.fix.signs if sign.startswith("does "))}
    for other in (one for intent in sorted(intents) for one in stored.relatives(store, lesson.scope, intent, at)):
        rivals = _tally(store, other.id, "fixed", at)[:1] if other.id != lesson.id else ()
        for rival in rivals:
            if _are_opposites(lesson, choice.fix, other, rival.fix) and not stored.choices_on(store, other.id).data.get(
                "muted"
            ):
                ours, theirs = (stored.marks_of(store, one.id, "fixed", at, RECENT) for one in (lesson, other))
                if ours and (ours[-1].at > theirs[0].at or theirs[-1].at > ours[0].at):
                    return theirs[0].at > ours[0].at
                return rival.sessions >= choice.sessions
    return False


def _are_opposites(one: Definition, its_fix: Fix, other: Definition, other_fix: Fix) -> bool:
    (to, away), (other_to, other_away) = _direction(one, its_fix), _direction(other, other_fix)
    there, back = bool(to & other_away), bool(other_to & away)
    about_options = any(sign.startswith(("option ", "env ", "with ")) for sign in (to & other_away) | (other_to & away))
    return (there and back) or (about_options and one.intent == other.intent)


def _direction(lesson: Definition, fix: Fix) -> tuple[set[str], set[str]]:
    """The traits that a fix leads to, and those that it leads away from."""
    to = {sign for sign in fix.signs if not sign.startswith("no ")}
    away = {sign[3:] for sign in fix.signs if sign.startswith("no ")} | {f"does {lesson.intent}", *lesson.trigger}
    return (set(), set()) if fix.first else (to - away, away - to)


def _tally(store: Store, id: str, mark: str, at: float) -> list[Choice]:
    """The three fixes that worked in most sessions."""
    marks = stored.marks_of(store, id, mark, at, RECENT)
    tallied = store.cache.get(("tally", id, mark))
    if tallied is None or tallied[0] != marks:
        tallied = store.cache["tally", id, mark] = marks, _most_voted(store, id, mark, marks)
    choices: list[Choice] = tallied[1]
    return choices


def _most_voted(store: Store, id: str, mark: str, marks: list[Mark]) -> list[Choice]:
    """Each fix in the commonest of its latest wordings, else the shortest, which says least about one task."""
    votes = Counter(fix for fix, _ in dict.fromkeys((one.fix, one.session) for one in marks))
    choices = []
    for key, sessions in sorted(votes.items(), key=lambda vote: -vote[1])[:3]:
        latest = [one for one in marks if one.fix == key][:_WORDINGS_COMPARED]
        texts = [stored.text_of(store, id, mark, one) for one in latest]
        wordings = Counter(Choice(fix_from(text), sessions, origin) for text, origin in texts)
        choices.append(max(wordings, key=lambda one: (bool(one.fix.text), wordings[one], -len(one.fix.text))))
    return choices
