"""The track record as people and programs use it: predict, observe, and read the scores."""

from collections.abc import Mapping
from typing import Any, NamedTuple, cast

from eidos.core.arguments import check_number, check_text
from eidos.core.confidence import Record
from eidos.core.errors import BadInput
from eidos.core.events import fresh_key
from eidos.core.predictions import (
    AUTHORITY,
    LIFETIME,
    Observer,
    Outcome,
    Prediction,
    PredictionContext,
    Proposal,
    Standing,
    Subject,
    outcome_event,
    prediction_event,
)
from eidos.core.text import redact
from eidos.core.times import DAY, iso
from eidos.store.archive import restore_mentioning
from eidos.store.log import Store
from eidos.store.queries.predictions import (
    Totals,
    correlated_predictions,
    prediction_by_id,
    prediction_by_key,
    subject_totals,
)
from eidos.store.records import risks_record, source_record, subject_record

LONGEST_TEXT = 100_000


class Accuracy(NamedTuple):
    """A source's record (`name` is None) or a subject's. `n`, `accuracy` and its 95% interval cover the last 50
    scores; `total` and `overall` cover all of them."""

    source: str
    name: str | None
    scope: str | None
    n: int
    accuracy: float | None
    confidence: float
    standing: Standing
    low: float
    high: float
    base_rate: float | None
    total: int
    overall: float | None


def predict(
    store: Store,
    text: str,
    subject: Subject,
    confidence: float | None,
    correlation_id: str | None,
    days: float | None,
    agent: str = "",
) -> Prediction:
    """Record a prediction. With no stated confidence, the subject's own is used."""
    check_text("the prediction", text, LONGEST_TEXT)
    subject = Subject(check_text("source", subject.source).lower(), check_text("name", subject.name), subject.scope)
    correlation_id = None if correlation_id is None else check_text("the correlation id", correlation_id)
    lifetime = LIFETIME if days is None else check_number("the days until expiry", days, 0, 36_500) * DAY
    with store.writing():
        stated = confidence is not None
        if confidence is None:
            confidence = subject_record(store, subject).confidence
        key, confidence = fresh_key(), check_number("confidence", confidence)
        said = Proposal(subject, text, confidence, details={"stated": stated}, lifetime=lifetime)
        said = said._replace(correlation_id=correlation_id or "")
        store.append(prediction_event(key, said, store.clock(), PredictionContext(agent=agent)))
        return _stored(store, key)


def observe(store: Store, id: str, happened: float, note: str = "", observer: Observer = "user") -> list[Prediction]:
    """Settle one prediction by its id, which also corrects it, or a correlation id's open ones. Returns them."""
    accuracy = check_number("happened", happened)
    if note:
        check_text("the note", note, LONGEST_TEXT)
    with store.writing():
        now, cause = store.clock(), fresh_key()
        for spelling in {id.strip(), id.strip().upper()} if isinstance(id, str) else ():
            restore_mentioning(store, spelling)
        named = find_by_id(store, id)
        if not named:
            raise BadInput(
                f"no prediction or correlation id is {redact(id)[:80]!r}", "List them with: eidos predictions"
            )
        chosen = [one for one in named if one.id == id.strip().upper() or _may_settle(one, observer, now)]
        for one in chosen:
            observed = note or ("happened" if accuracy == 1 else "partly happened" if accuracy else "did not happen")
            # A correction must come after what it corrects, even if the clock was set back.
            at = max(now, (one.observed_at or 0) + 1e-6)
            store.append(outcome_event(cause, Outcome(one, accuracy, observed, observer), at))
        return [_stored(store, one.key) for one in chosen]


def find_by_id(store: Store, id: str) -> list[Prediction]:
    """The prediction with this id, or those with this correlation id."""
    id = redact(check_text("the id", id))
    named = prediction_by_id(store, id.upper())
    return [named] if named else correlated_predictions(store, id)


def accuracy(store: Store, source: str | None = None) -> list[Accuracy]:
    """Each source, followed by its subjects. Subjects that were merged appear once, under the latest name."""
    rows: list[Accuracy] = []
    with store.reading(whole=True):
        subjects: dict[str, list[Totals]] = {}
        for one in subject_totals(store, source and source.lower()):
            subjects.setdefault(one.subject.source, []).append(one)
        for owner, group in subjects.items():
            totals = sum(row[1] for row in group), sum(row[2] for row in group)
            record = source_record(store, owner)
            rows.append(_row(owner, None, None, record if record.n else risks_record(store, owner), *totals))
            rows += [_row(*subject, subject_record(store, subject), total, right) for subject, total, right in group]
    return rows


def describe(prediction: Prediction, now: float) -> Mapping[str, Any]:
    """A prediction as JSON data."""
    fields = prediction._asdict()
    del fields["key"], fields["about"]
    times = {
        name: iso(fields[name]) for name in ("created_at", "expires_at", "observed_at") if fields[name] is not None
    }
    return {**fields, **times, "status": prediction.status(now)}


def _stored(store: Store, key: str) -> Prediction:
    return cast(Prediction, prediction_by_key(store, key))


def _may_settle(prediction: Prediction, observer: Observer, now: float) -> bool:
    """Whether an observer may settle a prediction: it is still open, or a weaker observer scored it."""
    if prediction.observer is None:
        return now < prediction.expires_at
    return prediction.accuracy is not None and AUTHORITY.get(prediction.observer, 0) < AUTHORITY[observer]


def _row(source: str, name: str | None, scope: str | None, record: Record, total: int, right: float) -> Accuracy:
    return Accuracy(source, name, scope, *record, total, right / total if total else None)
