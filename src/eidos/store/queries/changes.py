"""The change judge's queries."""

from collections.abc import Sequence

from eidos.core.confidence import WINDOW
from eidos.core.predictions import Prediction, Subject
from eidos.store.log import Store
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
