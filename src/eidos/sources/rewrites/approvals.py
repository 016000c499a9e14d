"""All the rules that this machine knows of, each in the state that its user left it.

The log only offers rules. Whether one fires is this machine's own decision, so nothing that arrives by sync, import
or a clone can change a command by itself.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from eidos.config.settings import Config
from eidos.core.confidence import WINDOW, record_of
from eidos.core.events import EVERYWHERE
from eidos.sources.rewrites.notes import is_configured
from eidos.sources.rewrites.rules import FROM_FILES, KIND, Rule, RuleState
from eidos.store.log import Store
from eidos.store.projections.entries import Entry, find_entries
from eidos.store.queries.rewrites import scores_since
from eidos.store.records import subject_record

DECISIONS = "rewrites.decisions"  # a rule's fingerprint: [state, since]
TRUSTED = "rewrites.trusted"  # a project: the seals of the versions of its rules that the user trusts


def known_rules(store: Store, config: Config, project: str | None) -> list[Rule]:
    """The rules for a project, or with None those of the log for all projects. One that takes precedence is first."""
    decisions = store.local(DECISIONS, {})
    scopes = (None,) if project is None else dict.fromkeys((project, EVERYWHERE))
    offered = [_offered(entry, store.origin) for scope in scopes for entry in find_entries(store, KIND, scope)]
    merged: dict[str, Rule] = {}
    for rule in (*filter(None, offered), *_configured(store, config, project)):
        fingerprint = rule.fingerprint
        if fingerprint not in merged or merged[fingerprint].state != "on":
            merged[fingerprint] = _decided(rule, decisions.get(fingerprint))
    return sorted(merged.values(), key=lambda rule: rule.scope == EVERYWHERE)


def in_review(store: Store, rule: Rule) -> bool:
    """Whether a rule has failed too often, counting from when the user last turned it on."""
    if subject_record(store, rule.subject).standing != "review":
        return False
    since = scores_since(store, rule.subject, rule.since, WINDOW)
    return record_of([one.accuracy or 0.0 for one in since]).standing == "review"


def _offered(entry: Entry, this_store: str) -> Rule | None:
    """The rule that an entry of the log offers. None if its text was withheld, or does not match its id."""
    pattern, replacement, reason = (str(entry.text.get(name, "")) for name in ("pattern", "replacement", "reason"))
    facts = entry.data if isinstance(entry.data, Mapping) else {}
    origin = str(facts.get("origin", "")) if entry.origin == this_store else "team"
    learned_here = origin == "learned" and not replacement
    state: RuleState = "removed" if facts.get("withdrawn") else "on" if learned_here else "waiting"
    rule = Rule(pattern, replacement, entry.scope, origin, reason, state)
    return rule if pattern.strip() and rule.fingerprint == entry.id else None


def _configured(store: Store, config: Config, project: str | None) -> list[Rule]:
    if not is_configured(config):
        return []
    from eidos.sources.rewrites.settings import project_rules, seal, user_rules

    rules = project_rules(config, project) if project else []
    if seal(rules) not in store.local(TRUSTED, {}).get(project, ()):
        rules = [rule._replace(state="waiting", trusted=False) for rule in rules]
    return rules + user_rules(config)


def _decided(rule: Rule, decision: Sequence[Any] | None) -> Rule:
    if decision is None:
        return rule
    state, since = decision
    if rule.origin in FROM_FILES and state != "muted":  # The file, and trust in it, decide the rest.
        return rule._replace(since=since)
    return rule._replace(state=state, since=since)
