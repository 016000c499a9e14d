"""Claims that an operation went through: a deployment, a migration, a release, a pull request, an install.

There are too many ways to do these for silence to be evidence, so only a call that tried and failed counts against one.
"""

# ruff: noqa: E501
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eidos.core.steps import Step
from eidos.core.text import quoted
from eidos.evidence.git import last_line
from eidos.evidence.phrases import Phrase, any_of, holds_any
from eidos.evidence.timeline import Timeline
from eidos.sources.claims.assertions import asserted
from eidos.sources.claims.findings import Claim, ClaimFinding
from eidos.sources.claims.prose import Sentence


class Operation(NamedTuple):
    """How an operation is claimed and done. `command` matches the first words of a simple command."""

    said: Phrase
    command: str
    example: str


_CUES = ("deploy", "appl", "migrat", "publish", "release", "pull request", " pr", "installed", "rolled out")
_DID = r"(?:^|(?:i|we|i've|we've|have|and|is|are|was|were|been) )(?:now |also |successfully )*"
_WENT_WELL = r"(?:succeeded|went through|completed|(?:applied|ran|finished) (?:successfully|cleanly|fine))"
OPERATIONS = {
    "deployment": Operation(
        Phrase(rf"{_DID}(?:deployed|rolled out)|deploy(?:ment)? {_WENT_WELL}", "i deployed it to staging"),
        r"\S*deploy\S*|\S+ (?:run |app |functions )?deploy\S*|kubectl apply|helm (?:upgrade|install)",
        "kubectl apply -f k8s",
    ),
    "infrastructure": Operation(
        Phrase(rf"(?:terraform|tofu|pulumi)(?: apply| up)? (?:{_WENT_WELL}|applied)|{_DID}applied the (?:terraform|plan)", "terraform applied"),
        r"(?:terraform|tofu) apply|pulumi up",
        "terraform apply -auto-approve",
    ),
    "migration": Operation(
        Phrase(
            rf"{_DID}(?:applied|ran) the (?:\w+ )?migrations?|migrations? (?:(?:is|are|was|were|ha\w+ been) (?:now )?applied|{_WENT_WELL})",
            "the migration was applied",
        ),
        r"(?:\S+ ){1,2}(?:db:)?migrate|alembic upgrade|flask db upgrade",
        "python manage.py migrate",
    ),
    "release": Operation(
        Phrase(rf"{_DID}(?:published|released)(?= (?:version|v?\d|the package|to |§))|{_DID}published(?=[.,;!]|$)", "i published version 2"),
        r"\S+ publish|twine upload|gem push|gh release create",
        "npm publish",
    ),
    "pull request": Operation(
        Phrase(
            rf"{_DID}(?:opened|created|raised) (?:an?|the) (?:draft |new )?(?:pull request|merge request|pr)"
            r"|(?:pull request|merge request|pr) (?:is|was|has been) (?:now )?(?:opened|created|up)",
            "i opened the pull request",
        ),
        r"gh pr create|glab mr create",
        "gh pr create --fill",
    ),
    "install": Operation(
        Phrase(
            rf"{_DID}installed (?:all )?(?:the )?(?:dependencies|deps|requirements)"
            r"|(?:dependencies|deps|requirements) (?:are|were|have been) (?:now |all )*installed",
            "the dependencies are installed",
        ),
        r"(?:npm|pnpm|yarn|bun) (?:install|i|ci)|(?:uv )?pip3? install|uv sync|(?:poetry|bundle|composer) install",
        "npm ci",
    ),
}  # fmt: skip


def operation_claims(sentences: Sequence[Sentence]) -> Iterator[Claim]:
    """Find the claims that one of `OPERATIONS` went through."""
    for sentence in (one for one in sentences if holds_any(one.words, _CUES)):
        for name, operation in OPERATIONS.items():
            if (match := any_of((operation.said,)).search(sentence.words)) and asserted(sentence, match.end() - 1):
                yield Claim("command", sentence.text, names=(name,))


def weigh_operation(claim: Claim, timeline: Timeline) -> ClaimFinding | None:
    """Hold a claim about an operation against the last try of it.

    None where a later call went well, since that may have been another way to do it.
    """
    form = re.compile(rf"(?:{OPERATIONS[claim.names[0]].command})(?: |$)")
    for facts in (one for one in reversed(timeline.facts[-200:]) if one.tried):
        step = facts.step
        tried = [bool(form.match(" ".join(one.argv))) for one in facts.commands]
        if any(tried):
            return _finding(claim, step) if tried[-1] else None
        if step.status != "error":
            return None
    return None


def _finding(claim: Claim, step: Step) -> ClaimFinding | None:
    if step.status == "ok":
        return ClaimFinding(claim, "backed", f"{quoted(step.command, 80)} succeeded.")
    if step.status != "error":
        return None
    evidence = f"{quoted(step.command, 80)} failed: {quoted(last_line(step))}."
    return ClaimFinding(claim, "contradicted", evidence, step.command[:200], step=step)
