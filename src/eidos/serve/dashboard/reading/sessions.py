"""Sessions, and what was predicted, said and met in one."""

import json
from typing import NamedTuple

from eidos.core.predictions import Prediction
from eidos.core.times import DAY
from eidos.store.log import Store
from eidos.store.queries import lessons as stored
from eidos.store.records import FOREVER, find_predictions
from eidos.views.told import Told, find_told

PER_PAGE = 50
MOST_ROWS = 300
_LONGEST_SILENCE = 7 * DAY  # Advice and faults are found by time, up to this long after the last prediction.
_SOON = 600.0
_SESSIONS = "SELECT id, harness, project, started_at, agent, model, exposure FROM sessions"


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


class Timeline(NamedTuple):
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
    rows = store.db.execute(f"{_SESSIONS} ORDER BY started_at DESC LIMIT ? OFFSET ?", (PER_PAGE, (page - 1) * PER_PAGE))
    return [SessionRecord._make((*row, _predictions(store, row[0]))) for row in rows.fetchall()]


def session_ids(store: Store, since: float) -> list[str]:
    return [id for (id,) in store.db.execute("SELECT id FROM sessions WHERE started_at > ?", [since])]


def find_session(store: Store, id: str) -> SessionRecord | None:
    row = store.db.execute(f"{_SESSIONS} WHERE id = ?", [id]).fetchone()
    return SessionRecord._make((*row, _predictions(store, id))) if row else None


def timeline_of(store: Store, session: SessionRecord) -> Timeline:
    times = [session.started_at, *(one.created_at for one in session.predictions)]
    span = min(times), max(times) + _LONGEST_SILENCE
    rows = [Row(one.created_at, prediction=one) for one in session.predictions]
    rows += [Row(one.at, told=one) for one in find_told(store, session.id, between=span) if one.session == session.id]
    rows += _faults(store, session.id, span)
    rows.sort(key=lambda row: (row.at, _turn(row)))
    return Timeline(session, rows[:MOST_ROWS], len(rows) >= MOST_ROWS)


def _predictions(store: Store, session: str) -> list[Prediction]:
    return find_predictions(store, "session = ?", session, order="+id", limit=MOST_ROWS)


def _faults(store: Store, session: str, span: tuple[float, float]) -> list[Row]:
    marks = store.db.execute(
        """SELECT at, lesson, text, called FROM lesson_marks
        WHERE mark = 'met' AND at BETWEEN ? AND ? AND session = ? ORDER BY at LIMIT ?""",
        (*span, session, MOST_ROWS),
    )
    rows = []
    for at, id, body, called in marks.fetchall():
        if lesson := stored.definition_of(store, id, FOREVER):
            text, title = json.loads(body), stored.choices_on(store, id).text.get("title", lesson.title)
            rows.append(Row(at, fault=Fault(title, text.get("call", ""), text.get("error", ""), bool(called))))
    return rows


def _turn(row: Row) -> tuple[bool, bool]:
    """The moments of one call often share a time. What was said before it comes first, then its fault."""
    said = row.prediction or row.told
    return not (said and said.moment in ("briefing", "before")), not row.fault
