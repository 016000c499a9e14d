"""Rules as people and other packages read them."""

from collections.abc import Iterator, Sequence
from typing import Any

from eidos.config.settings import Config
from eidos.core.errors import BadInput
from eidos.core.events import EVERYWHERE
from eidos.sources.rewrites.approvals import in_review, known_rules
from eidos.sources.rewrites.presets import preset_reason
from eidos.sources.rewrites.rules import Rule, checked_rule
from eidos.store.lessons.catalog import Lesson, list_lessons
from eidos.store.log import Store
from eidos.store.records import subject_record

_SHORTEST_ID = 4
_ORDER = ("review", "waiting", "proposed", "on", "muted", "removed")


def list_rules(
    store: Store,
    config: Config,
    project: str | None = None,
    *,
    removed: bool = False,
    lessons: Sequence[Lesson] | None = None,
) -> list[Rule]:
    """The rules and exceptions for a project, or with None for all. Those that need the user come first.

    Proposals come from `lessons`, which are by default all of the project's.
    """
    with store.reading():
        rules = [
            rule._replace(state="review") if rule.state == "on" and in_review(store, rule) else rule
            for rule in known_rules(store, config, project)
        ]
        lessons = list_lessons(store, project) if lessons is None else lessons
        proposed = {rule.fingerprint: rule for rule in _proposed(lessons, rules)}
    listed = [rule for rule in (*rules, *proposed.values()) if removed or rule.state != "removed"]
    return sorted(listed, key=lambda rule: (_ORDER.index(rule.state), not rule.replacement, rule.title, rule.scope))


def find_rules(store: Store, config: Config, project: str | None, name: str) -> list[Rule]:
    """What a person means by an id or its start, a pattern, or the name of a preset."""
    rules, words = list_rules(store, config, project, removed=True), " ".join(name.split())
    present = [rule for rule in rules if rule.state != "removed"]
    found = [rule for rule in present if rule.pattern == words]
    if not found and (preset := [rule for rule in present if rule.reason == preset_reason(words.lower())]):
        return preset
    if not found and len(words) >= _SHORTEST_ID:
        found = [rule for rule in rules if rule.fingerprint.startswith(words.lower())]
    if not found and project is not None and len(words) == len(Rule("", "", "").id):  # An id from another project.
        found = [rule for rule in list_rules(store, config, removed=True) if rule.id == words.lower()]
    if not found:
        raise BadInput(f"no rule has the id or the pattern {name!r}", "To list them, run: eidos rules")
    if len(found) > 1:
        raise BadInput(f"{name!r} fits several rules", f"Give one id: {', '.join(rule.id for rule in found)}")
    return found


def rule_document(store: Store, rule: Rule) -> dict[str, Any]:
    """A rule with its track record, for JSON. An exception's `replacement` is None, as is `project` for everywhere."""
    with store.reading():
        record = subject_record(store, rule.subject)
    return {
        "id": rule.id,
        "pattern": rule.pattern,
        "replacement": rule.replacement or None,
        "project": None if rule.scope == EVERYWHERE else rule.scope,
        "state": rule.state,
        "origin": rule.origin,
        "reason": rule.reason,
        **{name: getattr(record, name) for name in ("n", "accuracy", "low", "high", "confidence", "standing")},
    }


def _proposed(lessons: Sequence[Lesson], known: Sequence[Rule]) -> Iterator[Rule]:
    """Proven fixes that only exchange a command's first words. A pattern that the user has ruled on is left alone."""
    for lesson in lessons:
        if lesson.swap is None or lesson.state != "proven":
            continue
        scope = EVERYWHERE if lesson.project.startswith("agent:") else lesson.project
        try:
            rule = checked_rule(*lesson.swap, scope, "lesson", f"the proven fix of lesson {lesson.id}")
        except BadInput:  # It is advice that cannot be a rule.
            continue
        rivals = [one for one in known if one.pattern == rule.pattern and one.scope in (scope, EVERYWHERE)]
        if not any(one.state == "on" or one.replacement == rule.replacement for one in rivals):
            yield rule._replace(state="proposed")
