"""Weighing what the judges flagged in a change, and recording each finding as a prediction."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from eidos.core.events import key_of
from eidos.core.predictions import Exposure, Prediction, PredictionContext, Proposal, prediction_event
from eidos.core.times import DAY
from eidos.sources.changes.anchors import Anchors, Base
from eidos.sources.changes.findings import ChangeFinding
from eidos.sources.changes.patterns import APPROVAL, Flag
from eidos.sources.changes.weights import BaseRates, Weight, heeding_user, weigh
from eidos.store.log import Store
from eidos.store.queries.predictions import prediction_by_key

LIFETIME = 400 * DAY  # Longer than the longest horizon.
MOST_RECORDED = 3  # For each pattern in a change. More would let one revert fill the pattern's whole window.


class JudgedAt(NamedTuple):
    """Where and when a change is judged, and whether it is known to be an agent's."""

    project: str
    at: float
    base: Base
    rates: BaseRates
    exposure: Exposure = "shown"
    by_agent: bool = False


def weighed(store: Store, flags: Iterable[Flag], occasion: JudgedAt) -> list[ChangeFinding]:
    """Each flag with the weight that its pattern has earned."""
    weights: dict[tuple[object, ...], Weight] = {}
    findings = []
    with store.reading():
        for flag in dict.fromkeys(flags):
            kind = (flag.judge, flag.pattern, flag.severity, flag.row is None)
            if kind not in weights:
                weights[kind] = weigh(store, occasion.project, flag, occasion.rates, occasion.at)
                if occasion.exposure != "replay":  # The user's word came later than any commit of the past.
                    weights[kind] = heeding_user(store, occasion.project, flag, weights[kind])
            findings.append(ChangeFinding(flag, weights[kind]))
    return findings


def to_record(findings: Iterable[ChangeFinding]) -> Iterator[ChangeFinding]:
    """The first few findings of each pattern."""
    seen: Counter[tuple[str, str]] = Counter()
    for finding in findings:
        seen[pattern := (finding.flag.judge, finding.flag.pattern)] += 1
        if seen[pattern] <= MOST_RECORDED:
            yield finding


def proposal_of(finding: ChangeFinding, anchors: Anchors, occasion: JudgedAt) -> Proposal:
    """A finding as a prediction."""
    flag, weight = finding.flag, finding.weight
    return Proposal(
        flag.subject(occasion.project),
        flag.prediction,
        weight.confidence,
        lifetime=LIFETIME,
        evidence=anchors.evidence(flag),
        details=anchors.details(flag, occasion.base) | ({"by_agent": True} if occasion.by_agent else {}),
        base_rate=weight.base_rate,
        correlation_id="" if flag.pattern == APPROVAL else anchors.id,  # "It happened" means the issue did.
    )


def record(store: Store, finding: ChangeFinding, anchors: Anchors, occasion: JudgedAt) -> Prediction | None:
    """Store a finding's prediction, inside `writing()`. None if it was forgotten.

    Judging it again on the same base adds nothing. On another base it may be the same mistake made anew, and only
    history can tell.
    """
    said = proposal_of(finding, anchors, occasion)
    key = key_of("change", said.subject.id, anchors.identity(finding.flag), occasion.base.commit)
    exposure = "quiet" if finding.weight.quiet and occasion.exposure == "shown" else occasion.exposure
    store.append(prediction_event(key, said, occasion.at, PredictionContext(exposure)))
    return prediction_by_key(store, key)


def recorded(store: Store, anchors: Anchors, flags: Iterable[Flag], occasion: JudgedAt) -> list[ChangeFinding]:
    """Weigh the flags and store their predictions. Returns the findings, heaviest first and without approvals."""
    findings, ids = weighed(store, flags, occasion), {}
    if findings:
        with store.writing():
            for finding in to_record(findings):
                if prediction := record(store, finding, anchors, occasion):
                    ids[finding.flag] = prediction.id
    objections = (one._replace(id=ids.get(one.flag)) for one in findings if one.flag.pattern != APPROVAL)
    return sorted(objections, key=lambda one: -one.weight.value)
