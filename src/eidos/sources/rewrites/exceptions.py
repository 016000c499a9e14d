"""What follows from blame: a word to the agent and, when it repeats, an exception."""

from collections.abc import Iterator

from eidos.config.settings import Config
from eidos.core.events import Event
from eidos.core.moments import Moment
from eidos.core.predictions import OfferedAdvice
from eidos.core.text import counted, quoted
from eidos.loop.scene import Scene
from eidos.sources.rewrites.approvals import known_rules
from eidos.sources.rewrites.notes import RewriteNotes, stamp
from eidos.sources.rewrites.rules import Rule, noted_rule, rule_event
from eidos.store.queries.rewrites import failures_alike

SESSIONS_FOR_AN_EXCEPTION = 2


def learn_exceptions(scene: Scene, moment: Moment) -> Iterator[Event]:
    """The same blame in enough sessions of a project earns an exception, unless the user has undone that one."""
    project = scene.session.project
    for blamed in scene.notes(RewriteNotes).blamed:
        failures = failures_alike(scene.store, noted_rule(blamed["rule"]).subject, blamed["observed"])
        sessions = len({one.session for one in failures if one.details.get("project") == stamp(project)})
        if sessions < SESSIONS_FOR_AN_EXCEPTION:
            continue
        reason = f"{blamed['reason']}, in {counted(sessions, 'session')}"
        exception = Rule(blamed["exception"], "", project, "learned", reason)
        decided = {rule.fingerprint for rule in known_rules(scene.store, Config(), project) if rule.state != "waiting"}
        if exception.fingerprint not in decided:
            blamed["learned"] = exception.id
            yield rule_event(moment.key, exception, moment.at)


def explain(scene: Scene) -> Iterator[OfferedAdvice]:
    """Tell the agent that a rewrite caused its failure, or may have, and the user of a new exception."""
    notes = scene.notes(RewriteNotes)
    doubted, every_blamed, notes.doubted, notes.blamed = notes.doubted, notes.blamed, [], []
    if doubted:
        text = f"{_ran(noted_rule(doubted))}, and it has failed twice. If the rewrite may be the cause, run your"
        yield OfferedAdvice(
            "tell", f"{text} original command next; that once, it will not be rewritten.", learned=False
        )
    for blamed in every_blamed:
        if not blamed["told"]:
            text = f"{_ran(noted_rule(blamed['rule']))}, and that caused this failure: {blamed['reason']}."
            yield OfferedAdvice(
                "tell", f"{text} Run your original command again; it will not be rewritten.", learned=False
            )
        if id := blamed["learned"]:
            notice = f"Eidos no longer rewrites {quoted(blamed['exception'])} in this project: {blamed['reason']}."
            yield OfferedAdvice("notify", f"{notice} To undo that, run: eidos rules undo {id}", learned=False)


def _ran(rule: Rule) -> str:
    return f"Eidos ran {quoted(rule.replacement)} in place of {quoted(rule.pattern)}"
