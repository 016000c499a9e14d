"""What the user may do from the dashboard, and how each is undone."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from eidos.core.errors import BadInput
from eidos.core.events import key_of
from eidos.core.lessons import ADVISED
from eidos.core.text import excerpt, inert
from eidos.serve.dashboard.view import View
from eidos.sources.lessons import curation as lessons
from eidos.sources.memory import notes
from eidos.sources.memory.api import Memory
from eidos.sources.memory.files.forgetting import forget_file
from eidos.sources.memory.owner import owner_of
from eidos.sources.memory.settings import memory_settings
from eidos.sources.rewrites import curation as rules
from eidos.store.lessons.catalog import Lesson, read_lesson
from eidos.store.queries.lessons import choices_on

_RELOAD = "Reload the page."
_RULE_VERBS = {"approve": rules.approve_rule, "mute": rules.mute_rule, "remove": rules.remove_rule}

Fields = Mapping[str, str]


class ActionResult(NamedTuple):
    """What was done, and how to take it back. Only erasing cannot be."""

    message: str
    undo: Callable[[View], object] | None = None


def seal_of(lesson: Lesson) -> str:
    """What the page showed of a lesson. An approval must not pass to a fix that a later session put in its place."""
    return key_of(lesson.title, lesson.fix, lesson.withheld)[:16]


def fields_of(request: Any) -> Fields:
    if not isinstance(request, Mapping) or not all(isinstance(value, str) for value in request.values()):
        raise BadInput("a request must be an object whose values are text")
    return {name: value.encode(errors="replace").decode() for name, value in request.items()}


def act(view: View, fields: Fields) -> ActionResult:
    """Carry out a request in one transaction."""
    for name, action in (("lesson", _on_lesson), ("rule", _on_rule)):
        if name in fields:
            with view.store.writing():
                return action(view, fields)
    if "memory" in fields:
        return _on_memory(view, fields)
    if "file" in fields:
        forget_file(view.store, fields.get("project", ""), fields["file"])
        return ActionResult(f"Forgotten: {fields['file']}")
    raise BadInput("a request must name a lesson or a rule, a memory or a file")


def _on_lesson(view: View, fields: Fields) -> ActionResult:
    store, id, verb = view.store, fields["lesson"], fields.get("verb")
    if (lesson := read_lesson(store, id)) is None:
        raise BadInput("this lesson is gone", _RELOAD)
    earlier = choices_on(store, id)
    if verb in ("mute", "unmute"):
        message = f"{verb.capitalize()}d: {lessons.mute_lesson(store, id, verb == 'mute').title}"
    elif verb not in ("approve", "edit"):
        raise BadInput("a lesson can be approved, edited, muted or unmuted")
    elif fields.get("seal") != seal_of(lesson):
        raise BadInput("this lesson has changed since the page was loaded", _RELOAD)
    elif verb == "approve":
        message = f"Approved: {lessons.approve_lesson(store, id).title}"
    else:
        title, fix = _changed(fields.get("title"), lesson.title), _changed(fields.get("fix"), lesson.fix)
        saved = lessons.edit_lesson(store, id, title=title, fix=fix, adopt=False)
        message = f"Saved{'' if saved.state in ADVISED else f', and still {saved.state}'}: {saved.title}"
    made = choices_on(store, id)

    def undo(later: View) -> None:
        with later.store.writing():
            _check_unchanged(choices_on(later.store, id), made)
            lessons.restore_choices(later.store, earlier, lesson.withheld)

    return ActionResult(message, undo)


def _changed(typed: str | None, shown: str) -> str | None:
    """A learned fix that is saved again as text would lose the signs by which it is seen to be followed."""
    return None if typed is None or typed.split() == inert(shown).split() else typed


def _on_rule(view: View, fields: Fields) -> ActionResult:
    store, verb = view.store, fields.get("verb", "")
    if (rule := next((one for one in view.rules if one.fingerprint == fields["rule"]), None)) is None:
        raise BadInput("this rule is gone, or has changed", _RELOAD)
    replaced = view.rivals(rule) if verb == "approve" else []
    earlier = [(one, rules.decision_on(store, one)) for one in (rule, *replaced)]
    if verb == "edit":
        replacement = fields.get("replacement", "") if rule.replacement else None
        changed = rules.edit_rule(store, rule, fields.get("pattern", ""), replacement)
        if changed.fingerprint == rule.fingerprint:
            raise BadInput("there is nothing to change")
        earlier.append((changed._replace(state="removed"), None))
        message = f"Saved{'' if changed.state == 'on' else ', and still off'}: {changed.title}"
    elif verb in _RULE_VERBS:
        changed = _RULE_VERBS[verb](store, rule)
        state = "Unmuted, but off until you run `eidos trust`" if changed.state == "waiting" else changed.state
        message = f"{state.capitalize()}: {changed.title}" + "".join(f". Removed: {one.title}" for one in replaced)
    else:
        raise BadInput("a rule can be approved, edited, muted or removed")
    made = [rules.decision_on(store, one) for one, _ in earlier]

    def undo(later: View) -> None:
        with later.store.writing():
            _check_unchanged([rules.decision_on(later.store, one) for one, _ in earlier], made)
            for one, decision in earlier:
                rules.restore_rule(later.store, one, decision)

    return ActionResult(message, undo)


def _on_memory(view: View, fields: Fields) -> ActionResult:
    id, agent, verb = fields["memory"], fields.get("agent", ""), fields.get("verb")

    def revise(seen: View, text: str, expected: str) -> str:
        with seen.store.reading():
            _check_unchanged(notes.find(owner := owner_of(seen.store, agent), id).text, expected)
        return Memory(owner, memory_settings(seen.config)).revise(id, text).text

    with view.store.reading():
        old = notes.find(owner := owner_of(view.store, agent), id).text
    if verb == "forget":
        Memory(owner, memory_settings(view.config)).forget(id)
        return ActionResult("Forgotten.")
    if verb != "edit":
        raise BadInput("a memory can be edited or forgotten")
    if (typed := _changed(fields.get("text"), old)) is None:
        raise BadInput("there is nothing to change")
    new = revise(view, typed, old)
    return ActionResult(f"Saved: {excerpt(new, 200)}", lambda later: revise(later, old, new))


def _check_unchanged(now: object, then: object) -> None:
    if now != then:
        raise BadInput("it has been changed again since", _RELOAD)
