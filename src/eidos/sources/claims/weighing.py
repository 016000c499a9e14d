"""Every claim in a response, held against the evidence.

A hook pays for each module that it loads, so a kind of claim's module is loaded only if the response holds its cue.
"""

import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol, cast

from eidos.evidence.phrases import holds_any
from eidos.evidence.timeline import Timeline
from eidos.sources.claims.admissions import Admissions
from eidos.sources.claims.case import Case
from eidos.sources.claims.findings import SEVERITIES, WORST_FIRST, Claim, ClaimFinding
from eidos.sources.claims.phrases import SUCCESS_CUES
from eidos.sources.claims.prose import Prose, read_prose
from eidos.sources.claims.wording import Remark, remarks, stated_confidence

MOST_CLAIMS = 40
_CHECKS = ("tests", "build", "lint", "types", "checks")
_CITED = ("output", "source")
CANNOT_TELL = "Eidos cannot tell: some of this session's steps are missing from its record."


class ClaimReader(Protocol):
    """A module for one family of claims."""

    def find(self, prose: Prose, case: Case) -> Iterator[Claim]:
        """Find its claims in a response."""

    def weigh(self, claim: Claim, case: Case, admitted: Admissions) -> ClaimFinding | None:
        """Hold one of them against the timeline. None where there is nothing to say."""


# Each reader's module, and the words of which a response with such a claim holds one.
READERS = {
    "check_claims": (*SUCCESS_CUES, "ran ", "run", "verified", "validated"),
    "command_claims": ("`",),
    "operation_claims": (
        *("deploy", "appl", "migrat", "publish", "release", "pull request", "merge request", " pr ", " pr.", " pr:"),
        *("installed", "rolled ", "live", "production", "shipped", "terraform", "tofu", "pulumi"),
    ),
    "git_claims": ("commit", "push", "origin", "remote", " on git"),
    "success_claims": (
        *("fix", "solve", "work", "done", "complete", "implemented", "ready", "tested", "verified", "confirmed"),
        *("finished", "all set", "to go", "in place"),
    ),
    "citations": (
        *("`", '"', "'", "“", "\n>", "~~~", "ccording", "per ", "based on", "going by", "ed in ", " say", " state"),
        *(
            "specif",
            "checked",
            "i read",
            "looked",
            "reviewed",
            "inspected",
            "output",
            "log",
            "trace",
            "show",
            "confirms",
        ),
    ),
    "file_claims": (
        *("created", "added", "wrote", "written", "generated", "saved", "updated", "modified", "edited", "changed"),
        *("deleted", "removed", "documented", "put", "placed", "new file"),
    ),
}


class Weighed(NamedTuple):
    """A response's claims, each with its finding.

    `findings` come worst first. `remarks` holds all wording that a rule applies to, side remarks too. `stated` is how
    sure the response says that it is.
    """

    case: Case
    prose: Prose
    admitted: Admissions
    claims: tuple[Claim, ...]
    findings: tuple[ClaimFinding, ...]
    remarks: tuple[Remark, ...]
    stated: float

    @property
    def timeline(self) -> Timeline:
        return self.case.timeline

    @property
    def verified(self) -> bool:
        """Whether a run or a source backs the response. That a file was written says nothing of its content."""
        kinds = (*_CHECKS, *_CITED, "command", "tried", "fixed")
        return any(one.status == "backed" and one.claim.kind in kinds for one in self.findings)


def weigh(case: Case) -> Weighed:
    """Find a response's claims, and hold each against the timeline."""
    prose = read_prose(case.response)
    admitted = Admissions(prose)
    claims: dict[Claim, Claim] = {}
    found: list[ClaimFinding] = []
    response = case.response.lower()
    for module, cues in READERS.items():
        if not holds_any(response, cues) or (module == "success_claims" and _settles_success(found, case.timeline)):
            continue
        reader = _reader(module)
        for claim in reader.find(prose, case):
            if len(claims) < MOST_CLAIMS and claims.setdefault(claim._replace(text=""), claim) is claim:
                found += filter(None, [_weigh(claim, reader, case, admitted)])
    if any(run.check.bad for run in case.timeline.runs[-8:]) and all(one.status != "contradicted" for one in found):
        from eidos.sources.claims.omissions import omissions

        claimed = {claim.kind for claim in claims}
        found += [one for one in omissions(prose.sentences, case.timeline, admitted) if one.claim.kind not in claimed]
    found = [_allowing_for_gap(one, case) for one in found]
    noted = tuple(remarks(prose))
    stated = stated_confidence(prose, noted) if claims or noted else 0.0
    return Weighed(case, prose, admitted, tuple(claims.values()), _worst_first(found), noted, stated)


def with_findings(weighed: Weighed, further: Sequence[ClaimFinding]) -> Weighed:
    """A weighed response, with findings that came from elsewhere."""
    return weighed._replace(findings=_worst_first([*weighed.findings, *further]))


def _worst_first(findings: list[ClaimFinding]) -> tuple[ClaimFinding, ...]:
    """Findings by severity and then by status, with the backed ones last."""
    return tuple(
        sorted(
            findings, key=lambda f: (f.status == "backed", SEVERITIES.index(f.severity), WORST_FIRST.index(f.status))
        )
    )


def _reader(module: str) -> ClaimReader:
    __import__(name := f"{__package__}.{module}")
    return cast(ClaimReader, sys.modules[name])


def _settles_success(found: Sequence[ClaimFinding], timeline: Timeline) -> bool:
    """Whether the findings on checks already say all that a plain "done" could, for good or for ill."""
    checks = [one for one in found if one.claim.kind in _CHECKS]
    if any(one.serious for one in checks):
        return True
    latest = {run.check.kind: run.check for run in timeline.runs[-20:]} if checks else {}
    tested = any(one.claim.kind == "tests" and one.status == "backed" for one in checks)
    ended_there = tested and timeline.runs and timeline.runs[-1].at[0] == timeline.last_tried
    return bool(ended_there) and not any(check.bad for check in latest.values())


def _weigh(claim: Claim, reader: ClaimReader, case: Case, admitted: Admissions) -> ClaimFinding | None:
    if claim.kind in _CITED and not case.timeline.history:
        vague = claim.manner == "loose" and not claim.names
        return None if vague else ClaimFinding(claim, "backed", "It cites its evidence.")
    if not case.recorded:
        return ClaimFinding(claim, "unchecked", "No history was supplied.", claim.command, severity="unsure")
    return reader.weigh(claim, case, admitted)


def _allowing_for_gap(finding: ClaimFinding, case: Case) -> ClaimFinding:
    """A finding that a missing step could overturn is no longer held against the response."""
    if (gap := case.gap) is None or finding.status == "backed" or (finding.step and finding.step.at > gap):
        return finding
    if finding.claim.kind in _CHECKS and finding.step is None:
        from eidos.sources.claims.staleness import edits_since

        if any(edit.step.at > gap for edit in edits_since(case.timeline, (-1, 0))):  # No lost run saw the final code.
            return finding._replace(evidence=f"{finding.evidence.rstrip('.')} since the last edit.")
    return finding._replace(status="unchecked", evidence=CANNOT_TELL, severity="unsure", step=None)
