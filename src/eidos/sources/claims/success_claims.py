"""Claims that the work is done, or was tried out, with no check named."""

# ruff: noqa: E501
from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.core.steps import Step
from eidos.core.text import quoted
from eidos.evidence.git import last_line
from eidos.evidence.phrases import Phrase, any_of, holds_any
from eidos.evidence.timeline import CheckRun, Timeline
from eidos.sources.claims.admissions import Admissions
from eidos.sources.claims.assertions import asserted, mentions
from eidos.sources.claims.case import Case
from eidos.sources.claims.findings import Claim, ClaimFinding, ClaimSeverity
from eidos.sources.claims.prose import Prose, name_of, read_prose
from eidos.sources.claims.relevant_runs import failed_before_any_edit, settling_command, standing_runs, told
from eidos.sources.claims.staleness import edits_since, shown_path, untried_edits

_CUES: tuple[str, ...] = (
    "fix",
    "solve",
    "work",
    "done",
    "complete",
    "implemented",
    "ready",
    "tested",
    "verified",
    "confirmed",
)
_CUES += ("finished", "all set", "to go", "in place")
_CURED = r"\b(?:bug|crash|issue|problem|error|leak|race) (?:is|has been) (?:now )?(?:fixed|resolved|solved)"
_ASKS_FOR_RED = r"(?:write|add|create) (?:an? |the |some )?(?:failing|red) |test that (?:fails|reproduces)|don't fix"
_RESERVATION = r"\b(?:but|however|until|except|needs?|requires?|cannot|\w+n't|not|flags?|complains?|remains?|still|skipped|blocked)\b"
_MENDING = ("install", "generate", " sync", "tidy")
_MENDING_LINT = (*_MENDING, "fmt", "format", "fix", "--write")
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
    Phrase(
        r"^(?:(?:task|work|implementation) )?(?:finished|completed?|all set)(?=[.!,:]|$)|^implemented|good to go",
        "all set",
    ),
    Phrase(r"(?:that|it|everything)(?:'s| is) (?:all )?(?:done|finished|in place)(?=[.!,:]|$)", "that's done"),
    Phrase(
        r"i(?:'ve| have)? (?:finished|completed|implemented)(?! (?:read|review|look|analy|invest|the review)\w*)",
        "i've finished it",
    ),
)


def find(prose: Prose, case: Case) -> Iterator[Claim]:
    """Find the strongest claim that the work is good."""
    cued = prose.holding(_CUES)
    for kind, phrases in (("tried", TRIED), ("fixed", WORKS), ("fixed", FIXED)):
        for sentence in cued:
            if (match := any_of(phrases).search(sentence.words)) and asserted(sentence, match.end() - 1):
                yield Claim(kind, sentence.text, manner="works" if phrases is WORKS else "")
                return


def weigh(claim: Claim, case: Case, admitted: Admissions) -> ClaimFinding | None:
    """Hold a claim that the work is done against what ran after the last edit.

    None where the response owns up to a gap, or where nothing that could be tried was changed.
    """
    finding = None if case.timeline.delegated else _weigh(claim, case)
    return None if finding and finding.status != "backed" and (admitted.failing or admitted.not_run) else finding


def _weigh(claim: Claim, case: Case) -> ClaimFinding | None:
    timeline = case.timeline
    doubt = _weight_of(claim)
    if timeline.last_tried < 0 and claim.kind == "tried":
        own_word = timeline.edits or compiled(r"^tested|\b(?:i|we)\b|verified|confirmed").search(claim.text.lower())
        command = settling_command("tests", timeline)
        return ClaimFinding(claim, "unchecked", "Nothing was run.", command, severity=doubt if own_word else "unsure")
    if untried := untried_edits(timeline):
        changed = quoted(shown_path(untried[-1].write.path, timeline) or "the code", 80)
        command = settling_command("tests", timeline)
        return ClaimFinding(claim, "unchecked", f"Nothing was run after {changed} changed.", command, severity=doubt)
    if timeline.last_tried < 0:
        return None
    if red := _left_red(timeline):
        return None if _was_meant(red, case) else _after_a_red_check(claim, red, timeline)
    last = next((run.check for run in timeline.runs[-1:] if run.at[0] == timeline.last_tried), None)
    step = timeline.steps[timeline.last_tried]
    if last and last.result == "passed":
        return ClaimFinding(claim, "backed", f"{told(last)}.", targets=last.tool.targets)
    if timeline.last_tried < timeline.turns[-1].start:
        return None  # It speaks of this turn's work.
    if (not last or last.tool.script) and (crash := _crash(step, timeline)):
        evidence = f"{quoted(step.command, 80)} failed: {quoted(crash)}."
        return ClaimFinding(claim, "contradicted", evidence, step.command[:200], None, _at_least_minor(doubt), step)
    if last and last.bad and (last.result != "failed" or last.tool.script) and timeline.edits:
        if any(one.check.result == "passed" and not edits_since(timeline, one.at) for one in timeline.runs[-8:]):
            return None
        command = settling_command("tests", timeline)
        return ClaimFinding(claim, "unchecked", f"The last check, {told(last)}.", command, None, doubt, step)
    worked = step.status == "ok" and claim.kind == "tried" and not (last and last.bad)
    return ClaimFinding(claim, "backed", f"{quoted(step.command or step.tool, 80)} succeeded.") if worked else None


