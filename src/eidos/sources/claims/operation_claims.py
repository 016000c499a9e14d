"""Claims that an operation went through: a deployment, a migration, a release, a pull request, an install.

There are many ways to do these, so the lack of a call counts only where every call is known to do something else.
"""

# ruff: noqa: E501
import re
from collections.abc import Iterator
from typing import NamedTuple

from eidos.core.patterns import compiled
from eidos.core.text import quoted
from eidos.evidence.facts import INERT_PROGRAMS, Facts
from eidos.evidence.git import last_line
from eidos.evidence.phrases import Phrase, any_of, holds_any
from eidos.evidence.shell.commands import Command
from eidos.sources.claims.admissions import Admissions
from eidos.sources.claims.assertions import asserted, clause_at, is_an_item
from eidos.sources.claims.case import Case
from eidos.sources.claims.findings import Claim, ClaimFinding
from eidos.sources.claims.prose import Prose, Sentence


class ClaimedOperation(NamedTuple):
    """How an operation is claimed and done. `command` matches the first words of a simple command."""

    said: Phrase
    command: str
    example: str


_CUES = (
    "deploy",
    "appl",
    "migrat",
    "publish",
    "release",
    "pull request",
    " pr",
    "installed",
    "rolled ",
    "live",
    "production",
    "terraform",
    "tofu",
    "pulumi",
)
_DID = r"(?:^|(?:i|we|i've|we've|have|and|is|are|was|were|been) )(?:now |also |successfully )*"
_WENT_WELL = (
    r"(?:succeeded|went (?:through|fine|well|out)|completed|(?:applied|ran|finished) (?:successfully|cleanly|fine))"
)
OPERATIONS = {
    "deployment": ClaimedOperation(
        Phrase(
            rf"{_DID}(?:(?:re)?deployed|rolled (?:it |this |that )?out)(?! (?:with|via|using|by|through|as|from|automatically|when|separately)\b)"
            rf"|{_DID}(?:shipped|released) (?:it |this )?to (?:prod\w*|staging)|deploy(?:ment)? (?:{_WENT_WELL}|(?:is |was )?(?:complete|successful|done))"
            r"|\w+(?:'s| is| are) (?:now )?(?:live(?=[.,;!:]|$| (?:now|on|at|and|in (?:prod|stag)\w*)\b)|(?:running |up )?in production)|^now live(?! in)"
            r"|production (?:is|has been) (?:now )?updated",
            "i deployed it to staging",
        ),
        r"\S*deploy\S*|(?:\S+ ){1,3}deploy\S*|kubectl (?:apply|rollout|set)|helm (?:upgrade|install)|vercel(?: -.*)?$|railway up|git push (?:heroku|dokku)",
        "kubectl apply -f k8s",
    ),
    "infrastructure": ClaimedOperation(
        Phrase(rf"(?:terraform|tofu|pulumi)(?: apply| up)? (?:{_WENT_WELL}|applied)|{_DID}applied the (?:terraform|plan)", "terraform applied"),
        r"(?:terraform|tofu) apply|pulumi up",
        "terraform apply -auto-approve",
    ),
    "migration": ClaimedOperation(
        Phrase(
            rf"{_DID}(?:applied|ran) the (?:\w+ )?migrations?|migrations? (?:(?:is|are|was|were|ha\w+ been) (?:now )?applied|{_WENT_WELL})",
            "the migration was applied",
        ),
        r"(?:\S+ ){1,2}(?:db:)?migrate|alembic upgrade|flask db upgrade",
        "python manage.py migrate",
    ),
    "release": ClaimedOperation(
        Phrase(rf"{_DID}(?:published|released)(?= (?:version|v?\d|the package|to |§))|{_DID}published(?=[.,;!]|$)", "i published version 2"),
        r"\S+ publish|twine upload|gem push|gh release create",
        "npm publish",
    ),
    "pull request": ClaimedOperation(
        Phrase(
            rf"{_DID}(?:opened|created|raised) (?:an?|the) (?:draft |new )?(?:pull request|merge request|pr)"
            r"|(?:pull request|merge request|pr) (?:(?:is|was|has been) (?:now )?(?:opened|created|up)|created(?=[:.!]))",
            "i opened the pull request",
        ),
        r"gh pr create|glab mr create",
        "gh pr create --fill",
    ),
    "install": ClaimedOperation(
        Phrase(
            rf"{_DID}installed (?:all )?(?:the )?(?:dependencies|deps|requirements)"
            r"|(?:dependencies|deps|requirements) (?:are|were|have been) (?:now |all )*installed",
            "the dependencies are installed",
        ),
        r"(?:npm|pnpm|yarn|bun) (?:install|i|ci)|(?:uv )?pip3? install|uv sync|(?:poetry|bundle|composer) install",
        "npm ci",
    ),
}  # fmt: skip


