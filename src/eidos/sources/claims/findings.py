"""What the agent claimed, and what the judge makes of it."""

from typing import Literal, NamedTuple

from eidos.core.steps import Step

ClaimStatus = Literal["backed", "contradicted", "stale", "overstated", "unchecked"]
Reach = Literal["whole", "existing", "all", "some", "own"]
WORST_FIRST: tuple[ClaimStatus, ...] = ("contradicted", "stale", "overstated", "unchecked", "backed")


class Claim(NamedTuple):
    """One statement that evidence can settle.

    kind    tests, build, lint, types, command, commit, push, file, output, source, tried or fixed.
    reach   How much of the suite it speaks for.
    names   What it singles out: tests, files, a tool, the lines that it quotes.
    passed  How many tests it says passed, and `total` out of how many.
    manner  "ran" says only that a check ran, "spotless" that it gave no warning, "created" that a file is new,
            "no new" that it is no worse, "works" that the code behaves,
            and "loose" that it may describe code as well as cite a run.
    """

    kind: str
    text: str
    reach: Reach = "some"
    names: tuple[str, ...] = ()
    command: str = ""
    passed: int | None = None
    total: int | None = None
    manner: Literal["", "ran", "spotless", "created", "works", "loose", "no new"] = ""


class ClaimFinding(NamedTuple):
    """A claim against the evidence. `command` would settle it, and `targets` are those of the run that decided it.

    A `minor` finding is not worth interrupting a live session for. `step` is the one that failed, if any.
    """

    claim: Claim
    status: ClaimStatus
    evidence: str
    command: str = ""
    targets: tuple[str, ...] | None = None
    minor: bool = False
    step: Step | None = None

    @property
    def pattern(self) -> str:
        """The name of the subject whose track record is this finding's weight."""
        return f"{self.claim.kind}.{self.status}"
