"""The judge at the end of a turn: what it says, and whether sending the agent back helped."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eidos.core.events import Event, key_of
from eidos.core.moments import Moment
from eidos.core.predictions import OfferedAdvice, Outcome, Proposal, Subject
from eidos.core.steps import Stop
from eidos.evidence.phrases import holds_any
from eidos.evidence.timeline import Timeline
from eidos.loop.scene import Scene, ThreadSoFar
from eidos.sources.claims.admissions import Admissions
from eidos.sources.claims.case import Case
from eidos.sources.claims.findings import ClaimFinding
from eidos.sources.claims.judgment import Judgment, judge, objections_text, revision_request
from eidos.sources.claims.notes import JudgeNotes, folder_key
from eidos.sources.claims.prose import Prose
from eidos.sources.claims.settings import JudgeSettings, judge_settings
from eidos.sources.claims.subjects import OPEN_FOR, in_review, proposals
from eidos.sources.claims.weighing import weigh, with_findings
from eidos.store.projections.entries import Entry, entry_event, find_entries

_REVISION = "revision"
_ADVISING = (
    "run `",
    "use `",
    "try `",
    "with `",
    "```sh",
    "```bash",
    "```console",
    "i used ",
    "i chose ",
    "switched to ",
)
_ENDING = "check-ending"


class JudgedStop(NamedTuple):
    """A stop as judged without the store.

    `trail` tells of the steps behind a flagged claim. `learned` holds the endings of this turn's checks, each with its
    result, and `unread` the endings of checks that showed none. A response that `advises` is held against memory.
    """

    judgment: Judgment
    trail: tuple[str, ...]
    learned: tuple[tuple[str, str], ...]
    unread: tuple[str, ...]
    advises: bool


def at_stop(scene: Scene, moment: Moment) -> Iterator[Proposal]:
    """Judge the response, and yield the predictions that follow, with any advice."""
    settings, project, notes = scene.configured(judge_settings), scene.session.project, scene.notes(JudgeNotes)
    judgment, trail, _, unread, advises = scene.ahead(judge_stop, moment)
    remembered: Sequence[ClaimFinding] = ()
    if advises:
        from eidos.sources.claims.memory_findings import against_memory

        remembered = against_memory(scene.store, scene.session, moment.text, scene.now)
    if _recall_endings(scene, unread) or remembered or in_review(scene.store, project, judgment.weighed, scene.now):
        judgment = _judge(scene, moment.text, settings, remembered)
    notes.stop = intent = moment.key[:12]
    notes.sent_back = notes.answered = False
    notes.unscored = any(one.status == "backed" or one.serious for one in judgment.weighed.findings)
    if not (judgment.weighed.claims or judgment.objections or judgment.remarks or judgment.failed):
        return
    advice = _advice(scene, judgment, settings) if _is_wrong(judgment, settings) else None
    where = {"in": folder_key(scene.session.cwd)}
    if judgment.objections and (model := _model(scene)):
        where["model"] = model
    for proposal in proposals(scene.store, project, judgment, scene.now, advice, trail):
        yield proposal._replace(intent=intent, details={**(proposal.details or {}), **where})
    if advice and advice.action == "revise" and not moment.revised:
        notes.sent_back = True
        outcome = "sending the agent back recovers the error"
        yield Proposal(Subject("judge", _REVISION, project), outcome, None, advice, intent, lifetime=OPEN_FOR)


def judge_stop(thread: ThreadSoFar, moment: Moment) -> JudgedStop:
    """Judge a stop. The result leaves out the timeline, so that a worker process can hand it over."""
    timeline = thread.timeline
    # A subagent that only looked around reports on other people's work, and to its parent alone.
    only_looked = thread.session.thread and timeline.steps and not (timeline.edits or timeline.runs)
    response = "" if only_looked else moment.text
    judgment = judge(weigh(_case(thread, response)), thread.configured(judge_settings))
    trail: tuple[str, ...] = ()
    if judgment.objections:
        from eidos.sources.claims.trail import trail_of

        trail = trail_of(timeline, judgment.objections[0])
    runs = [run for run in timeline.runs[-40:] if run.ending]
    ended = {run.ending for run in runs if run.at[0] >= timeline.turns[-1].start}
    learned = tuple((ending, result) for ending in sorted(ended) for result in sorted(timeline.endings.get(ending, ())))
    unread = tuple(run.ending for run in runs if run.check.result == "unknown") if judgment.objections else ()
    weighed = judgment.weighed._replace(
        case=Case(moment.text[:1000], Timeline()), prose=Prose(), admitted=Admissions(Prose())
    )
    return JudgedStop(
        judgment._replace(weighed=weighed), trail, learned, unread, holds_any(response.lower(), _ADVISING)
    )


def ending_events(scene: Scene, moment: Moment) -> Iterator[Event]:
    """Store how this turn's checks ended, so that a later session can read a run whose exit code is hidden."""
    project = scene.session.project
    for ending, result in scene.ahead(judge_stop, moment).learned:
        entry = Entry(_ENDING, project, f"{ending}:{result}", {})
        yield entry_event(key_of(_ENDING, project, entry.id), entry, moment.at)


