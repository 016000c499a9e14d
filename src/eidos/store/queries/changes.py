"""The change judge's queries."""

from collections.abc import Sequence

from eidos.core.confidence import WINDOW
from eidos.core.predictions import Prediction, Subject
from eidos.store.log import Store
from eidos.store.projections.predictions import subject_pool
from eidos.store.records import find_predictions


def change_predictions(store: Store, project: str) -> list[Prediction]:
    """Every judge's predictions about a project's changes."""
    with store.reading():
        return find_predictions(store, "scope = ? AND json_extract(details, '$.sample') IS NOT NULL", project)


def findings_by_key(store: Store, keys: Sequence[str]) -> list[Prediction]:
    """The predictions with these keys, without any that were forgotten."""
    return [one for key in keys for one in find_predictions(store, "key = ?", key)]


def sibling_scores(store: Store, subject: Subject, without: str, at: float) -> tuple[int, float | None]:
    """The count and mean of the latest scores of a judge's other rules in a project, leaving one more rule out."""
    count, accuracy = store.db.execute(
        f"""SELECT count(*), avg(accuracy) FROM (SELECT accuracy FROM predictions WHERE counted AND source = ?
        AND observed_at <= ? AND scope = ? AND name NOT IN (?, ?) ORDER BY observed_at DESC, id DESC LIMIT {WINDOW})""",
        (subject.source, at, subject.scope, subject.name, without),
    ).fetchone()
    return count, accuracy


def scores_by_author(store: Store, subject: Subject, by_agent: bool) -> list[float]:
    """A pattern's latest scores on the changes of agents, or on all others. A live session's change is an agent's."""
    rows = store.db.execute(
        f"""SELECT accuracy FROM predictions WHERE counted AND pool = ?
        AND (session IS NOT NULL OR json_extract(details, '$.by_agent') IS NOT NULL) = ?
        ORDER BY observed_at DESC, id DESC LIMIT {WINDOW}""",
        (subject_pool(store, subject), by_agent),
    )
    return [row[0] for row in rows]


def user_scores(store: Store, subject: Subject, most: int) -> list[float]:
    """How right the user said that a pattern was, for each of the latest changes that they marked."""
    rows = store.db.execute(
        """SELECT avg(accuracy) FROM predictions WHERE pool = ? AND observer = 'user' AND accuracy IS NOT NULL
        GROUP BY correlation_id ORDER BY max(observed_at) DESC LIMIT ?""",
        (subject_pool(store, subject), most),
    )
    return [row[0] for row in rows]
