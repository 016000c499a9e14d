"""Rewriting a command that is about to run. Each rewrite is a prediction that the replacement will succeed."""

from collections.abc import Sequence

from eidos.config.settings import Config
from eidos.core.errors import BadInput
from eidos.core.events import key_of
from eidos.core.predictions import OfferedAdvice, Proposal
from eidos.core.text import counted, excerpt, quoted
from eidos.loop.scene import Scene
from eidos.sources.rewrites.approvals import in_review, known_rules
from eidos.sources.rewrites.matching import RuleMatch, apply_edits, find_edits
from eidos.sources.rewrites.noted_calls import NotedMatch, PendingCall
from eidos.sources.rewrites.notes import RewriteNotes, stamp
from eidos.sources.rewrites.rules import Rule
from eidos.store.log import Store

_MOST_PENDING = 16  # A call that the user denies never reports back.
_MOST_EDITS = 8
_MOST_ARGUMENTS = 24
_LONGEST_ARGUMENT = 80


def plan(store: Store, rules: Sequence[Rule], command: str) -> tuple[list[RuleMatch], list[Rule]]:
    """The edits to make, and the rules that would have fired if they were not in review."""
    edits = find_edits(command, [rule for rule in rules if rule.state == "on"])
    stopped = [rule for rule in dict.fromkeys(edit.rule for edit in edits) if in_review(store, rule)]
    return [edit for edit in edits if edit.rule not in stopped], stopped


def fire(scene: Scene, call: str, command: str) -> list[Proposal | OfferedAdvice]:
    notes, project = scene.notes(RewriteNotes), scene.session.project
    if notes.on_trial and notes.on_trial["command"] == stamp(command) and notes.on_trial["whole"]:
        return []
    try:
        rules = known_rules(scene.store, scene.config, project)
    except BadInput as error:  # The broken part may be an exception, so no rule is safe to apply.
        return [*_notify_once(scene, _broken(error))]
    rules += [Rule(pattern, "", project) for pattern in notes.spared]
    edits, stopped = plan(scene.store, rules, command)
    said: list[Proposal | OfferedAdvice] = [
        notice for rule in stopped for notice in _notify_once(scene, _stopped(rule))
    ]
    if not edits:
        return said
    pending = PendingCall(call=call, command=stamp(command), edits=[_noted(edit) for edit in edits[:_MOST_EDITS]])
    notes.pending = [*(one for one in notes.pending if one["call"] != call), pending][-_MOST_PENDING:]
    firsts: dict[Rule, RuleMatch] = {}
    for edit in edits:
        firsts.setdefault(edit.rule, edit)
    rewritten = apply_edits(command, edits)
    return said + [_proposal(edit, project, "" if n else rewritten) for n, edit in enumerate(firsts.values())]


def check_config(scene: Scene) -> list[OfferedAdvice]:
    """Tell the user of rules in a config file that will not fire."""
    try:
        rules = known_rules(scene.store, scene.config, scene.session.project)
    except BadInput as error:
        return _notify_once(scene, _broken(error))
    if waiting := sum(
        rule.origin == "project" and rule.state == "waiting" and rule.replacement != "" for rule in rules
    ):
        text = f"Eidos: this project's config has {counted(waiting, 'rewrite rule')}, not in use."
        return _notify_once(scene, f"{text} Look with `eidos rules`, then run: eidos trust")
    return []


def configured_programs(config: Config) -> list[str]:
    from eidos.sources.rewrites.settings import user_rules

    try:
        return sorted({rule.program for rule in user_rules(config) if rule.replacement})
    except BadInput:  # `check_config` reports it.
        return []


def _noted(edit: RuleMatch) -> NotedMatch:
    arguments = [excerpt(word, _LONGEST_ARGUMENT) for word in edit.arguments[:_MOST_ARGUMENTS]]
    rule = edit.rule
    return {
        "rule": [rule.pattern, rule.replacement, rule.scope],
        "about": rule.fingerprint,
        "arguments": arguments,
        "vouched": edit.vouched,
    }


def _proposal(edit: RuleMatch, project: str, command: str) -> Proposal:
    """The first rule's advice carries the whole rewritten `command`, since a reply can hold only one."""
    rule = edit.rule
    text = f"Eidos runs {quoted(rule.replacement)} in place of {quoted(rule.pattern)}, by the user's rewrite rule."
    return Proposal(
        rule.subject,
        f"`{rule.replacement}` will succeed in place of `{rule.pattern}`",
        advice=OfferedAdvice("rewrite" if command else "tell", text, learned=False, command=command),
        intent=key_of(*edit.arguments)[:16],
        about=rule.fingerprint,
        details={"project": stamp(project)},
    )


def _notify_once(scene: Scene, text: str) -> list[OfferedAdvice]:
    told = scene.notes(RewriteNotes).told
    if stamp(text) in told:
        return []
    told.append(stamp(text))
    return [OfferedAdvice("notify", text, learned=False)]


def _stopped(rule: Rule) -> str:
    return (
        f"Eidos: the rule {quoted(rule.title)} failed too often. It is in review, and has stopped firing. "
        f"To turn it on again, run: eidos rules enable {rule.id}"
    )


def _broken(error: BadInput) -> str:
    return f"Eidos rewrites nothing until its config is fixed: {excerpt(str(error), 300)}"
