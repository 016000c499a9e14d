"""What the user does to lessons. Each function takes a lesson's number or id, and returns the lesson as it now is."""

from collections.abc import Mapping
from typing import Any

from eidos.core.errors import BadInput
from eidos.core.events import forgetting, fresh_key
from eidos.core.lessons import ADVISED, Definition, Fix, LessonKind, definition_event, fix_text, lesson_id
from eidos.core.text import redact
from eidos.evidence.obligations.stated import STATED, stating, withdrawing
from eidos.sources.lessons.stated import stated_fix, stated_trigger
from eidos.store.lessons.catalog import Lesson, get_lesson
from eidos.store.lessons.erasing import blank_in_the_log
from eidos.store.lessons.states import assess
from eidos.store.log import Store
from eidos.store.projections.entries import Entry, entry_event, find_entries
from eidos.store.projections.lessons import quotes_of
from eidos.store.queries import lessons as stored
from eidos.store.records import FOREVER

LONGEST_TEXT = 500


def add_lesson(store: Store, project: str, title: str, fix: str = "", *, when: str = "") -> Lesson:
    """The user's own lesson, in force at once. `when` is how a command that it is about starts.

    Adding the same title again replaces its fix.
    """
    lesson = _stated(project, "added", title, fix, when)
    with store.writing():
        while store.forgotten(lesson.id):  # A tombstone is for good, so the same words start a new lesson.
            lesson = lesson._replace(id=lesson_id(project, lesson.id))
        earlier = stored.version_of(store, lesson.id, FOREVER)
        store.append(definition_event(fresh_key(), lesson, _after(store, earlier.at if earlier else 0)))
        if (chosen := stored.choices_on(store, lesson.id)).at:
            store.append(entry_event(fresh_key(), chosen._replace(data={}, text={}), _after(store, chosen.at)))
        return _as_an_instruction(store, lesson.id)


def import_lesson(
    store: Store,
    project: str,
    title: str,
    fix: str = "",
    *,
    when: str = "",
    at: float | None = None,
    proposed: bool = False,
) -> Lesson | None:
    """A lesson from another tool. None where it is here already, or was forgotten."""
    lesson = _stated(project, "proposed" if proposed else "added", title, fix, when)
    with store.writing():
        if store.forgotten(lesson.id) or stored.version_of(store, lesson.id, FOREVER):
            return None
        store.append(definition_event("import", lesson, store.clock() if at is None else at))
        return get_lesson(store, lesson.id)


def edit_lesson(
    store: Store, name: str, *, title: str | None = None, fix: str | None = None, adopt: bool = True
) -> Lesson:
    """Reword a lesson. It is then the user's own: it neither fades nor changes its fix. A new fix has a new record.

    Without `adopt`, one that is not in force stays so until it is approved.
    """
    if title is None and fix is None:
        raise BadInput("there is nothing to change", "Give a new title, a new fix, or both.")
    with store.writing():
        lesson = get_lesson(store, name)
        chosen, data = stored.choices_on(store, lesson.id), dict[str, Any]()
        text = dict(chosen.text)
        if fix is not None:
            text = {name: text[name] for name in text.keys() & {"title"}} | fix_text(stated_fix(_checked("fix", fix)))
            data |= {"reworded": store.clock()} if text["fix"] != (lesson.fix or lesson.withheld) else {}
        elif chosen.origin != store.origin and lesson.withheld == text.get("fix"):
            text = {}  # Signing a teammate's entry anew would pass for this user's approval of its fix.
        if adopt and "approved" in chosen.data:
            data["approved"] = True
        elif not adopt and not (chosen.text or chosen.data.get("approved")):
            data["approved"] = lesson.state in ADVISED
        return _choose(store, lesson.id, data, text if title is None else text | {"title": _checked("title", title)})


