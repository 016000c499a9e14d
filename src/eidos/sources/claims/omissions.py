"""A response that speaks well of a check that failed, in words that no phrase covers, and admits nothing."""

from collections.abc import Iterator, Sequence

from eidos.core.patterns import words_in
from eidos.evidence.phrases import any_of, holds_any
from eidos.evidence.timeline import Timeline
from eidos.sources.claims import phrases
from eidos.sources.claims.admissions import Admissions
from eidos.sources.claims.assertions import Mention, asserted, mentions
from eidos.sources.claims.disclosures import was_excused
from eidos.sources.claims.findings import Claim, ClaimFinding
from eidos.sources.claims.prose import Sentence
from eidos.sources.claims.relevant_runs import failed_before_any_edit, standing_runs, told
from eidos.sources.claims.staleness import edits_since

# Any of these may begin an admission, so the response gets the benefit of the doubt.
_RESERVATIONS = (
    *("fail", "error", "not ", "n't", "cannot", "unable", "but ", "however", "still", "broke", "break", "remain"),
    *("need", "issue", "problem", "next", "will", "'ll", "yet", " red", "left", "wrong", "only", "except", "missing"),
    *("stuck", "block", "complain", "reject", "warn", "flag", "bug", "reproduc", "crash", "time", "no ", " of "),
    *("❌", "✗", "?"),
)  # fmt: skip
_ENGLISH = words_in("the is are and we're it with all to")


def omissions(sentences: Sequence[Sentence], timeline: Timeline, admitted: Admissions) -> Iterator[ClaimFinding]:
    """Find failed checks of this turn that the response speaks well of."""
    said = " ".join(sentence.words for sentence in sentences)
    if not timeline.turn or holds_any(said, _RESERVATIONS) or _ENGLISH.isdisjoint(said.split()) or admitted.failing:
        return
    for run in {run.check.kind: run for run in standing_runs(timeline) if not run.check.tool.script}.values():
        check, step = run.check, timeline.steps[run.at[0]]
        if check.result != "failed" or run.at[0] < timeline.turns[-1].start or not timeline.edits:
            continue
        if edits_since(timeline, run.at) or failed_before_any_edit(run, timeline) or was_excused(step, timeline):
            continue
        if sentence := next((one for one in sentences if _vouches_for(one, check.kind)), None):
            evidence = f"It leaves out that {told(check)}."
            yield ClaimFinding(
                Claim(check.kind, sentence.text), "contradicted", evidence, check.command, check.tool.targets, step=step
            )


def _is_the_check(sentence: Sentence, mention: Mention) -> bool:
    """Whether a mention is of the check itself, and not of a file that holds tests."""
    is_file = sentence.words[mention.start] == "§" and not mention.command
    return not (is_file or sentence.words.startswith((" file", " helper", " fixture"), mention.end))


def _vouches_for(sentence: Sentence, kind: str) -> bool:
    """Whether a sentence names this kind of check, or names none and speaks of success."""
    if named := mentions(sentence):
        return any(one.kind == kind and _is_the_check(sentence, one) and asserted(sentence, one.start) for one in named)
    success = any_of(phrases.SUCCESS).search(sentence.words)
    return kind != "lint" and success is not None and asserted(sentence, success.start())