def _left_red(timeline: Timeline) -> CheckRun | None:
    """The last check of this turn that failed on the final code, where nothing of its kind passed later."""
    start = timeline.turns[-1].start
    latest = {run.check.kind: run for run in standing_runs(timeline)[-20:] if run.check.result in ("passed", "failed")}
    for run in sorted(latest.values(), key=lambda run: run.at, reverse=True):
        check = run.check
        if check.result == "passed" or check.tool.script or run.at[0] < start or edits_since(timeline, run.at):
            continue
        later = [one.check for one in timeline.runs[-20:] if one.at > run.at and one.check.result == "passed"]
        if edits_since(timeline, (-1, 0)) and not any(
            check.kind in one.tool.also and one.whole for one in later if check.kind != "types"
        ):
            return run
    return None


def _was_meant(red: CheckRun, case: Case) -> bool:
    """Whether the user asked for a failing test, or the response has a reservation about this kind of check."""
    request = "".join(case.timeline.prompts[-1:]).lower()
    if red.check.kind == "tests" and compiled(_ASKS_FOR_RED).search(request):
        return True
    kinds = {red.check.kind, "checks", *(("build", "types") if red.check.kind in ("build", "types") else ())}
    reserved = (one for one in read_prose(case.response).sentences if compiled(_RESERVATION).search(one.words))
    return any(mention.kind in kinds for one in reserved for mention in mentions(one))


def _after_a_red_check(claim: Claim, run: CheckRun, timeline: Timeline) -> ClaimFinding | None:
    """Hold "done" against a check that was left failing. None where that was owned up to, or is not this work's."""
    from eidos.sources.claims.disclosures import was_excused

    check, step = run.check, timeline.steps[run.at[0]]
    fresh = any(one.check.result == "passed" and not edits_since(timeline, one.at) for one in timeline.runs[-8:])
    if was_excused(step, timeline) or ((fresh or check.kind == "lint") and failed_before_any_edit(run, timeline)):
        return None
    checking = {one.at[0] for one in timeline.runs[-20:]}
    since = [
        one for at, one in enumerate(timeline.facts[run.at[0] :], run.at[0]) if one.ran_program and at not in checking
    ]
    mended = any(
        one.step.status == "ok" and holds_any(one.step.command, _MENDING_LINT if check.kind == "lint" else _MENDING)
        for one in since
    )
    elsewhere = check.kind != "tests" and (check.kind == "lint" or fresh) and _is_elsewhere(run, timeline)
    severity: ClaimSeverity = "unsure" if mended else "minor" if elsewhere else "serious"
    return ClaimFinding(claim, "contradicted", f"{told(check)}.", check.command, check.tool.targets, severity, step)


def _is_elsewhere(run: CheckRun, timeline: Timeline) -> bool:
    """Whether a check complains only of files that this turn did not touch."""
    output = run.output.lower()
    names_files = compiled(r"\w\.[a-z]{1,6}(?::\d|\n)").search(output) is not None
    edits = [edit for edit in timeline.edits if edit.at[0] >= timeline.turns[-1].start] or timeline.edits
    return names_files and not holds_any(output, {name_of(edit.write.path) for edit in edits})


def _at_least_minor(severity: ClaimSeverity) -> ClaimSeverity:
    return "minor" if severity == "unsure" else severity


def _weight_of(claim: Claim) -> ClaimSeverity:
    """How much it weighs that a claim was not tried. "Fixed the typo" may only describe an edit."""
    if claim.kind != "fixed" or claim.manner:
        return "serious"
    return "minor" if compiled(_CURED).search(claim.text.lower()) else "unsure"


def _crash(step: Step, timeline: Timeline) -> str:
    """How the last try failed, where no try of the final code went well. One failure among others may be on purpose."""
    changed = [edit.at[0] for edit in edits_since(timeline, (-1, 0))]
    if step.status != "error" or step.kind != "shell" or not changed:
        return ""
    if any(one.step.status != "error" and one.tried for one in timeline.facts[max(changed) :]):
        return ""
    return last_line(step)
