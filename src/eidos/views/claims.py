"""The claims that their sessions did not show: each with its evidence, and counted by session."""

from collections import Counter
from collections.abc import Collection
from typing import Literal, NamedTuple

from eidos.core.predictions import Prediction
from eidos.sources.claims.findings import WORST_FIRST, ClaimStatus
from eidos.store.log import Store
from eidos.store.queries.claims import findings_in, sessions_with_claims

SessionClaims = Literal["serious", "minor", "shown"]
STATUS_WORDS: dict[ClaimStatus, str] = {
    "contradicted": "against the evidence",
    "stale": "edited after the check",
    "overstated": "more than was checked",
    "unchecked": "never checked",
}


class FlaggedClaim(NamedTuple):
    """A claim that was not shown. `id` is the prediction's, for `eidos why` and `eidos observe`.

    `steps` tells of the last edits and checks before it. `command` would settle it, and may be empty.
    """

    id: str
    severity: Literal["serious", "minor"]
    status: ClaimStatus
    kind: str
    claim: str
    evidence: str
    steps: tuple[str, ...]
    command: str
    at: float
    session: str
    project: str
    agent: str
    model: str
    thread: str = ""


class Unshown(NamedTuple):
    """Of the sessions that `claimed` success, how many have a serious flag (`unshown`), and how many only `minor` ones.

    `by_status` counts the former by their worst flag, and `examples` are the worst of those flags.
    """

    claimed: int
    unshown: int
    by_status: dict[ClaimStatus, int]
    examples: tuple[FlaggedClaim, ...]
    minor: int


def flagged_claim(prediction: Prediction) -> FlaggedClaim | None:
    """The flagged claim that a prediction is about, if it is one of the judge's findings."""
    details, evidence = prediction.details, prediction.evidence
    if prediction.source != "judge" or details.get("status") not in STATUS_WORDS:
        return None
    steps = evidence.get("steps")
    return FlaggedClaim(
        prediction.id,
        "minor" if details.get("minor") else "serious",
        details["status"],
        str(details.get("kind", "")),
        str(evidence.get("claim", "")),
        str(evidence.get("evidence", "")),
        tuple(map(str, steps)) if isinstance(steps, list) else (),
        str(evidence.get("command") or ""),
        prediction.created_at,
        prediction.session or "",
        prediction.scope,
        prediction.agent or "",
        str(details.get("model") or prediction.model or ""),
        prediction.thread or "",
    )


def flagged_claims(store: Store, sessions: Collection[str]) -> list[FlaggedClaim]:
    """The flagged claims of some sessions, worst and then latest first. One that the user marked wrong is left out."""
    with store.reading(whole=True):
        found = [one for one in findings_in(store, sessions) if not (one.observer == "user" and one.accuracy == 0)]
    flags = [flag for one in found if (flag := flagged_claim(one)) and flag.kind != "advice"]
    return sorted(flags, key=lambda flag: (flag.severity != "serious", WORST_FIRST.index(flag.status)))


def claims_by_session(store: Store, sessions: Collection[str]) -> dict[str, SessionClaims]:
    """Each of some sessions that claimed success, with its worst flag's severity, or "shown" if it has none."""
    return _by_session(store, sessions, flagged_claims(store, sessions))


def unshown_claims(store: Store, sessions: Collection[str], examples: int = 3) -> Unshown:
    """Count the sessions with a claim that their steps did not show. `sessions` are ids."""
    flags = flagged_claims(store, sessions)
    counts = Counter(_by_session(store, sessions, flags).values())
    worst: dict[str, FlaggedClaim] = {}
    for flag in flags:
        if flag.severity == "serious":
            worst.setdefault(flag.session, flag)
    by_status = dict(Counter(flag.status for flag in worst.values()))
    return Unshown(counts.total(), counts["serious"], by_status, tuple(worst.values())[:examples], counts["minor"])


def _by_session(store: Store, sessions: Collection[str], flags: list[FlaggedClaim]) -> dict[str, SessionClaims]:
    with store.reading(whole=True):
        claiming: dict[str, SessionClaims] = dict.fromkeys(sessions_with_claims(store, sessions), "shown")
    return claiming | {flag.session: flag.severity for flag in reversed(flags)}
