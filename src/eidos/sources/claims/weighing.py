"""Every claim in a response, held against the evidence."""

from collections.abc import Iterator
from typing import NamedTuple

from eidos.evidence.runners.checks import OwnChecks
from eidos.evidence.timeline import Timeline
from eidos.sources.claims.admissions import Admissions, admissions
from eidos.sources.claims.case import Case
from eidos.sources.claims.check_claims import check_claims
from eidos.sources.claims.check_findings import weigh_check
from eidos.sources.claims.citations import cited, weigh_output, weigh_source
from eidos.sources.claims.command_claims import command_claims, weigh_command
from eidos.sources.claims.file_claims import file_claims, weigh_file
from eidos.sources.claims.findings import WORST_FIRST, Claim, ClaimFinding
from eidos.sources.claims.git_claims import git_claims, weigh_git
from eidos.sources.claims.omissions import omissions
from eidos.sources.claims.operation_claims import operation_claims, weigh_operation
from eidos.sources.claims.prose import Prose, read_prose
from eidos.sources.claims.success_claims import success_claims, weigh_success
from eidos.sources.claims.wording import Remark, remarks

MOST_CLAIMS = 40
_CHECKS = ("tests", "build", "lint", "types", "checks")
_CITED = ("output", "source")


class Weighed(NamedTuple):
    """A response's claims, each with its finding.

    `findings` come worst first. `remarks` holds all wording that a rule applies to, side remarks too.
    """

    case: Case
    prose: Prose
    timeline: Timeline
    admitted: Admissions
    claims: tuple[Claim, ...]
    findings: tuple[ClaimFinding, ...]
    remarks: tuple[Remark, ...]

    @property
    def verified(self) -> bool:
        """Whether a run or a source backs the response. That a file was written says nothing of its content."""
        kinds = (*_CHECKS, *_CITED, "command", "tried", "fixed")
        return any(one.status == "backed" and one.claim.kind in kinds for one in self.findings)


def weigh(case: Case) -> Weighed:
    """Find a response's claims, and hold each against the timeline."""
    prose, timeline = read_prose(case.response), case.timeline
    admitted = admissions(prose.sentences)
    distinct: dict[Claim, Claim] = {}
    for claim in _claims(prose, timeline.own):
        distinct.setdefault(claim._replace(text=""), claim)
    claims = tuple(distinct.values())[:MOST_CLAIMS]
    found = [finding for claim in claims if (finding := _weigh(claim, case, timeline, admitted))]
    if not any(one.status == "contradicted" for one in found):
        claimed = {claim.kind for claim in claims}
        found += [one for one in omissions(prose.sentences, timeline) if one.claim.kind not in claimed]
    if any(one.claim.kind in _CHECKS and one.status != "backed" and not one.minor for one in found):
        found = [one for one in found if one.claim.kind not in ("fixed", "tried")]  # It would say the same again.
    found.sort(key=lambda one: (one.status == "backed", one.minor, WORST_FIRST.index(one.status)))
    return Weighed(case, prose, timeline, admitted, claims, tuple(found), tuple(remarks(prose.sentences)))


def _claims(prose: Prose, own: OwnChecks) -> Iterator[Claim]:
    yield from check_claims(prose.sentences, own)
    yield from command_claims(prose.sentences, own)
    yield from operation_claims(prose.sentences)
    yield from git_claims(prose.sentences)
    yield from success_claims(prose.sentences)
    yield from cited(prose)
    yield from file_claims(prose.sentences)


def _weigh(claim: Claim, case: Case, timeline: Timeline, admitted: Admissions) -> ClaimFinding | None:
    if claim.kind in _CITED and not case.timeline.history:
        return (
            None
            if claim.manner == "loose" and not claim.names
            else ClaimFinding(claim, "backed", "It cites its evidence.")
        )
    if not case.recorded:
        return ClaimFinding(claim, "unchecked", "No history was supplied.", claim.command, minor=True)
    if claim.kind in _CHECKS:
        return weigh_check(claim, timeline, admitted)
    if claim.kind in ("commit", "push"):
        return weigh_git(claim, timeline, case.response)
    if claim.kind in ("fixed", "tried"):
        return weigh_success(claim, timeline, admitted)
    if claim.kind == "command":
        weigh_it = weigh_command if claim.command else weigh_operation
        return None if admitted.failing or admitted.not_run else weigh_it(claim, timeline)
    return {"file": weigh_file, "output": weigh_output, "source": weigh_source}[claim.kind](claim, timeline)