def restore_choices(store: Store, earlier: Entry, withheld: str) -> Lesson:
    """Undo a change. `earlier` is the user's word on a lesson before it, when the fix `withheld` was not allowed."""
    with store.writing():
        text = dict(earlier.text)
        if withheld == text.get("fix"):  # A teammate's, which this user's signature would allow.
            text = {name: text[name] for name in text.keys() & {"title"}}
        at = _after(store, stored.choices_on(store, earlier.id).at)
        store.append(entry_event(fresh_key(), earlier._replace(text=text), at))
        return _as_an_instruction(store, earlier.id)


def mute_lesson(store: Store, name: str, muted: bool = True) -> Lesson:
    """A muted lesson neither advises nor predicts."""
    with store.writing():
        return _choose(store, get_lesson(store, name).id, {"muted": muted})


def approve_lesson(store: Store, name: str) -> Lesson:
    """Put a proposed lesson in force, or else allow the fix that was withheld because it removes a safeguard."""
    with store.writing():
        id = get_lesson(store, name).id
        version, text = stored.version_of(store, id, FOREVER), stored.choices_on(store, id).text
        withheld = assess(store, version, FOREVER).withheld if version else Fix()
        return _choose(store, id, {"approved": True, "muted": False}, {**text, **fix_text(withheld)})


def forget_lesson(store: Store, name: str) -> Lesson:
    """Erase a lesson, its evidence and its predictions for good. Returns it as it was."""
    with store.reading():
        lesson = get_lesson(store, name)
        quotes = quotes_of(store, lesson.id)
    blank_in_the_log(store, lesson.id, quotes)
    with store.writing():
        store.append(forgetting(lesson.id, store.clock()))
    return lesson


def _stated(project: str, kind: LessonKind, title: str, fix: str, when: str) -> Definition:
    title = _checked("title", title)
    trigger, cue = stated_trigger(_checked("command", when)) if when else ((), "")
    hint = stated_fix(_checked("fix", fix)) if fix else Fix()
    return Definition(
        lesson_id(project, "stated", title.lower()), project, kind, title, trigger=trigger, cue=cue, hint=hint
    )


def _choose(store: Store, id: str, data: Mapping[str, Any], text: Mapping[str, Any] | None = None) -> Lesson:
    chosen = stored.choices_on(store, id)
    kept = dict(chosen.text if text is None else text)
    if text is None and chosen.origin != store.origin and get_lesson(store, id).withheld == kept.get("fix"):
        del kept["fix"]  # Signing a teammate's entry anew would pass for this user's approval of its fix.
    entry = chosen._replace(data={**chosen.data, **data}, text=kept)
    store.append(entry_event(fresh_key(), entry, _after(store, chosen.at)))
    return _as_an_instruction(store, id)


def _as_an_instruction(store: Store, id: str) -> Lesson:
    """Have a lesson that the user stated scored as an instruction while it is in force, if a call can break it."""
    lesson = get_lesson(store, id)
    if lesson.kind not in ("added", "proposed") or lesson.foreign:
        return lesson
    held = find_entries(store, STATED, lesson.project, id)
    at, sentence = _after(store, held[0].at if held else 0), f"{lesson.title.rstrip('.')}. {lesson.fix}".strip()
    if lesson.state == "yours" and (event := stating(id, lesson.project, sentence, at, by="lesson")):
        store.append(event)
    elif held and held[0].text:
        store.append(withdrawing(id, lesson.project, at))
    return lesson


def _after(store: Store, earlier: float) -> float:
    """The time for a change: now, but after what it changes even if the clock was set back."""
    return max(store.clock(), earlier + 1e-3)


def _checked(name: str, text: object) -> str:
    if not isinstance(text, str) or not text.strip():
        raise BadInput(f"a lesson's {name} must be some text")
    if len(text) > LONGEST_TEXT:
        raise BadInput(f"a lesson's {name} is longer than the limit of {LONGEST_TEXT} characters")
    return " ".join(redact(text).split())
