"""Sessions, and what was predicted, said and met in one."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.core.predictions import Prediction
from eidos.serve.dashboard.reading.claims import FlaggedSentence, by_sentence
from eidos.store.log import Store
from eidos.store.queries import lessons as stored
from eidos.store.queries.compare import stints_by_session
from eidos.store.queries.dashboard import lessons_met_in
from eidos.store.queries.predictions import session_predictions
from eidos.store.queries.sessions import StoredSession
from eidos.store.records import FOREVER
from eidos.views.claims import claims_by_session, flagged_claim, flagged_claims
from eidos.views.instructions import Breach, InstructionRecord, ProjectInstructions
from eidos.views.model_work import SessionCounts, work_in
from eidos.views.told import Told, find_told

_CLOCKS_MAY_DIFFER = 86_400.0


class SessionRow(NamedTuple):
    """`claims` is the severity of its worst flag, "shown", or empty where it claimed nothing."""

    session: StoredSession
    models: list[str]
    claims: str
    work: SessionCounts


class LessonSeen(NamedTuple):
    """A call that met a lesson."""

    id: str
    title: str
    call: str
    error: str


class TimelineRow(NamedTuple):
    """One row of a session's timeline: a prediction, advice, a fault or a breach.

    A prediction that flags a claim also has the `flagged` sentence.
    """

    at: float
    prediction: Prediction | None = None
    told: Told | None = None
    fault: LessonSeen | None = None
    breach: tuple[InstructionRecord, Breach] | None = None
    flagged: FlaggedSentence | None = None

    @property
    def is_trouble(self) -> bool:
        return bool(self.fault or self.breach or self.flagged)

    @property
    def is_notable(self) -> bool:
        """Whether it is trouble, advice, or a prediction about a call or an answer that turned out wrong."""
        one = self.prediction
        missed = one is not None and one.accuracy is not None and (one.accuracy < 0.5) == (one.confidence >= 0.5)
        return self.is_trouble or bool(self.told) or (missed and one is not None and one.moment != "briefing")

    def words(self) -> list[object]:
        one = self.prediction
        said = [one.predicted_outcome, one.observed_outcome or "", one.id, *one.evidence.values()] if one else []
        broken = [self.breach[0].gist, self.breach[1].call] if self.breach else []
        against = [flag.evidence for flag in self.flagged.flags] if self.flagged else []
        return [*said, *against, *broken, *(self.fault or ()), self.told.text if self.told else ""]


def session_rows(store: Store, sessions: Sequence[StoredSession]) -> list[SessionRow]:
    work, stints = work_in(store, sessions, by_model=False), stints_by_session(store)
    claims, rows = claims_by_session(store, [one.id for one in sessions]), []
    for one in sessions:
        models = (stint.model or one.model for thread in stints.get(one.id, {}).values() for stint in thread)
        named = list(filter(None, dict.fromkeys(models) or [one.model]))
        rows.append(SessionRow(one, named, claims.get(one.id, ""), work[one.id, ""]))
    return rows


def predicted(prediction: Prediction) -> TimelineRow:
    flag = flagged_claim(prediction)
    return TimelineRow(prediction.created_at, prediction, flagged=flag and FlaggedSentence([flag]))


def timeline_of(store: Store, session: StoredSession, instructions: Sequence[ProjectInstructions]) -> list[TimelineRow]:
    """Everything that is on record of a session, in order."""
    sentences = {flag.id: one for one in by_sentence(flagged_claims(store, [session.id])) for flag in one.flags}
    rows = [
        TimelineRow(one.created_at, one, flagged=sentences.get(one.id))
        for one in session_predictions(store, session.id)
        if one.id not in sentences or sentences[one.id].worst.id == one.id
    ]
    told = find_told(store, session.id, between=(session.started_at - _CLOCKS_MAY_DIFFER, FOREVER))
    rows += [TimelineRow(one.at, told=one) for one in told if one.session == session.id]
    for at, id, text in lessons_met_in(store, session.id):
        if lesson := stored.definition_of(store, id, FOREVER):
            title = stored.choices_on(store, id).text.get("title", lesson.title)
            rows.append(TimelineRow(at, fault=LessonSeen(id, title, text.get("call", ""), text.get("error", ""))))
    for record in (one for project in instructions for one in project.records if not one.repeated):
        rows += [TimelineRow(one.at, breach=(record, one)) for one in record.breaches if one.session == session.id]
    return sorted(rows, key=_order)


def _order(row: TimelineRow) -> tuple[float, bool, bool]:
    """The moments of one call often share a time. What was said before it comes first, then its fault."""
    said = row.prediction or row.told
    return row.at, not (said and said.moment in ("briefing", "before")), not row.fault
