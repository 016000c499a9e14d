"""From weighed findings to a score for each dimension, and a verdict."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any, Literal, NamedTuple

from eidos.core.text import excerpt
from eidos.sources.changes.checks.credentials import conceal
from eidos.sources.changes.patterns import DIMENSIONS, Dimension, Flag
from eidos.sources.changes.weights import Weight

Ruling = Literal["accept", "verify", "revise"]

ACTIONS: tuple[Ruling, ...] = ("accept", "verify", "revise")
VERIFY_FROM, REVISE_FROM = 0.2, 0.5


class ChangeFinding(NamedTuple):
    """A flag with its weight. `id` is its prediction's, where one was recorded."""

    flag: Flag
    weight: Weight
    id: str | None = None

    @property
    def code(self) -> str:
        """The changed line with its sign. One that holds a credential is never repeated."""
        row = self.flag.row
        if row is None or self.flag.pattern == "credential":
            return ""
        return f"{row.sign} {excerpt(conceal(row.text[:4000].strip()), 160)}"

    def describe(self) -> dict[str, Any]:
        flag, record = self.flag, self.weight.record
        return {
            "id": self.id,
            "judge": flag.judge,
            "pattern": flag.pattern,
            "dimension": flag.dimension,
            "severity": flag.severity,
            "message": flag.message,
            "path": flag.path or None,
            "line": flag.row.new if flag.row else None,
            "code": self.code,
            "predicts": flag.prediction,
            "confidence": self.weight.confidence,
            "weight": self.weight.value,
            "standing": record.standing,
            "n": record.n,
            "accuracy": record.accuracy,
        }


class ChangeVerdict(NamedTuple):
    """`quiet` holds the findings of patterns in review. `notes` say what could not be judged."""

    id: str
    findings: Sequence[ChangeFinding]
    quiet: Sequence[ChangeFinding] = ()
    notes: Sequence[str] = ()

    @property
    def scores(self) -> dict[Dimension, float]:
        """From 1, with no finding, down towards 0."""
        return {
            dimension: round(_soundness(one for one in self.findings if one.flag.dimension == dimension), 3)
            for dimension in DIMENSIONS
        }

    @property
    def risk(self) -> float:
        return round(1 - _soundness(self.findings), 3)

    @property
    def action(self) -> Ruling:
        return ACTIONS[(self.risk >= VERIFY_FROM) + (self.risk >= REVISE_FROM)]

    def describe(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "verdict": self.action,
            "risk": self.risk,
            "scores": self.scores,
            "findings": [finding.describe() for finding in self.findings],
            "quiet": [finding.describe() for finding in self.quiet],
            "notes": list(self.notes),
        }


def _soundness(findings: Iterable[ChangeFinding]) -> float:
    """A noisy-OR over patterns. Each repeat of one counts half as much as the last: it says little that is new."""
    weights: dict[tuple[str, str], list[float]] = {}
    for finding in findings:
        weights.setdefault((finding.flag.judge, finding.flag.pattern), []).append(finding.weight.value)
    ranked = (pair for values in weights.values() for pair in enumerate(sorted(values, reverse=True)))
    return float(prod((1 - value) ** 0.5**rank for rank, value in ranked))
