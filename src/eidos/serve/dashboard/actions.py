"""What the user may do from the dashboard. Each is what the command of the same name does."""

from collections.abc import Mapping
from typing import Any

from eidos.core.errors import BadInput
from eidos.core.events import key_of
from eidos.core.lessons import Lesson
from eidos.core.text import inert
from eidos.serve.dashboard.view import View
from eidos.sources.lessons import curation as lessons
from eidos.sources.rewrites import curation as rules
from eidos.store.lessons.catalog import read_lesson

_RELOAD = "Reload the page."
_RULE_VERBS = {"approve": rules.approve_rule, "mute": rules.mute_rule, "remove": rules.remove_rule}


def seal_of(lesson: Lesson) -> str:
    """What the page showed of a lesson. An approval must not pass to a fix that a later session put in its place."""
    return key_of(lesson.title, lesson.fix, lesson.withheld)[:16]


def act(view: View, request: Any) -> str:
    """Carry out a request in one transaction, and say what was done."""
    if not isinstance(request, Mapping) or not all(isinstance(value, str) for value in request.values()):
        raise BadInput("a request must be an object whose values are text")
    fields = {name: value.encode(errors="replace").decode() for name, value in request.items()}
    with view.store.writing():
        if "lesson" in fields:
            return _on_lesson(view, fields)
        if "rule" in fields:
            return _on_rule(view, fields)
    raise BadInput("a request must name a lesson or a rule")


def _on_lesson(view: View, fields: Mapping[str, str]) -> str:
    store, id, verb = view.store, fields["lesson"], fields.get("verb")
    if (lesson := read_lesson(store, id)) is None:
        raise BadInput("this lesson is gone", _RELOAD)
    if verb in ("mute", "unmute"):
        return f"{verb.capitalize()}d: {lessons.mute_lesson(store, id, verb == 'mute').title}"
    if verb not in ("approve", "edit"):
        raise BadInput("a lesson can be approved, edited, muted or unmuted")
    if fields.get("seal") != seal_of(lesson):
        raise BadInput("this lesson has changed since the page was loaded", _RELOAD)
    if verb == "approve":
        return f"Approved: {lessons.approve_lesson(store, id).title}"
    title, fix = _changed(fields.get("title"), lesson.title), _changed(fields.get("fix"), lesson.fix)
    return f"Saved: {lessons.edit_lesson(store, id, title=title, fix=fix).title}"


def _changed(typed: str | None, shown: str) -> str | None:
    """A learned fix that is saved again as text would lose the signs by which it is seen to be followed."""
    return None if typed is None or typed.split() == inert(shown).split() else typed


def _on_rule(view: View, fields: Mapping[str, str]) -> str:
    rule, verb = next((one for one in view.rules if one.fingerprint == fields["rule"]), None), fields.get("verb", "")
    if rule is None:
        raise BadInput("this rule is gone, or has changed", _RELOAD)
    if verb == "edit":
        replacement = fields.get("replacement", "") if rule.replacement else None
        changed = rules.edit_rule(view.store, rule, fields.get("pattern", ""), replacement)
        if changed.fingerprint == rule.fingerprint:
            raise BadInput("there is nothing to change")
        return f"On: {changed.title}"
    if verb not in _RULE_VERBS:
        raise BadInput("a rule can be approved, edited, muted or removed")
    replaced = rules.rivals_of(view.store, rule) if verb == "approve" else []
    changed = _RULE_VERBS[verb](view.store, rule)
    return f"{changed.state.capitalize()}: {changed.title}" + "".join(f". Removed: {one.title}" for one in replaced)
