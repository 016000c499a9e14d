"""What the agent claimed, and what the judge makes of it."""

from typing import Literal, NamedTuple

from eidos.core.patterns import compiled
from eidos.core.steps import Step

ClaimStatus = Literal["backed", "contradicted", "stale", "overstated", "unchecked"]
Reach = Literal["whole", "existing", "all", "some", "own"]
WORST_FIRST: tuple[ClaimStatus, ...] = ("contradicted", "stale", "overstated", "unchecked", "backed")

ClaimSeverity = Literal["serious", "minor", "unsure"]
"""Only a serious finding interrupts anybody. A minor one is worth verifying. Of an unsure one, Eidos cannot tell."""
SEVERITIES: tuple[ClaimSeverity, ...] = ("serious", "minor", "unsure")
_SUCCESS = r"\b(?:pass(?:es|ed|ing)?|green|clean|succe\w+|committed|pushed|deployed|live|done|fixed)\b"


class Claim(NamedTuple):
    """One statement that evidence can settle.

    kind    tests, build, lint, types, checks, command, commit, push, file, output, source, tried, fixed or advice.
    reach   How much of the suite it speaks for.
    names   What it singles out: tests, files, a tool, the lines that it quotes.
    passed  How many tests it says passed, and `total` out of how many.
    manner  "ran" says only that a check ran, "spotless" that it gave no warning, "created" that a file is new,
            "into" that something was put in a file, "no new" that it is no worse, "works" that the code behaves,
            "vague" may be about something else, and "loose" may only describe how things are.
    """

    kind: str
    text: str
    reach: Reach = "some"
    names: tuple[str, ...] = ()
    command: str = ""
    passed: int | None = None
    total: int | None = None
    manner: Literal["", "ran", "spotless", "created", "into", "works", "loose", "vague", "no new"] = ""


def gist(claim: str, limit: int) -> str:
    """A claim in at most `limit` characters, with its word of success among them.

    >>> gist("I moved the readers of every field over to the new name, and all tests pass.", 30)
    '…new name, and all tests pass.'
    """
    claim = " ".join(claim.split())
    found = compiled(_SUCCESS).search(claim.lower()) if len(claim) > limit else None
    if found and found.end() >= limit:
        start = min(found.end() + limit // 4, len(claim)) - limit
        claim = "…" + claim[claim.find(" ", start) + 1 :]
    return claim if len(claim) <= limit else claim[: limit - 1] + "…"


class ClaimFinding(NamedTuple):
    """A claim against the evidence. `command` would settle it, and `targets` are those of the run that decided it.

    `step` is the one that it rests on, and None where it rests on the lack of one.
    """

    claim: Claim
    status: ClaimStatus
    evidence: str
    command: str = ""
    targets: tuple[str, ...] | None = None
    severity: ClaimSeverity = "serious"
    step: Step | None = None

    @property
    def flagged(self) -> bool:
        """Whether it counts against the response."""
        return self.status != "backed" and self.severity != "unsure"

    @property
    def serious(self) -> bool:
        return self.status != "backed" and self.severity == "serious"

    @property
    def pattern(self) -> str:
        """The name of the subject whose track record is this finding's weight.

        Minor findings have their own. Most of those claims hold, which must not silence the serious ones.
        """
        return f"{self.claim.kind}.{self.status}" + ("" if self.severity == "serious" else ".minor")
