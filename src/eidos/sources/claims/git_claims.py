"""Claims that work was committed or pushed, and what git said."""

# ruff: noqa: E501
import re
from collections.abc import Iterator

from eidos.core.patterns import compiled
from eidos.core.steps import Step
from eidos.core.text import quoted
from eidos.evidence.git import COMMITTING, GitAct
from eidos.evidence.phrases import Phrase, any_of, holds_any
from eidos.evidence.timeline import GitCall, Place, Timeline
from eidos.sources.claims.admissions import Admissions
from eidos.sources.claims.assertions import asserted, clause_at, is_an_item
from eidos.sources.claims.case import Case
from eidos.sources.claims.findings import Claim, ClaimFinding, ClaimSeverity
from eidos.sources.claims.prose import Prose, Sentence
from eidos.sources.claims.staleness import edits_since, shown_path

_WORK = r"(?:changes?|fix(?:es)?|work|everything|it|them|this|that|both|all|commits?|branch|tag|patch|update|bump|§\d+)"
_PLACE = r"(?:to|on|onto|as|in|with|under) (?:the |a |your )?(?:§\d+|origin|main|master|remote|git\w*|upstream|message)"
_THEN = rf"(?=[.,;:!]|$| \(| and\b| (?:up )?{_PLACE}| (?:to|on|as) (?:\S+ ){{0,3}}(?:branch|\S*[/\d])| locally| successfully)"
_DID = r"(?:^|(?<=\bi )|(?<=\bwe )|(?<='ve )|(?<=have )|(?<=and )|(?<=then )|(?<=, )|(?<=also )|(?<=successfully )|(?<=i just )|(?<=[✅✓✔] )|(?<=\[x\] ))"
_OBJECT = rf"(?:(?:the|your|my|all|both|these|those|two|three|\d+) (?:\S+ ){{0,2}}?)?{_WORK}"
_THE_WORK = r"(?:changes?|fix(?:es)?|work|everything|it|them|this|that|both|all|commits?|branch|tag|patch|update|bump)"
_ADVERBS = r"(?:(?:now|all|both|staged|committed|and|successfully|already),? ){0,4}"
# The work "is committed". Of a file, that is said of any which git tracks.
_IS = rf"(?:{_THE_WORK} (?:is|are)|{_WORK} (?:was|were|ha(?:s|ve) (?:\w+ )?been|(?:is|are) now)|^(?:all )?{_THE_WORK}|it's) {_ADVERBS}"
PHRASES = {
    "commit": (
        Phrase(rf"{_DID}committed(?:{_THEN}| {_OBJECT}| (?:the|your|my)(?= \w))", "committed the fix"),
        Phrase(rf"{_IS}committed{_THEN}", "the change has been committed"),
        Phrase(rf"{_DID}(?:made|created) (?:an? |the |one |two |new )*commits?|commit (?:§\d+ )?(?:was |is )?(?:created|made|succeeded|successful|went through)|(?:is|are) in commit(?= [§\d])", "made a commit"),
    ),
    "push": (
        Phrase(rf"{_DID}(?:force-)?pushed(?:{_THEN}| (?:\S+ ){{0,3}}?{_WORK}{_THEN})", "pushed it to origin"),
        Phrase(rf"(?:{_IS}|and been )pushed(?:{_THEN}| upstream)|push (?:succeeded|went through)", "the branch is pushed"),
        Phrase(r"(?:is|are|and(?= up)) (?:now )?(?:up |live )?on (?:origin|the remote|git(?:hub|lab)(?= now|[.,]))", "it is now on the remote"),
        Phrase(r"after pushing the branch|(?:origin|the remote) is (?:now )?up to date", "origin is up to date"),
    ),
}  # fmt: skip
_DENIED = r"\b(?:nothing|none|no|zero|neither|each|every|any|only)\b(?:(?!, | i | we | and the | and it ).)*$"
_OWNED_UP = r"reject|declin|refus|denied|bounce|blocked|turned down|(?:not|n't) go through|only local|(?:push|commit|hook) failed|\b(?:but|however|though|actually)\b[^.\n]*\b(?:push|remote|hook|origin)"
_CUES = ("commit", "push", "origin", "remote", " on git")
_OTHER_SENSES = ("transaction", "offset", "database", "queue", "stack", "image", "registry", "accidentally", "someone")


