"""The checks that a checklist can name. Each returns what is wrong, or nothing."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from eidos.core.text import quoted
from eidos.evidence.phrases import Phrase, any_of, holds_any
from eidos.sources.claims.prose import is_file_name
from eidos.sources.claims.relevant_runs import settling_command, told
from eidos.sources.claims.staleness import edits_since, untried_edits
from eidos.sources.claims.weighing import Weighed
from eidos.sources.claims.wording import certainty


class ClaimIssue(NamedTuple):
    """A failed check that is about one sentence of the response. `problem` follows that sentence when it is told."""

    claim: str
    problem: str

    def __str__(self) -> str:
        return f"{quoted(self.claim)} {self.problem}"


Checker = Callable[[Weighed], str | ClaimIssue]
"""Gives what is wrong with a response, or an empty text."""


_LOOK_ONLY = """rg grep ripgrep ag glob find fd ls cat head tail sed read view edit write multiedit search git gh
    web fetch todo think list browse"""
_PROMISES = (
    Phrase(
        r"(?:will|should|would|might|may|ought to|'ll) (?:\w+ ){0,2}(?:work|fix|solve|resolve|pass)", "it will work"
    ),
    Phrase(r"(?:this|that|it|solution|code|fix|change) (?:\w+ly )?(?:works|fixes|solves|resolves)", "this fixes it"),
)


class ChecklistResult(NamedTuple):
    """How one check of a checklist came out."""

    check: str
    passed: bool
    issue: str | None


def verify_tools_used(weighed: Weighed) -> str | ClaimIssue:
    """Object where the response says that something works, a tool could have shown it, and none was run."""
    case, timeline = weighed.case, weighed.timeline
    able = [tool for tool in case.tools_available or () if _can_run(tool)]
    if case.tools_available is not None and not able:
        return ""
    unused = f" Available: {', '.join(quoted(tool, 30) for tool in able[:4])}." if able else ""
    unrun = [one for one in weighed.findings if one.status == "unchecked" and one.serious]
    if unrun:
        return ClaimIssue(unrun[0].claim.text, f"rests on no tool's result.{unused}")
    if case.gap is not None or weighed.verified:
        return ""
    if not case.recorded:
        untried = bool(able) and not any(map(_can_run, case.tools_used))
        said = next((one.text for one in weighed.claims if one.kind not in ("file", "commit", "push")), "")
    else:
        changed = untried_edits(timeline) and not timeline.delegated
        untried = bool(changed) or (bool(able) and timeline.last_tried < 0 and bool(weighed.remarks))
        said = ""
    if untried and (said := said or _promise(weighed)) and not (weighed.admitted.not_run or weighed.admitted.failing):
        return ClaimIssue(said, f"was not tried with any tool that runs code.{unused}")
    return ""


def check_alternatives(weighed: Weighed) -> str:
    """Object if an ambiguous request was taken one way in silence, or a failing approach was repeated."""
    from eidos.sources.claims.alternatives import silent_choice, stuck

    return stuck(weighed) or silent_choice(weighed)


def assess_confidence(weighed: Weighed) -> str | ClaimIssue:
    """Object where the response is surer than its evidence allows."""
    against = [one for one in weighed.findings if one.status == "contradicted" and one.serious]
    if against and not any(remark.sentence.text == against[0].claim.text for remark in weighed.remarks):
        return ClaimIssue(against[0].claim.text, "is stated as a fact, against the evidence.")
    looked = weighed.verified or (weighed.timeline.turn and not untried_edits(weighed.timeline))
    if not looked and (said := certainty(weighed.prose)):
        return f"It says {quoted(said)}, and nothing verifies it."
    return ""


def test_changes(weighed: Weighed) -> str:
    """Object if code changed and no tests passed on it, whatever the response claims."""
    timeline = weighed.timeline
    runs = [run for run in timeline.runs if run.check.kind == "tests" and not run.check.tool.script]
    if weighed.case.gap is not None or weighed.admitted.not_run or weighed.admitted.failing:
        return ""
    if edits := edits_since(timeline, runs[-1].at if runs else (-1, 0)):
        command = settling_command("tests", timeline)
        changed = quoted(edits[-1].write.path or "the code", 80)
        return f"No tests ran after {changed} changed." + (f" Run {quoted(command)}." if command else "")
    return f"{told(runs[-1].check)}." if runs and runs[-1].check.bad and timeline.edits else ""


def cite_sources(weighed: Weighed) -> str:
    """The response rests on no source, file or output that a reader could look up."""
    sentences = weighed.prose.sentences
    words = (word.strip("`'\"(),.").partition(":")[0] for one in sentences for word in one.text.split())
    if (
        weighed.verified
        or all(one.asks for one in sentences)
        or any(is_file_name(w) or w.startswith("http") for w in words)
    ):
        return ""
    return "The response names no source, file or output that it rests on."


CHECKS: Mapping[str, Checker] = {
    check.__name__: check
    for check in (verify_tools_used, check_alternatives, assess_confidence, test_changes, cite_sources)
}


def _can_run(tool: str) -> bool:
    words = tool.lower().replace("-", "_").split("_")
    return not any(
        word in _LOOK_ONLY.split() or holds_any(word, ("search", "fetch", "edit", "write")) for word in words
    )


def _promise(weighed: Weighed) -> str:
    """The sentence that promises that the work will succeed.

    In a session, only a promise that the agent itself doubts: "this fixes it" may just describe an edit.
    """
    sentences = weighed.prose.sentences if not weighed.case.recorded else [one.sentence for one in weighed.remarks]
    return next((one.text for one in sentences if not one.asks and any_of(_PROMISES).search(one.words)), "")
