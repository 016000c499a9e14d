"""Weighing what the judges flagged in a change, and recording each finding as a prediction."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eidos.core.events import key_of
from eidos.core.moments import Proposal
from eidos.core.predictions import Exposure, Prediction, PredictionContext, prediction_event
from eidos.core.times import DAY
from eidos.sources.changes.anchors import Anchors, Base
from eidos.sources.changes.patterns import APPROVAL, Flag
from eidos.sources.changes.verdict import ChangeFinding, ChangeVerdict
from eidos.sources.changes.weights import BaseRates, Weight, weigh
from eidos.store.log import Store
from eidos.store.queries.predictions import prediction_by_key

LIFETIME = 400 * DAY  # Longer than the longest horizon.
MOST_RECORDED = 3  # For each pattern in a change. More would let one revert fill the pattern's whole window.


class Occasion(NamedTuple):
    """Where and when a change is judged."""

    project: str
    at: float
    base: Base
    rates: BaseRates
    exposure: Exposure = "shown"


def weighed(store: Store, flags: Iterable[Flag], occasion: Occasion) -> list[ChangeFinding]:
    weights: dict[tuple[object, ...], Weight] = {}
    findings = []
    with store.reading():
        for flag in dict.fromkeys(flags):
            kind = (flag.judge, flag.pattern, flag.severity, flag.row is None)
            if kind not in weights:
                weights[kind] = weigh(store, occasion.project, flag, occasion.rates, occasion.at)
            findings.append(ChangeFinding(flag, weights[kind]))
    return findings


def to_record(findings: Iterable[ChangeFinding]) -> Iterator[ChangeFinding]:
    seen: Counter[tuple[str, str]] = Counter()
    for finding in findings:
        seen[pattern := (finding.flag.judge, finding.flag.pattern)] += 1
        if seen[pattern] <= MOST_RECORDED:
            yield finding


def record(store: Store, finding: ChangeFinding, anchors: Anchors, occasion: Occasion) -> Prediction | None:
    """Store a finding's prediction, inside `writing()`. None if it was forgotten.

    Judging it again on the same base adds nothing. On another base it may be the same mistake made anew, and only
    history can tell.
    """
    flag, weight, subject = finding.flag, finding.weight, finding.flag.subject(occasion.project)
    key = key_of("change", subject.id, anchors.identity(flag), occasion.base.commit)
    said = Proposal(
        subject,
        flag.prediction,
        weight.confidence,
        lifetime=LIFETIME,
        evidence=anchors.evidence(flag),
        details=anchors.details(flag, occasion.base),
        base_rate=weight.base_rate,
        correlation_id="" if flag.pattern == APPROVAL else anchors.id,  # "It happened" means the issue did.
    )
    exposure = "quiet" if weight.quiet and occasion.exposure == "shown" else occasion.exposure
    store.append(prediction_event(key, said, occasion.at, PredictionContext(exposure)))
    return prediction_by_key(store, key)


def judge_change(store: Store, anchors: Anchors, flags: Iterable[Flag], occasion: Occasion) -> ChangeVerdict:
    findings, ids = weighed(store, flags, occasion), {}
    if findings:
        with store.writing():
            for finding in to_record(findings):
                if prediction := record(store, finding, anchors, occasion):
                    ids[finding.flag] = prediction.id
    return verdict_of(anchors.id, [finding._replace(id=ids.get(finding.flag)) for finding in findings])


def verdict_of(id: str, findings: Iterable[ChangeFinding]) -> ChangeVerdict:
    ranked = sorted((one for one in findings if one.flag.pattern != APPROVAL), key=lambda one: -one.weight.value)
    return ChangeVerdict(
        id, [one for one in ranked if not one.weight.quiet], [one for one in ranked if one.weight.quiet]
    )
