"""What needs the user: the review queue."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from eidos.config.settings import Config
from eidos.core.lessons import ADVISED
from eidos.core.safeguards import removes_a_safeguard
from eidos.sources.rewrites.approvals import DECISIONS
from eidos.sources.rewrites.catalog import list_rules
from eidos.sources.rewrites.rules import Rule
from eidos.store.lessons.catalog import Lesson
from eidos.store.log import Store

ALLOW = "Allow despite the risk"
_WORTH_A_FIX = 3  # sessions


class Reason(NamedTuple):
    """Why something is in the queue. `approval` words the button that accepts it, where one makes sense."""

    label: str
    explanation: str
    approval: str = ""


# The most pressing first.
REASONS: Mapping[str, Reason] = {
    "failing rule": Reason("Rule stopped", "It failed more often than it worked, so it no longer fires.", "Try again"),
    "failing fix": Reason("Fix does not work", "The fault came back in most sessions that used it, so it went quiet."),
    "withheld fix": Reason("Risky fix", "It removes a safeguard. It needs your consent.", ALLOW),
    "risky rule": Reason("Risky rule", "Its replacement removes a safeguard. It needs your consent.", ALLOW),
    "untrusted rule": Reason("Project rule", "This project's config asks for it. To allow that, run `eidos trust`."),
    "offered rule": Reason("Offered rule", "It does nothing until you approve it.", "Approve"),
    "learned exception": Reason("New exception", "A rewrite broke this command, so Eidos leaves it alone.", "Keep"),
    "proposed lesson": Reason("Proposed lesson", "The agent is not told until you approve it.", "Approve"),
    "proposed rule": Reason("Proposed rule", "A proven fix could be applied before the call runs.", "Approve"),
    "no fix": Reason("No known fix", "It keeps happening, and no session has found a way round. Write one."),
}


class ReviewItem(NamedTuple):
    """A lesson or a rule that waits for review, with the reason."""

    reason: str
    lesson: Lesson | None = None
    rule: Rule | None = None


def every_rule(store: Store, config: Config, project: str, lessons: Sequence[Lesson]) -> list[Rule]:
    """The stored rules of all projects, and the rules in this project's own config."""
    rules = list_rules(store, config, lessons=lessons)
    listed = {rule.fingerprint for rule in rules}
    return [rule for rule in list_rules(store, config, project, lessons=()) if rule.fingerprint not in listed] + rules


def is_risky(rule: Rule) -> bool:
    return removes_a_safeguard(rule.replacement) and not removes_a_safeguard(rule.pattern)


def review_queue(store: Store, lessons: Iterable[Lesson], rules: Iterable[Rule]) -> list[ReviewItem]:
    decided = store.local(DECISIONS, {})
    items = [ReviewItem(reason, lesson=one) for one in lessons if (reason := _about_lesson(one))]
    items += [ReviewItem(reason, rule=one) for one in rules if (reason := _about_rule(one, one.fingerprint in decided))]
    return sorted(items, key=lambda item: list(REASONS).index(item.reason))


def _about_lesson(lesson: Lesson) -> str | None:
    if lesson.state == "proposed":
        return "withheld fix" if lesson.withheld else "proposed lesson"
    if lesson.state not in ADVISED:
        return None
    if lesson.withheld and not lesson.fix:
        return "withheld fix"
    if lesson.state == "yours" or lesson.chore:
        return None
    if not lesson.fix:
        return "no fix" if lesson.sessions >= _WORTH_A_FIX else None
    return "failing fix" if lesson.prevents.standing == "review" else None


def _about_rule(rule: Rule, decided: bool) -> str | None:
    if rule.state == "waiting" and not rule.trusted:
        return "untrusted rule"
    if rule.state in ("waiting", "proposed") and is_risky(rule):
        return "risky rule"
    if rule.state == "on" and rule.origin == "learned" and not decided:
        return "learned exception"
    return {"review": "failing rule", "proposed": "proposed rule", "waiting": "offered rule"}.get(rule.state)
