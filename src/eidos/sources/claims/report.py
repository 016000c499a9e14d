"""The figures behind "claimed done, but not shown"."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from eidos.core.predictions import Prediction
from eidos.store.log import Store
from eidos.store.queries.claims import findings_in, sessions_with_claims


class Example(NamedTuple):
    """A claim that was not shown. `id` is the prediction's, for `eidos why`."""

    id: str
    session: str
    project: str
    status: str
    claim: str
    evidence: str


class Unshown(NamedTuple):
    """Of the sessions that `claimed` success, those whose steps did not show a claim, counted by their worst one."""

    claimed: int
    unshown: int
    by_status: dict[str, int]
    examples: tuple[Example, ...]


_WORST_FIRST = ("contradicted", "stale", "overstated", "unchecked")


def unshown_claims(store: Store, sessions: Collection[str], examples: int = 3) -> Unshown:
    """Count the sessions with a claim that their steps did not show.

    `sessions` are ids. The examples are the worst, and of those the latest.
    """
    with store.reading():
        found, claiming = findings_in(store, sessions), sessions_with_claims(store, sessions)
    findings = [one for one in found if one.details.get("status") in _WORST_FIRST]
    worst: dict[str | None, Example] = {}
    for one in sorted(findings, key=_mildness):
        said = one.evidence.get("claim", ""), one.evidence.get("evidence", "")
        worst.setdefault(one.session, Example(one.id, one.session or "", one.scope, one.details["status"], *said))
    claimed = {*claiming, *worst}
    by_status = dict(Counter(one.status for one in worst.values()))
    return Unshown(len(claimed), len(worst), by_status, tuple(worst.values())[:examples])


def _mildness(finding: Prediction) -> tuple[bool, int]:
    """A sort key that puts the worst findings first, and minor ones last."""
    return bool(finding.details.get("minor")), _WORST_FIRST.index(finding.details["status"])
