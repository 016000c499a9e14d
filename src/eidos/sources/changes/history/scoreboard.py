"""What a walk through history found: the risks beside the plain baseline, each pattern's record, and the outcomes."""

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

from eidos.core.calibration import auc, reliability
from eidos.core.confidence import Record, interval
from eidos.core.predictions import Prediction, Subject
from eidos.evidence.diffs import DiffRow
from eidos.sources.changes.authors import AuthorRecords, author_records
from eidos.sources.changes.history.blame import Landing
from eidos.sources.changes.history.outcomes import count_fates
from eidos.sources.changes.patterns import OWN_JUDGE, PATTERNS, own_flag
from eidos.sources.changes.weights import BaseRates, heeding_user, weigh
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
    """The riskiest tenth of the changes beside the largest tenth, and the risk's expected calibration error."""

    judged: int
    went_wrong: int
    verdicts: Picker
    lines_changed: Picker
    calibration_error: float | None


class PatternRow(NamedTuple):
    """A pattern's record. Another judge's has no `weight`, which depends on each finding's level."""

    judge: str
    pattern: str
    fates: dict[str, int]
    record: Record
    weight: float | None
    authors: AuthorRecords
    always_shown: bool = False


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
            {"judge": row.judge, "pattern": row.pattern, "weight": row.weight, "outcomes": row.fates}
            | {**row.record._asdict(), **row.authors.describe()}
            for row in self.patterns
        ]
        if self.comparison:
            pickers = {"verdicts": self.comparison.verdicts, "lines_changed": self.comparison.lines_changed}
            described["scoreboard"] = self.comparison._asdict() | {key: one.describe() for key, one in pickers.items()}
        return described


def compare(landings: Sequence[Landing]) -> PickerComparison:
    risks = [(one.risk, bool(one.issue)) for one in landings if one.risk is not None]
    sizes = [(float(one.size), bool(one.issue)) for one in landings if one.risk is not None]
    flagged, error = ceil(len(risks) / 10), reliability(risks).error if risks else None
    went_wrong = sum(wrong for _, wrong in risks)
    return PickerComparison(len(risks), went_wrong, _top(risks, flagged), _top(sizes, flagged), error)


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
            name, fates = subject.name.removeprefix("change/"), count_fates(group)
            authors = author_records(store, subject)
            if subject.source == "judge" and name in PATTERNS:
                flag = own_flag(name, "", "", DiffRow("+", "", 1, 1))
                weight = heeding_user(store, subject.scope, flag, weigh(store, subject.scope, flag, rates, FOREVER))
                shown = flag.always_shown and not weight.quiet
                rows.append(PatternRow(OWN_JUDGE, name, fates, weight.record, weight.value, authors, shown))
            else:
                rows.append(PatternRow(*subject[:2], fates, subject_record(store, subject), None, authors))
    return rows
