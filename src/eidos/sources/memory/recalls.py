"""A recall is a prediction that what it shows will help, and feedback is its outcome. The caller holds the lock."""

from collections.abc import Mapping, Sequence

from eidos.core.arguments import check_text
from eidos.core.errors import BadInput
from eidos.core.events import Event, fresh_key, ulid
from eidos.core.predictions import (
    Observer,
    Outcome,
    Prediction,
    PredictionContext,
    Proposal,
    Subject,
    outcome_event,
    prediction_event,
)
from eidos.core.text import counted, excerpt, redact
from eidos.sources.memory import activity, notes
from eidos.sources.memory.owner import TICK, Owner
from eidos.sources.memory.profiles import profile_in_force
from eidos.sources.memory.query import Query, hashed
from eidos.sources.memory.ranking import Ranked
from eidos.sources.memory.rated_recalls import packed, unpacked
from eidos.sources.memory.weights import contributions
from eidos.store.queries.memory_feedback import find_recall, last_feedback, ratings_in
from eidos.store.records import subject_record

RATINGS = {"positive": 1, "neutral": 0, "negative": -1}
_HIGHEST_BASE_RATE = 0.5


def subject_of(owner: Owner) -> Subject:
    return Subject("learning", "recall", owner.scope)


def record_recall(owner: Owner, query: Query, ranked: Sequence[Ranked], now: float) -> str:
    """Store a recall as a prediction, and return its id. Its base rate is that of memories picked at random."""
    key, subject, ids = fresh_key(), subject_of(owner), [one.memory.id for one in ranked]
    base_rate = round(min(len(ids) / max(query.memories, 1), _HIGHEST_BASE_RATE), 6)
    details = {
        "memories": " ".join(ids),
        "signals": packed((one.dimensions, one.signals) for one in ranked),
        "query": " ".join(sorted({hashed(owner.scope, term) for term in query.terms})),
    }
    said = Proposal(
        subject,
        f"a recall of {counted(len(ids), 'memory', 'memories')} will help",
        round(subject_record(owner.store, subject, prior=base_rate).confidence, 4) if ids else 0.0,
        details=details | ({"domain": owner.domain} if owner.domain else {}),
        base_rate=base_rate,
        correlation_id=ulid(now, key),
    )
    owner.store.append(prediction_event(key, said, now, PredictionContext(moment="recall", agent=owner.agent)))
    activity.note_recall(owner, ids, now)
    return ulid(now, key)


def record_feedback(owner: Owner, recall_id: str, ratings: Mapping[str, str], observer: Observer) -> int:
    """Store the ratings that are new or changed, settle the recall, and return how many those were."""
    recall = _find_recall(owner, recall_id)
    shown, domain = unpacked(recall.details), recall.details.get("domain", "")
    known = ratings_in(owner.store, recall.id)
    given = {id if id in shown else notes.find(owner, id).id: rating_of(word) for id, word in _checked(ratings).items()}
    changed = {id: rating for id, rating in given.items() if known.get(id) != rating}
    if not changed:
        return 0
    # Each feedback has a time of its own, since that is how a cycle tells what is new.
    key, at = fresh_key(), max(owner.store.clock(), last_feedback(owner.store, owner.scope) + TICK)
    weights = profile_in_force(owner._replace(domain=domain), at).weights
    snapshots = {id: contributions(weights, one.dimensions) for id, one in shown.items()}
    data = {
        "ratings": {id: [rating, *_snapshot(snapshots.get(id))] for id, rating in changed.items()},
        "query": recall.details["query"],
        "domain": domain,
    }
    owner.store.append(Event(key, "feedback", at, owner.scope, data, about=recall.id))
    helped = _helped(known | changed, shown)
    observed = {None: "neutral", 1.0: "helped", 0.0: "did not help"}[helped]
    owner.store.append(outcome_event(key, Outcome(recall, helped, observed, observer), at))
    return len(changed)


def _helped(ratings: Mapping[str, int], shown: Mapping[str, object]) -> float | None:
    """A recall's score: 1 if a memory that it showed helped, 0 if it missed or misled, None if all is neutral."""
    if any(rating > 0 and id in shown for id, rating in ratings.items()):
        return 1.0
    return 0.0 if any(ratings.values()) else None


def _snapshot(parts: list[float] | None) -> list[float]:
    """The importance, then its five contributions."""
    return [round(value, 3) for value in (sum(parts), *parts)] if parts else []


def _find_recall(owner: Owner, id: str) -> Prediction:
    id = redact(check_text("the recall's id", id)).upper()
    if found := find_recall(owner.store, owner.scope, id):
        return found
    raise BadInput(f"{owner.agent} has no recall {excerpt(id, 40)!r}", "A recall's id comes with its results.")


def _checked(ratings: Mapping[str, str]) -> Mapping[str, str]:
    if not isinstance(ratings, Mapping):
        raise BadInput("feedback must map each memory's id to positive, negative or neutral")
    return ratings


def rating_of(word: object) -> int:
    if (rating := RATINGS.get(str(word).strip().lower())) is None:
        raise BadInput(f"a rating is positive, negative or neutral, not {excerpt(str(word), 40)!r}")
    return rating
