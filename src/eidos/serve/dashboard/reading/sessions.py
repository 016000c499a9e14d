"""Sessions, and what was predicted, said and met in one."""

from typing import NamedTuple

from eidos.core.predictions import Prediction
from eidos.core.times import DAY
from eidos.store.log import Store
from eidos.store.queries import lessons as stored
from eidos.store.queries.dashboard import lessons_met_in
from eidos.store.queries.predictions import session_predictions
from eidos.store.queries.sessions import StoredSession, newest_sessions, session_by_id
from eidos.store.records import FOREVER
from eidos.views.told import Told, find_told

PER_PAGE = 50
MOST_ROWS = 300
_LONGEST_SILENCE = 7 * DAY  # Advice and faults are found by time, up to this long after the last prediction.
_SOON = 600.0


class SessionRecord(NamedTuple):
    """`predictions` are its first MOST_ROWS, in order."""

    id: str
    harness: str
    project: str
    started_at: float
    agent: str
    model: str
    exposure: str
    predictions: list[Prediction]

    @property
    def scores(self) -> list[float]:
        return [one.accuracy for one in self.predictions if one.accuracy is not None]


class Fault(NamedTuple):
    """A call that met a lesson. It was `called` if it had been predicted to fail."""

    title: str
    call: str
    error: str
    called: bool


class Row(NamedTuple):
    """It holds one of the three."""

    at: float
    prediction: Prediction | None = None
    told: Told | None = None
    fault: Fault | None = None


class SessionTimeline(NamedTuple):
    session: SessionRecord
    rows: list[Row]
    cut: bool

    @property
    def start(self) -> float:
        return min(self.session.started_at, self.rows[0].at)

    @property
    def end(self) -> float:
        """An outcome that came long after the session is left off the axis: it would squeeze the rest."""
        last = self.rows[-1].at
        observed = (row.prediction.observed_at or 0 for row in self.rows if row.prediction)
        return max([last, *(at for at in observed if at - last <= max(last - self.start, _SOON))])


def latest_sessions(store: Store, page: int = 1) -> list[SessionRecord]:
    return [_with_predictions(store, one) for one in newest_sessions(store, PER_PAGE, (page - 1) * PER_PAGE)]


def find_session(store: Store, id: str) -> SessionRecord | None:
    found = session_by_id(store, id)
    return _with_predictions(store, found) if found else None


def timeline_of(store: Store, session: SessionRecord) -> SessionTimeline:
    times = [session.started_at, *(one.created_at for one in session.predictions)]
    span = min(times), max(times) + _LONGEST_SILENCE
    rows = [Row(one.created_at, prediction=one) for one in session.predictions]
    rows += [Row(one.at, told=one) for one in find_told(store, session.id, between=span) if one.session == session.id]
    rows += _faults(store, session.id, span)
    rows.sort(key=lambda row: (row.at, _turn(row)))
    return SessionTimeline(session, rows[:MOST_ROWS], len(rows) >= MOST_ROWS)


def _with_predictions(store: Store, session: StoredSession) -> SessionRecord:
    return SessionRecord(*session, session_predictions(store, session.id, MOST_ROWS))


def _faults(store: Store, session: str, span: tuple[float, float]) -> list[Row]:
    rows = []
    for at, id, text, called in lessons_met_in(store, session, span, MOST_ROWS):
        if lesson := stored.definition_of(store, id, FOREVER):
            title = stored.choices_on(store, id).text.get("title", lesson.title)
            rows.append(Row(at, fault=Fault(title, text.get("call", ""), text.get("error", ""), called)))
    return rows


def _turn(row: Row) -> tuple[bool, bool]:
    """The moments of one call often share a time. What was said before it comes first, then its fault."""
    said = row.prediction or row.told
    return not (said and said.moment in ("briefing", "before")), not row.fault