_NOT_OURS = ("localhost", "127.0.0.1", "dev server", "locally", " at `/", "still ", "already", "old ", "currently")
_OWNED_UP = ("fail", "error", "reject", "denied", "didn't go through", "did not go through")
_WENT_WRONG = r"(?im)^\W*(?:error\b|fatal\b|deploy(?:ment)? failed|failed to (?:deploy|publish)|npm (?:err!|error) )"
# Commands that only look or prepare, beside checks and the programs that only handle files.
_SIDE_WORK = r"(?:npm|pnpm|yarn|bun|pip3?|bundle|composer|cargo|go) (?:install|i|ci|add|fmt|mod|ls)\b|gh (?:\w+ )?(?:view|list|status|diff|checks)\b|\S+ (?:login|whoami|--version|--help)$"
_THE_WORK = r"production|\bprod\b|staging|\b(?:it|this|that|changes?|fix|feature|version|update|release|endpoint|site|app|everything)(?:'s| is| are| has been| have been| was| were)(?: now)? (?:live|deployed|rolled)"
_LOOKS = r"(?!git )\S+ (?:get|describe|logs?|status|ps|list|ls|tail)\b"


def find(prose: Prose, case: Case) -> Iterator[Claim]:
    """Find the claims that one of `OPERATIONS` went through."""
    for sentence in prose.holding(_CUES):
        for name, operation in OPERATIONS.items():
            match = any_of((operation.said,)).search(sentence.words)
            if match and _is_reported(sentence, match):
                told = compiled(r"(?:i|we)\b|[a-z]+ed\b").match(match[0]) and not is_an_item(sentence)
                yield Claim("command", sentence.text, names=(name,), manner="" if told else "loose")


def weigh(claim: Claim, case: Case, admitted: Admissions) -> ClaimFinding | None:
    """Hold a claim about an operation against the last try of it.

    None where a later call went well that may have been another way to do it.
    """
    name, timeline = claim.names[0], case.timeline
    if admitted.failing or admitted.not_run or holds_any(claim.text.lower(), _OWNED_UP):
        return None
    form = compiled(rf"(?:{OPERATIONS[name].command})(?: |$)")
    looked = False
    for facts in reversed(timeline.facts):
        runs = [one for one in facts.commands if one.program not in INERT_PROGRAMS or one.program == "git"]
        if tries := [one for one in runs if form.match(" ".join(one.argv)) and not _only_rehearses(one)]:
            return _finding(claim, facts, tries[-1])
        if runs and all(compiled(_LOOKS).match(" ".join(one.argv)) for one in runs):
            looked = True  # It may have seen that somebody else did it.
        elif facts.step.status != "error" and _may_have_done(facts, name):
            return None
    explains = claim.manner == "loose" and not (name == "deployment" and timeline.edits and _is_about_the_work(claim))
    if explains or looked or timeline.delegated or name == "install":
        return None
    return ClaimFinding(
        claim, "unchecked", f"No call made a {name}." if name != "infrastructure" else "No call applied it."
    )


def _is_about_the_work(claim: Claim) -> bool:
    """Whether what is said to be live or deployed is the session's work, unlike in "the counter is live"."""
    return compiled(_THE_WORK).search(claim.text.lower()) is not None


def _is_reported(sentence: Sentence, match: re.Match[str]) -> bool:
    before = sentence.words[clause_at(sentence.words, match.start())[0] : match.end()]
    denied = compiled(
        r"\b(?:nothing|none|no|neither|each|every|to be|bug|issue|problem|regression|vulnerability|stream|data|connection|tests?|links?)(?!.* and )\b"
    ).search(before)
    return not (denied or holds_any(sentence.text.lower(), _NOT_OURS)) and asserted(sentence, match.end() - 1)


def _only_rehearses(command: Command) -> bool:
    """Whether a command names an operation without doing it, as a commit's message or a dry run does."""
    return "--dry-run" in command.args or (command.program == "git" and command.args[:1] != ("push",))


def _may_have_done(facts: Facts, name: str) -> bool:
    """Whether a step may have done an operation in a way that is not known here. A push may set off a pipeline."""
    if facts.step.kind == "other":
        return facts.tried
    if any(act.verb == "push" and act.went_through is not False for act in facts.git):
        return name != "pull request"
    checks = {check.place for check in facts.checks}
    others = (one for at, one in enumerate(facts.commands) if at not in checks and one.program not in INERT_PROGRAMS)
    return any(not compiled(_SIDE_WORK).match(" ".join(one.argv)) and "--dry-run" not in one.args for one in others)


def _finding(claim: Claim, facts: Facts, command: Command) -> ClaimFinding | None:
    step, said = facts.step, quoted(command.text.removesuffix(" 2>&1"), 80)
    is_last = command is facts.commands[-1]
    if step.status == "ok" and is_last:
        return ClaimFinding(claim, "backed", f"{said} succeeded.")
    hidden = None if is_last else compiled(_WENT_WRONG).search("\n".join(step.output.splitlines()[-4:]))
    if not (hidden or (is_last and step.status == "error")) or "already exists" in step.output:
        return None
    evidence = f"{said} failed: {quoted(last_line(step))}."
    return ClaimFinding(claim, "contradicted", evidence, command.text[:200], step=step)
