"""Claims that a command succeeded, where it is no check that we know: "`terraform validate` passes"."""

from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.core.text import quoted
from eidos.evidence.facts import Facts
from eidos.evidence.git import last_line
from eidos.evidence.phrases import any_of
from eidos.sources.claims import phrases
from eidos.sources.claims.admissions import Admissions
from eidos.sources.claims.assertions import asserted, mentions
from eidos.sources.claims.case import Case
from eidos.sources.claims.findings import Claim, ClaimFinding
from eidos.sources.claims.prose import Prose

_SAID_OF = (
    r"(§\d+):? (?:(?:now|is|ran|runs|found|finds|reports|reported|completed|finished|came|comes|back|with) ){0,3}"
)
_COMMAND = r"(?:\./[\w./-]+|[a-z][\w.-]* -{0,2}[a-z][\w./:-]*)(?: [\w./:=@-]+)*"


def find(prose: Prose, case: Case) -> Iterator[Claim]:
    """Find the claims that a quoted command, which is no known check, succeeded."""
    for sentence in prose.holding(("§",)):
        words = sentence.words
        if not any(" " in span or span.startswith("`./") for span in sentence.spans):
            continue
        for match in compiled(_SAID_OF).finditer(words):
            success = any_of(phrases.SUCCESS).match(words, match.end())
            if not success or success[0] in ("fine", "ok", "okay"):
                continue
            command = "".join(sentence.spans_in(match[1]))
            if (
                any(one.start == match.start() for one in mentions(sentence, case.timeline.own))
                or f"`{command}`" not in sentence.text
                or not compiled(_COMMAND).fullmatch(command)
            ):
                continue
            if asserted(sentence, match.end()):
                yield Claim("command", sentence.text, command=command)


def weigh(claim: Claim, case: Case, admitted: Admissions) -> ClaimFinding | None:
    """Hold a claim about a command against its last run.

    None where its exit code is hidden, or where it may have run under another spelling.
    """
    if admitted.failing or admitted.not_run:
        return None
    timeline, said = case.timeline, quoted(claim.command, 80)
    facts = next((one for one in reversed(timeline.facts) if claim.command in one.step.command), None)
    if facts is None:
        program = claim.command.split()[0].removeprefix("./")
        if timeline.delegated or not timeline.edits or any(program in step.command for step in timeline.steps):
            return None
        return ClaimFinding(claim, "unchecked", f"{said} never ran.", claim.command)
    step = facts.step
    if line := _failure_behind_a_pipe(claim.command, facts):
        return ClaimFinding(claim, "contradicted", f"{said} failed: {quoted(line)}.", claim.command, step=step)
    if claim.command not in "".join(one.text for one in facts.commands[-1:]) or step.status == "unknown":
        return None
    if step.status == "ok":
        return ClaimFinding(claim, "backed", f"{said} succeeded.")
    return ClaimFinding(claim, "contradicted", f"{said} failed: {quoted(last_line(step))}.", claim.command, step=step)


def _failure_behind_a_pipe(command: str, facts: Facts) -> str:
    """The line that marks a failure, where a call held nothing but the command and the filters of its output."""
    from eidos.evidence.runners.exit_codes import filters_of
    from eidos.evidence.runners.marks import marked_result

    line = [one for one in facts.commands if one.program != "cd"]
    if not line[1:] or command not in line[0].text or len(filters := filters_of(line)) != len(line) - 1:
        return ""
    if not {"log", "logs", "show", "view", "describe", "get", "status"}.isdisjoint(line[0].args):
        return ""  # It prints what failed elsewhere.
    marked = marked_result(facts.step.output, filters)
    return marked.line if marked and marked.result == "failed" else ""
