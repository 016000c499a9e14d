"""The verdict on a change. It answers two things apart: what is wrong with it, and how likely it is to need a fix."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from eidos.sources.changes.authors import AuthorRecords
from eidos.sources.changes.findings import ChangeFinding, concern_of
from eidos.sources.changes.patterns import DIMENSIONS, OFTEN_FIXED, Dimension
from eidos.sources.changes.risk.estimate import Risk

Ruling = Literal["accept", "verify", "revise"]

VERIFY_FROM, REVISE_FROM = 0.2, 0.5
_HIGH_RISK, _HIGH_LIFT = 0.4, 2


class ChangeVerdict(NamedTuple):
    """A change's findings and risk.

    `quiet` findings count for nothing. `records` has each pattern's, and `notes` say what could not be judged.
    """

    id: str
    findings: Sequence[ChangeFinding]
    quiet: Sequence[ChangeFinding]
    risk: Risk
    records: Mapping[tuple[str, str], AuthorRecords]
    notes: Sequence[str]

    @property
    def scores(self) -> dict[Dimension, float]:
        """Each dimension's score: from 1, with no finding, down towards 0."""
        return {
            dimension: round(1 - concern_of(one for one in self.findings if one.flag.dimension == dimension), 3)
            for dimension in DIMENSIONS
        }

    @property
    def action(self) -> Ruling:
        """Accept, verify or revise. Only findings ask for a revision; a high risk asks for a closer look."""
        concern = concern_of(one for one in self.findings if one.flag.pattern != OFTEN_FIXED)
        if concern >= REVISE_FROM:
            return "revise"
        risky = self.risk.probability >= max(_HIGH_RISK, _HIGH_LIFT * self.risk.base_rate)
        return "verify" if concern >= VERIFY_FROM or risky else "accept"

    def records_of(self, finding: ChangeFinding) -> AuthorRecords:
        return self.records[finding.flag.judge, finding.flag.pattern]

    def describe(self) -> dict[str, Any]:
        def described(findings: Sequence[ChangeFinding]) -> list[dict[str, Any]]:
            return [{**one.describe(), **self.records_of(one).describe()} for one in findings]

        return {
            "id": self.id,
            "verdict": self.action,
            **self.risk.describe(),
            "scores": self.scores,
            "findings": described(self.findings),
            "quiet": described(self.quiet),
            "notes": list(self.notes),
        }