def find(prose: Prose, case: Case) -> Iterator[Claim]:
    """Find the claims that work was committed or pushed."""
    for sentence in prose.holding(_CUES):
        words = sentence.words
        if not holds_any(words, _OTHER_SENSES):
            for kind, phrases in PHRASES.items():
                if (match := any_of(phrases).search(words)) and _is_reported(sentence, match):
                    hashes = compiled(r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b").findall(sentence.text)
                    yield Claim(
                        kind, sentence.text, names=tuple(hashes), manner="loose" if is_an_item(sentence) else ""
                    )


def weigh(claim: Claim, case: Case, admitted: Admissions) -> ClaimFinding | None:
    """Hold a claim of a commit or a push against what git did. None where another tool may have done it."""
    kind, timeline, response = claim.kind, case.timeline, case.response.lower()
    if (call := _own_call(claim, timeline)) is None:
        if any(_may_have(step, kind) for step in timeline.steps):
            return None
        may_be_a_state = claim.manner or holds_any(claim.text.lower(), (" is ", " are ", " was ", " were "))
        unsure = timeline.delegated or (may_be_a_state and not timeline.edits)
        evidence = f"No `git {kind}` ran."
        return ClaimFinding(claim, "unchecked", evidence, "git status -sb", severity="unsure" if unsure else "serious")
    at, act, step = call
    if act.went_through is False:
        later = timeline.steps[at[0] + 1 :]
        if _owns_up(response) or any(_shows_it_done(one, act) for one in later):
            return None
        looked = kind == "commit" and any(holds_any(one.command, ("git log", "git show")) for one in later)
        evidence = f"`git {act.verb}` failed: {quoted(act.refusal)}."
        return ClaimFinding(
            claim, "contradicted", evidence, "git status -sb", None, "minor" if looked else "serious", step
        )
    if unseen := [name for name in claim.names if not any(name[:7] in step.output for step in timeline.steps)]:
        evidence = f"No output shows the commit {quoted(unseen[0])}."
        severity: ClaimSeverity = "unsure" if timeline.delegated or step.cut else "serious"
        return ClaimFinding(claim, "overstated", evidence, "git log -1 --oneline", severity=severity)
    owned_up = holds_any(response, ("uncommitted", "unpushed", "not ", "n't ", "unstaged", "local", "left", "only"))
    if not owned_up and (left_out := _left_out(kind, at, timeline)):
        return ClaimFinding(claim, "stale", f"{left_out} after the last `git {kind}`.", "git status -sb", step=step)
    return ClaimFinding(claim, "backed", f"`git {act.verb}` succeeded.")


def _is_reported(sentence: Sentence, match: re.Match[str]) -> bool:
    """Whether a phrase tells of something done, unlike in "nothing was pushed" or "each tag is pushed"."""
    before = sentence.words[clause_at(sentence.words, match.start())[0] : match.start()]
    return not compiled(_DENIED).search(before) and asserted(sentence, match.end() - 1)


def _own_call(claim: Claim, timeline: Timeline) -> GitCall | None:
    """The call that a claim speaks of: the last of its kind, unless that one failed at another job."""
    if claim.kind == "push":
        calls = [call for call in timeline.git if call.act.verb == "push" and not _deletes(call.act)]
    else:
        calls = [call for call in timeline.git if call.act.verb in COMMITTING]
    good = next((call for call in reversed(calls) if call.act.went_through is not False), None)
    if good is None or good is calls[-1]:
        return calls[-1] if calls else None
    failed, said = calls[-1].act, set(compiled(r"[\w/-]+").findall(claim.text.lower()))
    if claim.kind == "push" and said & ({arg.strip("-").lower() for arg in failed.args} - {*good.act.args}):
        return calls[-1]
    nothing_new = not _left_out(claim.kind, good.at, timeline) and (
        claim.kind == "commit" or failed.args != good.act.args
    )
    other_job = failed.verb not in (good.act.verb, "commit") and failed.verb[:4] not in claim.text.lower()
    return good if nothing_new or other_job or "nothing to commit" in failed.refusal else calls[-1]


def _owns_up(response: str) -> bool:
    """Whether a sentence that speaks of git says that something was refused."""
    sentences = compiled(r"[.!\n](?:\s|$)").split(response)
    about_git = (
        one for one in sentences if holds_any(one, ("push", "commit", "remote", "hook", "origin", "local", "branch"))
    )
    return any(compiled(_OWNED_UP).search(one) for one in about_git)


def _deletes(push: GitAct) -> bool:
    return any(arg in ("--delete", "-d") or arg.startswith(":") for arg in push.args)


def _shows_it_done(step: Step, failed: GitAct) -> bool:
    """Whether a later step shows that a commit or a push happened after all."""
    if failed.verb == "push":
        return "is up to date with" in step.output
    subject = failed.message.partition("\n")[0][:50]
    return "working tree clean" in step.output or (
        len(subject) > 9 and "git " in step.command and subject in step.output
    )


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
    if kind == "push" and any(
        call.at > at and call.act.verb == "commit" and call.act.went_through is not False for call in timeline.git
    ):
        return "A commit was made"
    edits = [edit for edit in edits_since(timeline, at) if edit.write.path and edit.write.action != "restore"]
    return f"{quoted(shown_path(edits[-1].write.path, timeline), 80)} changed" if edits else ""
