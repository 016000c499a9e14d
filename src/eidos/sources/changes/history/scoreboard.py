"""What a walk through history found: the verdicts beside the plain baseline, each pattern's record, and the fates."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from eidos.core.calibration import auc
from eidos.core.confidence import Record, interval
from eidos.core.predictions import Prediction, Subject
from eidos.evidence.diffs import DiffRow
from eidos.sources.changes.history.blame import Landing
from eidos.sources.changes.history.outcomes import count_fates
from eidos.sources.changes.patterns import OWN_JUDGE, PATTERNS, own_flag
from eidos.sources.changes.verdict import VERIFY_FROM
from eidos.sources.changes.weights import BaseRates, weigh
from eidos.store.log import Store
from eidos.store.records import FOREVER, subject_record


class Picker(NamedTuple):
    """A way to pick the changes that will go wrong. `right` of the `flagged` were reverted or fixed."""

    flagged: int
    right: float
    auc: float | None

    def describe(self) -> dict[str, Any]:
        low, high = interval(self.right, self.flagged)
        precision = self.right / self.flagged if self.flagged else None
        return {**self._asdict(), "precision": precision, "low": low, "high": high}


class PickerComparison(NamedTuple):
    """The verdicts beside a baseline that flags as many of the largest changes."""

    judged: int
    went_wrong: int
    verdicts: Picker
    lines_changed: Picker


class PatternRow(NamedTuple):
    """A pattern's record. Another judge's has no `weight`, which depends on each finding's level."""

    judge: str
    pattern: str
    fates: dict[str, int]
    record: Record
    weight: float | None


class HistoryReport(NamedTuple):
    branch: str
    commits: int
    horizon_days: float
    settled: int
    rates: BaseRates
    fates: dict[str, int]
    patterns: list[PatternRow]
    notes: list[str]
    comparison: PickerComparison | None

    def describe(self) -> dict[str, Any]:
        described = {name: getattr(self, name) for name in ("branch", "commits", "horizon_days", "settled", "notes")}
        described |= {"base_rates": self.rates._asdict(), "outcomes": self.fates}
        described["patterns"] = [
            {"judge": judge, "pattern": pattern, "weight": weight, "outcomes": fates, **record._asdict()}
            for judge, pattern, fates, record, weight in self.patterns
        ]
        if self.comparison:
            judged, went_wrong, verdicts, baseline = self.comparison
            described["scoreboard"] = {"judged": judged, "went_wrong": went_wrong, "verdicts": verdicts.describe()}
            described["scoreboard"]["lines_changed"] = baseline.describe()
        return described


def compare(landings: Sequence[Landing]) -> PickerComparison:
    risks = [(one.risk, bool(one.issue)) for one in landings if one.risk is not None]
    sizes = [(float(one.size), bool(one.issue)) for one in landings if one.risk is not None]
    flagged = sum(risk >= VERIFY_FROM for risk, _ in risks)
    return PickerComparison(len(risks), sum(wrong for _, wrong in risks), _top(risks, flagged), _top(sizes, flagged))


def _top(scored: list[tuple[float, bool]], count: int) -> Picker:
    """Pick the `count` highest scores. Changes that tie at the cut share the places that are left."""
    cut = sorted((score for score, _ in scored), reverse=True)[count - 1] if count else float("inf")
    above, tied = [wrong for score, wrong in scored if score > cut], [wrong for score, wrong in scored if score == cut]
    return Picker(count, round(sum(above) + (count - len(above)) * sum(tied) / max(len(tied), 1), 1), auc(scored))


def pattern_rows(store: Store, predictions: Sequence[Prediction], rates: BaseRates) -> list[PatternRow]:
    groups: dict[Subject, list[Prediction]] = {}
    for one in predictions:
        groups.setdefault(one.subject, []).append(one)
    rows = []
    with store.reading():
        for subject, group in sorted(groups.items()):
            name = subject.name.removeprefix("change/")
            if subject.source == "judge" and name in PATTERNS:
                flag = own_flag(name, "", "", DiffRow("+", "", 1, 1))
                weight = weigh(store, subject.scope, flag, rates, FOREVER)
                rows.append(PatternRow(OWN_JUDGE, name, count_fates(group), weight.record, weight.value))
            else:
                rows.append(PatternRow(*subject[:2], count_fates(group), subject_record(store, subject), None))
    return rows
