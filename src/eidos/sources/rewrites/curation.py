"""What the user does to rules. Each function is one transaction, and returns the rule as it now stands."""

from collections.abc import Sequence
from typing import Any

from eidos.config.settings import Config
from eidos.core.errors import BadInput
from eidos.core.events import EVERYWHERE, fresh_key
from eidos.sources.rewrites.approvals import DECISIONS, TRUSTED, in_review, known_rules
from eidos.sources.rewrites.notes import PROGRAMS
from eidos.sources.rewrites.rules import FROM_FILES, KIND, Rule, RuleState, checked_rule, rule_event
from eidos.sources.rewrites.settings import project_rules, seal
from eidos.store.log import Store
from eidos.store.projections.entries import find_entries
from eidos.store.queries.rewrites import scores_since

_MOST_SEALS = 16  # Branches may hold different versions of a project's rules.


def offer_rule(store: Store, pattern: str, replacement: str | None, scope: str = EVERYWHERE, reason: str = "") -> bool:
    """Store an imported rule or exception, to wait for approval. False if it is known already."""
    rule = checked_rule(pattern, replacement, scope, "import", reason)
    with store.writing():
        if find_entries(store, KIND, scope, rule.fingerprint):
            return False
        return store.append(rule_event("import", rule, store.clock()))


def approve_rule(store: Store, rule: Rule) -> Rule:
    """Turn a rule on, whether it was waiting, proposed, muted, removed or in review.

    It takes the place of any other rule for its pattern in its scope. An untrusted rule can only be unmuted.
    """
    if not rule.trusted and rule.state == "muted":
        with store.writing():
            return _decide(store, rule, "waiting")
    if rule.origin == "project" and rule.state == "waiting":
        raise BadInput(f"{rule.title!r} is in the project's config, which is approved as a whole", "Run: eidos trust")
    if checked_rule(rule.pattern, rule.replacement or None, rule.scope)[:2] != rule[:2]:  # It may be a teammate's.
        raise BadInput(f"{rule.title!r} is not spaced as a rule is", "Write it anew with: eidos rules add")
    with store.writing():
        if rule.origin not in FROM_FILES:
            for rival in rivals_of(store, rule):
                remove_rule(store, rival)
            if rule.origin != "team":
                _publish(store, rule, withdrawn=False)
        return _decide(store, rule, "on")


def mute_rule(store: Store, rule: Rule) -> Rule:
    """Keep a rule, and stop using it on this machine."""
    with store.writing():
        if rule.state == "proposed":
            _publish(store, rule, withdrawn=True)
        return _decide(store, rule, "muted")


def remove_rule(store: Store, rule: Rule) -> Rule:
    """Remove a rule for good: it is not learned or proposed again."""
    if rule.origin in FROM_FILES:
        hint = f"Delete it there, or run: eidos rules mute {rule.id}"
        raise BadInput(f"{rule.title!r} is in {'your' if rule.origin == 'config' else 'the project'} config", hint)
    with store.writing():
        if rule.origin != "team":
            _publish(store, rule, withdrawn=True)
        return _decide(store, rule, "removed")


def edit_rule(store: Store, rule: Rule, pattern: str, replacement: str | None) -> Rule:
    """Replace a rule by one in other words, with a new id and track record. One that was not on stays off."""
    edited = checked_rule(pattern, replacement, rule.scope)
    if edited.fingerprint == rule.fingerprint:
        return rule
    with store.writing():
        others = [one for one in known_rules(store, Config(), rule.scope) if one.fingerprint != rule.fingerprint]
        twins = [one for one in others if one.fingerprint == edited.fingerprint and one.state != "removed"]
        if taken := twins + [one for one in rivals_of(store, edited) if one in others and rule.state == "on"]:
            raise BadInput(f"there is a rule {taken[0].title!r} already", "Edit or remove that one first.")
        remove_rule(store, rule)
        if rule.state == "on":
            return approve_rule(store, edited)
        _publish(store, edited, withdrawn=False)
        return _decide(store, edited, "muted" if rule.state == "muted" else "waiting")


def restore_rule(store: Store, rule: Rule, decision: Sequence[Any] | None) -> None:
    """Undo a change. `rule` is as it was listed before, and `decision` is what `decision_on` then gave."""
    with store.writing():
        if rule.origin not in (*FROM_FILES, "team"):
            _publish(store, rule, withdrawn=rule.state in ("removed", "proposed"))
        _decide(store, rule, "on" if rule.state == "review" else rule.state)
        # A proposal that has been in the log is not made again, so it is kept as a decision.
        _set_local(store, DECISIONS, rule.fingerprint, decision or [rule.state, 0.0] * (rule.state == "proposed"))


def decision_on(store: Store, rule: Rule) -> Sequence[Any] | None:
    """What the user last decided about a rule on this machine, if anything."""
    decision: Sequence[Any] | None = store.local(DECISIONS, {}).get(rule.fingerprint)
    return decision


def rivals_of(store: Store, rule: Rule) -> list[Rule]:
    """The rules that approving this one would remove."""
    with store.reading():
        same = [one for one in known_rules(store, Config(), rule.scope) if one.pattern == rule.pattern]
    others = [one for one in same if one.scope == rule.scope and one.replacement not in ("", rule.replacement)]
    return [one for one in others if one.state == "on" and rule.replacement]


def trust_project(store: Store, config: Config, project: str) -> list[Rule]:
    """Approve the rules of a project's config as they are now, and return them."""
    rules = project_rules(config, project)
    if rules:
        with store.writing():
            seals = [one for one in store.local(TRUSTED, {}).get(project, ()) if one != seal(rules)]
            _set_local(store, TRUSTED, project, [*seals, seal(rules)][-_MOST_SEALS:])
            programs = {rule.program for rule in rules if rule.replacement}
            _set_local(store, PROGRAMS, project, sorted(programs.union(store.local(PROGRAMS, {}).get(project, ()))))
    return rules


def distrust_project(store: Store, project: str) -> None:
    with store.writing():
        _set_local(store, TRUSTED, project, ())
        _set_local(store, PROGRAMS, project, ())


def _publish(store: Store, rule: Rule, withdrawn: bool) -> None:
    """Put a rule's new version in the log, dated after the last one even if the clock says otherwise."""
    earlier = [entry.at + 0.001 for entry in find_entries(store, KIND, rule.scope, rule.fingerprint)]
    store.append(rule_event(fresh_key(), rule, max([store.clock(), *earlier]), withdrawn))


def _decide(store: Store, rule: Rule, state: RuleState) -> Rule:
    last = scores_since(store, rule.subject, -1, 1)
    _, since = store.local(DECISIONS, {}).get(rule.fingerprint, (None, 0.0))
    if state == "on" and in_review(store, rule._replace(since=since)):
        since = last[0].observed_at
    _set_local(store, DECISIONS, rule.fingerprint, [state, since])
    _set_local(store, PROGRAMS, rule.fingerprint, [rule.program] if state == "on" and rule.replacement else ())
    return rule._replace(state=state, since=since)


def _set_local(store: Store, name: str, key: str, values: Sequence[object]) -> None:
    kept = store.local(name, {}) | {key: values}
    store.set_local(name, {key: values for key, values in kept.items() if values})