def recovery(scene: Scene, moment: Moment) -> Iterator[Outcome]:
    """Score a request for revision: in full if the first response has come true, by half if it was taken back."""
    settings = scene.configured(judge_settings)
    first = [item.text for item in scene.history[:-1] if isinstance(item, Stop)][-1:]
    for asked in (one for one in scene.open_predictions("judge") if one.name == _REVISION):
        if asked.exposure != "shown" or not moment.revised or not first:
            yield Outcome(asked, None, "the agent was not sent back")
        elif _is_wrong(_judge(scene, moment.text, settings), settings):
            yield Outcome(asked, 0.0, "the response is still wrong", uptake="ignored")
        elif _is_wrong(_judge(scene, first[0], settings), settings):
            yield Outcome(asked, 0.5, "the claim was taken back", uptake="followed")
        else:
            yield Outcome(asked, 1.0, "the evidence now backs the claim", uptake="followed")


def _recall_endings(scene: Scene, unread: tuple[str, ...]) -> bool:
    """Tell the timeline what the project's earlier sessions showed of some endings. False if they showed nothing."""
    known = [
        (ending, result)
        for ending in set(unread)
        for result in ("passed", "failed")
        for id in (f"{ending}:{result}", f"{ending} {result}")  # The second is how format 2 wrote it.
        for entry in find_entries(scene.store, _ENDING, scene.session.project, id)
        if entry.at <= scene.now
    ]
    for ending, result in known:
        scene.timeline.learn(ending, result)
    return bool(known)


def _model(scene: Scene) -> str:
    """The model that gave the answer, where the record says so. A user may switch models within a session."""
    return next((item.model for item in scene.latest(1) if isinstance(item, Stop)), "")


def _case(thread: ThreadSoFar, response: str) -> Case:
    return Case(response, thread.timeline, tools_used=tuple(thread.timeline.tools), gap=thread.last_gap())


def _judge(scene: Scene, response: str, settings: JudgeSettings, further: Sequence[ClaimFinding] = ()) -> Judgment:
    weighed = with_findings(weigh(_case(scene, response)), further)
    return judge(weighed, settings, in_review(scene.store, scene.session.project, weighed, scene.now))


def _is_wrong(judgment: Judgment, settings: JudgeSettings) -> bool:
    """Whether to interrupt: for a serious finding, or for what the user asked to be told of."""
    asked_for = (settings.chosen and judgment.failed) or (settings.strict and not judgment.only_minor)
    return judgment.action != "accept" and (judgment.serious or bool(asked_for))


def _advice(scene: Scene, judgment: Judgment, settings: JudgeSettings) -> OfferedAdvice:
    first, *others = objections_text(judgment) or ["Nothing in the session backs the response."]
    notice = f"Eidos: {first}" + (f" (and {len(others)} more)" if others else "")
    if not settings.auto_revise:
        return OfferedAdvice("notify", notice, learned=False)
    from eidos.sources.claims.precedents import precedents

    request = revision_request(judgment, precedents(scene.store, scene.session, judgment, scene.now))
    return OfferedAdvice("revise", request, learned=False, notice=notice)
