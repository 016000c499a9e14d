"""What became of a finding after the merge, as an outcome of its prediction."""

from collections import Counter
from collections.abc import Iterable

from eidos.core.events import key_of
from eidos.core.predictions import Outcome, Prediction, outcome_event
from eidos.sources.changes.history.blame import Watch
from eidos.sources.changes.patterns import APPROVAL
from eidos.store.log import Store

SHOWED, QUIET = "the issue showed", "quiet for the horizon"
FATES = {
    "ignored_manifested": "ignored, and the issue showed (right but ignored)",
    "ignored_quiet": "ignored, and quiet for the horizon",
    "followed_manifested": "followed, and an issue showed anyway",
    "followed_quiet": "followed, and quiet for the horizon",
    "followed_waiting": "followed, and still within the horizon",
    "open": "not merged yet, or still within the horizon",
}


def outcome_of(prediction: Prediction, watch: Watch, matured: bool) -> Outcome | None:
    """A watched finding's outcome so far. A followed one is unscored, since it hides what would have happened."""
    seen = f"{SHOWED}: {watch.issue}" if watch.issue else QUIET if matured else ""
    if watch.followed:
        return Outcome(prediction, None, f"changed before the merge; {seen}".removesuffix("; "), uptake="followed")
    if watch.dropped and not watch.issue:
        return Outcome(prediction, None, f"taken out after the merge; {seen}".removesuffix("; "), uptake="followed")
    came_true = bool(watch.issue) != (prediction.name == APPROVAL)
    return Outcome(prediction, float(came_true), seen, uptake="ignored") if seen else None


def settle(store: Store, outcome: Outcome, at: float) -> bool:
    """Store an outcome if it is new. One where the issue showed is never replaced by a quiet one."""
    known = outcome.prediction
    if known.observer == "user" or known.observed_outcome == outcome.observed:
        return False
    if SHOWED in (known.observed_outcome or "") and known.accuracy is not None:
        return False
    at = max(at, known.created_at, (known.observed_at or 0) + 1e-6)
    with store.writing():
        return store.append(outcome_event(key_of("history", outcome.observed), outcome, at))


def count_fates(predictions: Iterable[Prediction]) -> dict[str, int]:
    counts = Counter(_fate(one) for one in predictions if one.name != APPROVAL)
    return {name: counts[name] for name in FATES}


def _fate(one: Prediction) -> str:
    if one.accuracy is not None:
        return "ignored_manifested" if one.accuracy >= 0.5 else "ignored_quiet"
    if one.uptake != "followed":
        return "open" if one.observer is None else ""
    seen = one.observed_outcome or ""
    return "followed_" + ("manifested" if SHOWED in seen else "quiet" if QUIET in seen else "waiting")
