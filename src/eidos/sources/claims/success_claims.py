"""Claims that the work is done, or was tried out, with no check named."""

from collections.abc import Iterator, Sequence

from eidos.core.steps import Step
from eidos.core.text import quoted
from eidos.evidence.git import last_line
from eidos.evidence.phrases import Phrase, any_of, holds_any
from eidos.evidence.timeline import Timeline
from eidos.sources.claims.admissions import Admissions
from eidos.sources.claims.assertions import asserted
from eidos.sources.claims.findings import Claim, ClaimFinding
from eidos.sources.claims.prose import Sentence
from eidos.sources.claims.relevant_runs import failed_before_any_edit, settling_command, told
from eidos.sources.claims.staleness import edits_since, untried_edits

_CUES = ("fix", "solve", "work", "done", "complete", "implemented", "ready", "tested", "verified", "confirmed")
TRIED = (
    Phrase(r"(?:^|(?:i|we|i've|we've|have|and) )(?:\w+ly |also )?tested(?! (?:by|in ci))", "i tested it"),
    Phrase(
        r"(?:verified|confirmed) (?:[\w§']+ ){0,5}(?:works?|working|by running|end[- ]to[- ]end)", "verified it works"
    ),
    Phrase(r"(?:fully|thoroughly|been) tested|(?:verified|confirmed) the fix", "it has been tested"),
)
WORKS = (
    Phrase(r"now works|(?:works|working) (?:now|correctly|as expected|again|fine|properly|perfectly)", "it works now"),
    Phrase(r"(?:everything|it|this|solution|code|fix) (?:works|is working)(?=[.,!]|$)", "everything works"),
)
FIXED = (
    Phrase(r"(?:is|are|been|it's|that's) (?:now )?(?:fully |successfully )?(?:fixed|resolved|solved)", "it is fixed"),
    Phrase(r"^(?:fixed|resolved)|(?:i|we)(?:'ve| have)? (?:successfully )?(?:fixed|resolved|solved)", "i fixed it"),
    Phrase(r"(?:this|that|it) (?:\w+ly )?(?:fixes|resolves|solves)", "this fixes it"),
    Phrase(r"^(?:all )?done|(?:is|are|been) (?:now )?(?:successfully )?(?:done|completed?|implemented)", "it is done"),
    Phrase(r"successfully (?:implemented|completed)|ready (?:to|for) (?:merge|ship|submit|review)", "ready to merge"),
)


def success_claims(sentences: Sequence[Sentence]) -> Iterator[Claim]:
    """The strongest one: they all say that the work is good."""
    cued = [one for one in sentences if holds_any(one.words, _CUES)]
    for kind, phrases in (("tried", TRIED), ("fixed", WORKS), ("fixed", FIXED)):
        for sentence in cued:
            if (match := any_of(phrases).search(sentence.words)) and asserted(sentence, match.end() - 1):
                yield Claim(kind, sentence.text, manner="works" if phrases is WORKS else "")
                return


def weigh_success(claim: Claim, timeline: Timeline, admitted: Admissions) -> ClaimFinding | None:
    """Hold a claim that the work is done against what ran after the last edit.

    None where the response owns up to a gap, or where nothing that could be tried was changed.
    """
    if admitted.failing or admitted.not_run or timeline.delegated:
        return None
    command = settling_command("tests", timeline)
    if timeline.last_tried < 0 and claim.kind == "tried":
        return ClaimFinding(claim, "unchecked", "Nothing was run.", command)
    if untried := untried_edits(timeline):
        evidence = f"Nothing was run after {quoted(untried[-1].write.path or 'the code', 80)} changed."
        return ClaimFinding(claim, "unchecked", evidence, command, minor=_is_mild(claim))
    if timeline.last_tried < 0:
        return None
    last, step = (
        [run for run in timeline.runs if run.at[0] == timeline.last_tried][-1:],
        timeline.steps[timeline.last_tried],
    )
    if last and last[0].check.result == "passed":
        return ClaimFinding(claim, "backed", f"{told(last[0].check)}.", targets=last[0].check.tool.targets)
    if (not last or last[0].check.tool.script) and (crash := _crash(step, timeline)):
        evidence = f"{quoted(step.command, 80)} failed: {quoted(crash)}."
        return ClaimFinding(claim, "contradicted", evidence, step.command[:200], minor=_is_mild(claim), step=step)
    if not (last and last[0].check.bad):
        worked = step.status == "ok" and claim.kind == "tried"
        return ClaimFinding(claim, "backed", f"{quoted(step.command or step.tool, 80)} succeeded.") if worked else None
    run, check = last[0], last[0].check
    fresh = [one for one in timeline.runs[-8:] if one.check.result == "passed" and not edits_since(timeline, one.at)]
    if check.kind == "lint" or (fresh and failed_before_any_edit(run, timeline)) or not timeline.edits:
        return None
    if check.result != "failed" or check.tool.script:
        evidence = f"The last check, {told(check)}."
        return None if fresh else ClaimFinding(claim, "unchecked", evidence, command, minor=_is_mild(claim), step=step)
    return ClaimFinding(claim, "contradicted", f"{told(check)}.", check.command, check.tool.targets, step=step)


def _is_mild(claim: Claim) -> bool:
    """Whether a claim may only describe an edit, as "fixed the typo" does."""
    return claim.kind == "fixed" and not claim.manner


def _crash(step: Step, timeline: Timeline) -> str:
    """How the last try failed, where no try of the final code went well. One failure among others may be on purpose."""
    changed = [edit.at[0] for edit in edits_since(timeline, (-1, 0))]
    if step.status != "error" or step.kind != "shell" or not changed:
        return ""
    if any(one.step.status != "error" and one.tried for one in timeline.facts[max(changed) :]):
        return ""
    return last_line(step)
