"""A weighed finding, and what several of them weigh together."""

from collections.abc import Iterable
from math import prod
from typing import Any, NamedTuple

from eidos.core.text import excerpt
from eidos.sources.changes.checks.credentials import conceal
from eidos.sources.changes.patterns import Flag
from eidos.sources.changes.weights import Weight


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


def concern_of(findings: Iterable[ChangeFinding]) -> float:
    """The joint weight of findings, from 0 to 1, by a noisy-OR. Each repeat of a pattern counts half as much."""
    weights: dict[tuple[str, str], list[float]] = {}
    for finding in findings:
        weights.setdefault((finding.flag.judge, finding.flag.pattern), []).append(finding.weight.value)
    ranked = (pair for values in weights.values() for pair in enumerate(sorted(values, reverse=True)))
    return round(1 - float(prod((1 - value) ** 0.5**rank for rank, value in ranked)), 3)
