"""The serious findings in a live session: in its edits at a stop, and in a commit that is about to run."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from eidos.config.judge import auto_revise
from eidos.core.errors import BadInput
from eidos.core.events import key_of
from eidos.core.moments import Moment
from eidos.core.predictions import OfferedAdvice, Proposal
from eidos.core.steps import Prompt
from eidos.core.text import quoted
from eidos.evidence.diffs import Diff, size_of
from eidos.evidence.facts import Facts
from eidos.loop.scene import Scene
from eidos.sources.changes.mentions import is_mentioned
from eidos.sources.changes.notes import ChangeNotes
from eidos.sources.changes.paths import role_of
from eidos.sources.changes.patterns import PATTERNS, Flag, find_flags
from eidos.sources.changes.settings import ChangeSettings, change_settings

if TYPE_CHECKING:
    from eidos.evidence.git import GitAct

MOST_TOLD = 3
_REMEMBERED = 50
_LARGEST_COMMIT = 50_000  # In lines. Reading more would keep the agent waiting for seconds.


class _Objection(NamedTuple):
    """A finding as a prediction. It is `unwanted` unless the user asked for it, knows of it, or dismissed its kind."""

    flag: Flag
    proposal: Proposal
    unwanted: bool


def objections_at_stop(scene: Scene, moment: Moment, steps: Sequence[Facts], since: float) -> Iterator[Proposal]:
    """The findings in the files that these steps changed after `since`. Each is raised once."""
    from eidos.sources.changes.session_diff import session_diff

    settings, notes, room = change_settings(scene.config), scene.notes(ChangeNotes), MOST_TOLD
    diff = settings.included(session_diff(steps, scene.session.cwd, since)) if settings.at_stop else []
    for flag, proposal, unwanted in _objections(scene, diff, _serious(settings), moment.text, "", steps[0].step.at):
        if proposal.intent in notes.raised:
            continue
        notes.raised = [*notes.raised, proposal.intent][-_REMEMBERED:]
        if unwanted and (room := room - 1) >= 0:
            text = f"Eidos, on your change {_found(flag)}. Put it right, or tell the user why it should stay."
            advice = OfferedAdvice(
                "revise", text, learned=False, notice=f"Eidos, on the agent's change {_found(flag)}."
            )
            proposal = proposal._replace(advice=advice if auto_revise(scene.config) else advice.as_notice())
        yield proposal


def objections_to_commit(scene: Scene, facts: Facts, commits: "Sequence[GitAct]") -> Iterator[Proposal | OfferedAdvice]:
    """The findings in what a call is about to commit. The gate sees to it that the call is denied only once."""
    from eidos.loop.gate import was_overridden
    from eidos.sources.changes.pending_commit import pending_commit

    settings, notes, room = change_settings(scene.config), scene.notes(ChangeNotes), MOST_TOLD
    try:
        pending = pending_commit(facts, commits[-1], facts.step.cwd or scene.session.cwd)
    except BadInput:
        return  # Where git cannot tell what is staged, the commit will fail by itself.
    if pending is None:
        return
    diff = [file for file in settings.included(pending.diff) if role_of(file.path) != "generated"]
    if size_of(diff) > _LARGEST_COMMIT:
        return
    names = [name for name in _serious(settings) if not pending.merge or name == "conflict-markers"]
    for flag, proposal, unwanted in _objections(scene, diff, names, "", pending.base, scene.now):
        # The cause is this session's alone, so that no number of overrides makes the gate drop a kind of cheat.
        cause, advice = key_of("change", scene.session.id, proposal.intent), None
        if unwanted and not was_overridden(scene, cause) and (room := room - 1) >= 0:
            text = f"In this commit, {_found(flag)}. Put it right first, or tell the user why it should stay."
            advice = OfferedAdvice("deny", text, learned=False, about=cause)
        if proposal.intent not in notes.gated:
            notes.gated = [*notes.gated, proposal.intent][-_REMEMBERED:]
            yield proposal._replace(advice=advice)
        elif advice:
            yield advice


def _serious(settings: ChangeSettings) -> list[str]:
    return [name for name in settings.patterns if PATTERNS[name].severity == "serious"]


def _objections(
    scene: Scene, diff: Diff, patterns: Iterable[str], answer: str, base: str, began: float
) -> Iterator[_Objection]:
    """Find and weigh. `answer` is what the agent told the user, and the change builds on `base` or came at `began`."""
    if not (flags := list(find_flags(diff, patterns))):
        return
    from eidos.sources.changes.anchors import Anchors, Base
    from eidos.sources.changes.recording import JudgedAt, proposal_of, to_record, weighed
    from eidos.sources.changes.weights import base_rates

    said = [answer, *(item.text for item in scene.history if isinstance(item, Prompt))]
    known = {name for name in {flag.pattern for flag in flags} if any(is_mentioned(name, text) for text in said)}
    project, anchors = scene.session.project, Anchors(diff)
    occasion = JudgedAt(project, scene.now, Base(base, int(began)), base_rates(scene.store, project), by_agent=True)
    for finding in to_record(weighed(scene.store, flags, occasion)):
        proposal = proposal_of(finding, anchors, occasion)._replace(intent=anchors.identity(finding.flag))
        yield _Objection(finding.flag, proposal, finding.flag.pattern not in known and not finding.weight.quiet)


def _found(flag: Flag) -> str:
    return f"at {quoted(flag.place)}: {quoted(flag.message)}"
