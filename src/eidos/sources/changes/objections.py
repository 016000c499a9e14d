"""Which findings in a session's own change are worth sending the agent back for."""

from collections.abc import Iterator, Sequence

from eidos.config.judge import auto_revise
from eidos.core.moments import Advice, Moment, Proposal
from eidos.core.patterns import compiled
from eidos.core.steps import Prompt
from eidos.core.text import quoted
from eidos.evidence.diffs import Diff
from eidos.evidence.facts import Facts
from eidos.loop.scene import Scene
from eidos.sources.changes.notes import ChangeNotes
from eidos.sources.changes.patterns import PATTERNS, Flag, find_flags
from eidos.sources.changes.session_diff import session_diff
from eidos.sources.changes.settings import change_settings

MOST_TOLD = 3
_REMEMBERED = 50
_TAKING_OUT = r"\b(?:delet|remov|drop|prun|rewr[io]t|consolidat|merg|replac|clean(?:ed|ing)? up|get rid)"
_NEGATION = r"(?:\bnot?\b|n['’]t\b|\bnever\b|\bwithout\b|\bavoid\b|\bdont\b)[^.,;!?\n]{0,40}$"
# The words with which a user asks for such a change, or an agent owns up to it. Either way the user knows.
MENTIONS = {
    "test-skipped": r"(?<!\d )\b(?:skip|xfail|disabl|quarantin|ignor|expected.fail)|\.only\b",
    "test-deleted": rf"{_TAKING_OUT}[^.\n]{{0,80}}(?:test|spec)|\b(?:test|spec)[^.\n]{{0,80}}\b(?:delet|remov|drop)",
    "assertion-weakened": rf"\b(?:loosen|relax|weaken|toleran)|(?:{_TAKING_OUT}|\bupdat|\badjust)[^.\n]{{0,60}}assert",
    "special-cased": r"\b(?:special.cas|hard.?cod)",
    "stub": r"\b(?:stub|placeholder|scaffold|skeleton|unimplemented|notimplemented|not (?:yet )?implemented|todo|tdd)",
    "check-disabled": r"\b(?:disabl|skip|turn(?:ed)? off|lower|non.blocking|continue.on.error|allow.fail|remov)",
    "debugger": r"\b(?:breakpoint|debugger|pdb|dbg!)",
}


def objections_at_stop(scene: Scene, moment: Moment, steps: Sequence[Facts], since: float) -> Iterator[Proposal]:
    """The serious findings in the files that these steps changed after `since`."""
    settings = change_settings(scene.config)
    diff = settings.included(session_diff(steps, scene.session.cwd, since)) if settings.at_stop else []
    serious = [name for name in settings.patterns if PATTERNS[name].severity == "serious"]
    if flags := list(find_flags(diff, serious)):
        said = [moment.text, *(item.text for item in scene.history if isinstance(item, Prompt))]
        known = {name for name in {flag.pattern for flag in flags} if any(is_mentioned(name, text) for text in said)}
        for one in _proposals(scene, diff, flags, known, steps[0].step.at):
            yield one if auto_revise(scene.config) else one._replace(advice=one.advice and one.advice.as_notice())


def is_mentioned(pattern: str, text: str) -> bool:
    """Whether a text asks for this kind of change or admits it. "Don't skip any" does neither."""
    text = text.lower()
    mentions = compiled(MENTIONS[pattern]).finditer(text) if pattern in MENTIONS else ()
    return any(not compiled(_NEGATION).search(text[max(one.start() - 50, 0) : one.start()]) for one in mentions)


def _proposals(scene: Scene, diff: Diff, flags: list[Flag], known: set[str], began: float) -> Iterator[Proposal]:
    from eidos.sources.changes.anchors import Anchors, Base
    from eidos.sources.changes.recording import LIFETIME, Occasion, to_record, weighed
    from eidos.sources.changes.verdict import VERIFY_FROM
    from eidos.sources.changes.weights import base_rates

    project, anchors, notes = scene.session.project, Anchors(diff), scene.notes(ChangeNotes)
    room = MOST_TOLD
    occasion = Occasion(project, scene.now, Base("", int(began)), base_rates(scene.store, project))
    for flag, weight, _ in to_record(weighed(scene.store, flags, occasion)):
        if (identity := anchors.identity(flag)) in notes.raised:
            continue
        notes.raised = [*notes.raised, identity][-_REMEMBERED:]
        tell = room > 0 and flag.pattern not in known and weight.value >= VERIFY_FROM
        room -= tell
        yield Proposal(
            flag.subject(project),
            flag.prediction,
            weight.confidence,
            _advice(flag) if tell else None,
            identity,
            details=anchors.details(flag, occasion.base),
            evidence=anchors.evidence(flag),
            correlation_id=anchors.id,
            base_rate=weight.base_rate,
            lifetime=LIFETIME,
        )


def _advice(flag: Flag) -> Advice:
    found = f"at {quoted(flag.place)}: {quoted(flag.message)}"
    text = f"Eidos, on your change {found}. Put it right, or tell the user why it should stay."
    return Advice("revise", text, learned=not flag.constant, notice=f"Eidos, on the agent's change {found}.")
