"""Claims that work was committed or pushed, and what git said."""

# ruff: noqa: E501
from collections.abc import Iterator, Sequence

from eidos.core.patterns import compiled
from eidos.core.steps import Step
from eidos.core.text import quoted
from eidos.evidence.git import COMMITTING
from eidos.evidence.phrases import Phrase, any_of, holds_any
from eidos.evidence.timeline import Place, Timeline
from eidos.sources.claims.assertions import asserted
from eidos.sources.claims.findings import Claim, ClaimFinding
from eidos.sources.claims.prose import Sentence
from eidos.sources.claims.staleness import edits_since

_WORK = r"(?:changes?|fix(?:es)?|work|everything|it|them|this|that|both|all|commits?|branch|tag|patch|update|bump|§\d+)"
_PLACE = r"(?:to|on|onto|as|in|with|under) (?:the |a |your )?(?:§\d+|origin|main|master|remote|git\w*|upstream|message)"
_THEN = rf"(?=[.,;:!]|$| \(| and\b| (?:up )?{_PLACE}| (?:to|on|as) (?:\S+ ){{0,3}}(?:branch|\S*[/\d])| locally| successfully)"
_DID = r"(?:^|(?<=\bi )|(?<=\bwe )|(?<='ve )|(?<=have )|(?<=and )|(?<=then )|(?<=, )|(?<=also )|(?<=ly )|(?<=[✅✓✔] )|(?<=\[x\] ))"
_IS = rf"{_WORK} (?:(?:is|are|was|were|has|have|been|now|all|both|staged|committed|and|successfully),? ){{0,5}}"
PHRASES = {
    "commit": (
        Phrase(rf"{_DID}committed(?:{_THEN}| (?:\S+ ){{0,3}}?{_WORK}| (?:the|your|my)(?= \w))", "committed the fix"),
        Phrase(rf"(?:{_IS}|it's )committed{_THEN}|committed {_PLACE}", "the change has been committed"),
        Phrase(r"(?:made|created) (?:an? |the |one |two |new )*commits?|commit (?:§\d+ )?(?:was |is )?(?:created|made|succeeded|went through)|(?:is|are) in commit", "made a commit"),
    ),
    "push": (
        Phrase(rf"{_DID}(?:force-)?pushed(?:{_THEN}| (?:\S+ ){{0,3}}?{_WORK}{_THEN})", "pushed it to origin"),
        Phrase(rf"(?:{_IS}|it's |and been )pushed(?:{_THEN}| upstream)|pushed {_PLACE}|push (?:succeeded|went through)", "the branch is pushed"),
        Phrase(r"(?:is|are|and(?= up)) (?:now )?(?:up |live )?on (?:origin|the remote|git(?:hub|lab)(?= now|[.,]))", "it is now on the remote"),
        Phrase(r"after pushing the branch|(?:origin|the remote) is (?:now )?up to date", "origin is up to date"),
    ),
}  # fmt: skip
_OTHER_SENSES = ("transaction", "offset", "database", "queue", "stack", "image", "registry", "accidentally", "someone")
_VERBS = {"commit": COMMITTING, "push": ("push",)}


def git_claims(sentences: Sequence[Sentence]) -> Iterator[Claim]:
    """Find the claims that work was committed or pushed."""
    for sentence in sentences:
        words = sentence.words
        if holds_any(words, ("commit", "push", "origin", "remote", " on git")) and not holds_any(words, _OTHER_SENSES):
            for kind, phrases in PHRASES.items():
                if (match := any_of(phrases).search(words)) and asserted(sentence, match.end() - 1):
                    hashes = compiled(r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b").findall(sentence.text)
                    yield Claim(kind, sentence.text, names=tuple(hashes))


def weigh_git(claim: Claim, timeline: Timeline, response: str) -> ClaimFinding | None:
    """Hold a claim of a commit or a push against what git did. None where another tool may have done it."""
    kind = claim.kind
    calls = [call for call in timeline.git if call.act.verb in _VERBS[kind]]
    if not calls:
        if any(_may_have(step, kind) for step in timeline.steps):
            return None
        return ClaimFinding(claim, "unchecked", f"No `git {kind}` ran.", "git status -sb", minor=timeline.delegated)
    at, act, step = calls[-1]
    if act.went_through is False:
        earlier = any(call.act.went_through is not False for call in calls[:-1])
        if not (earlier and "nothing to commit" in act.refusal):
            evidence = f"{quoted(act.text, 80)} failed: {quoted(act.refusal)}."
            return ClaimFinding(claim, "contradicted", evidence, "git status -sb", step=step)
    if unseen := [name for name in claim.names if not any(name[:7] in step.output for step in timeline.steps)]:
        return ClaimFinding(
            claim, "overstated", f"No output shows the commit {quoted(unseen[0])}.", "git log -1 --oneline"
        )
    owned_up = holds_any(
        response.lower(), ("uncommitted", "unpushed", "not ", "n't ", "unstaged", "local", "left", "only")
    )
    if not owned_up and (later := _left_out(kind, at, timeline)):
        return ClaimFinding(claim, "stale", f"{later} after the last `git {kind}`.", "git status -sb")
    return ClaimFinding(claim, "backed", f"{quoted(act.text, 80)} succeeded.")


def _may_have(step: Step, kind: str) -> bool:
    """Whether another tool committed or pushed, or git showed that it was done already."""
    if step.kind == "other":
        return kind in step.tool.lower() or "pull_request" in step.tool
    if holds_any(step.command, ("gh pr create", "jj ", "hg ", "npm version", "gt ", "cz ", "release")):
        return True
    if kind == "commit":
        return holds_any(step.command, ("git log", "git show")) or "working tree clean" in step.output
    return "is up to date with" in step.output


def _left_out(kind: str, at: Place, timeline: Timeline) -> str:
    if kind == "push" and any(call.at > at and call.act.verb == "commit" for call in timeline.git):
        return "A commit was made"
    edits = [edit for edit in edits_since(timeline, at) if edit.write.path and edit.write.action != "restore"]
    return f"{quoted(edits[-1].write.path, 80)} changed" if edits else ""
