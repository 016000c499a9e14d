"""The judge at the end of a turn: what it says, and whether sending the agent back helped."""

from collections.abc import Iterator

from eidos.core.moments import Advice, Moment, Proposal
from eidos.core.predictions import Outcome, Subject
from eidos.core.steps import Stop
from eidos.evidence.timeline import Timeline
from eidos.loop.scene import Scene, ThreadSoFar
from eidos.sources.claims.case import Case
from eidos.sources.claims.judgment import Judgment, judge, objections_text, revision_request
from eidos.sources.claims.notes import JudgeNotes
from eidos.sources.claims.precedents import precedents
from eidos.sources.claims.settings import JudgeSettings, judge_settings
from eidos.sources.claims.subjects import OPEN_FOR, finding_record, proposals
from eidos.sources.claims.weighing import Weighed, weigh

_REVISION = "revision"


def at_stop(scene: Scene, moment: Moment) -> Iterator[Proposal]:
    """Judge the response, and yield the predictions that follow, with any advice."""
    settings, project, notes = scene.configured(judge_settings), scene.session.project, scene.notes(JudgeNotes)
    weighed = scene.ahead(weigh_stop, moment)._replace(case=_case(scene, moment.text), timeline=scene.timeline)
    judgment = _judge(scene, moment.text, settings, weighed)
    notes.stop = intent = moment.key[:12]
    notes.sent_back = notes.answered = False
    if not (judgment.weighed.claims or judgment.remarks or judgment.failed):
        return
    advice = _advice(scene, judgment, settings) if _is_wrong(judgment, settings) else None
    for proposal in proposals(scene.store, project, judgment, scene.now, advice):
        yield proposal._replace(intent=intent)
    if advice and advice.action == "revise" and not moment.revised:
        notes.sent_back = True
        outcome = "sending the agent back recovers the error"
        yield Proposal(Subject("judge", _REVISION, project), outcome, None, advice, intent, lifetime=OPEN_FOR)


def weigh_stop(thread: ThreadSoFar, moment: Moment) -> Weighed:
    """Weigh a stop's claims. The result leaves out the timeline, so that a worker process can hand it over."""
    weighed, empty = weigh(_case(thread, moment.text)), Timeline()
    return weighed._replace(case=Case("", empty), timeline=empty)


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


def _case(thread: ThreadSoFar, response: str) -> Case:
    return Case(response, thread.timeline, tools_used=tuple(thread.timeline.tools))


def _judge(scene: Scene, response: str, settings: JudgeSettings, weighed: Weighed | None = None) -> Judgment:
    return judge(
        _case(scene, response),
        settings,
        lambda finding: finding_record(scene.store, scene.session.project, finding, scene.now).standing == "review",
        weighed,
    )


def _is_wrong(judgment: Judgment, settings: JudgeSettings) -> bool:
    return judgment.action != "accept" and (judgment.serious or settings.strict)


def _advice(scene: Scene, judgment: Judgment, settings: JudgeSettings) -> Advice:
    first, *others = objections_text(judgment) or ["Nothing in the session backs the response."]
    notice = f"Eidos: {first}" + (f" (and {len(others)} more)" if others else "")
    if not settings.auto_revise:
        return Advice("notify", notice, learned=False)
    request = revision_request(judgment, precedents(scene.store, scene.session, judgment, scene.now))
    return Advice("revise", request, learned=False, notice=notice)
