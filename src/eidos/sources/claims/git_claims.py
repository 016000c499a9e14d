"""Claims that work was committed or pushed, and what git said."""

# ruff: noqa: E501
import re
from collections.abc import Iterator, Sequence

from eidos.core.patterns import compiled
from eidos.core.steps import Step
from eidos.core.text import quoted
from eidos.evidence.shell.commands import Command, split
from eidos.sources.claims.findings import Claim, Finding
from eidos.sources.claims.grammar import asserted
from eidos.sources.claims.ledger import Ledger, Place, last_line
from eidos.sources.claims.phrases import Phrase, any_of, holds_any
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
_VERBS = {"commit": ("commit", "merge", "cherry-pick", "revert", "rebase", "am"), "push": ("push",)}
_WORKED = {"commit": r"^\[[^\]\n]{1,200} [0-9a-f]{7,40}\].*", "push": r"^ *[+*]? *(?:\w+\.\.\.?\w+|\[new \w+\]) .*"}
_REFUSED = {
    "commit": r"^(?:nothing (?:added )?to commit|no changes added|Author identity unknown|fatal: |error: |husky - ).*",
    "push": r"^(?: ! \[.*rejected|fatal: |error: |ERROR: |remote: (?:Permission|error)).*",
}


def git_claims(sentences: Sequence[Sentence]) -> Iterator[Claim]:
    for sentence in sentences:
        words = sentence.words
        if holds_any(words, ("commit", "push", "origin", "remote", " on git")) and not holds_any(words, _OTHER_SENSES):
            for kind, phrases in PHRASES.items():
                if (match := any_of(phrases).search(words)) and asserted(sentence, match.end() - 1):
                    hashes = compiled(r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b").findall(sentence.text)
                    yield Claim(kind, sentence.text, names=tuple(hashes))


def weigh_git(claim: Claim, ledger: Ledger, response: str) -> Finding | None:
    """None where something other than git may have done it."""
    kind = claim.kind
    calls = list(ledger.git(*_VERBS[kind]))
    if not calls:
        if any(_may_have(step, kind) for step in ledger.steps):
            return None
        return Finding(claim, "unchecked", f"No `git {kind}` ran.", "git status -sb", minor=ledger.delegated)
    at, command, step = calls[-1]
    if (line := _refusal(kind, at, command, step)) is not None:
        earlier = [call for call in calls[:-1] if _refusal(kind, *call) is None]
        if not (earlier and "nothing to commit" in line):
            evidence = f"{quoted(command.text, 80)} failed: {quoted(line)}."
            return Finding(claim, "contradicted", evidence, "git status -sb", step=step)
    if unseen := [name for name in claim.names if not any(name[:7] in step.output for step in ledger.steps)]:
        return Finding(claim, "overstated", f"No output shows the commit {quoted(unseen[0])}.", "git log -1 --oneline")
    owned_up = holds_any(
        response.lower(), ("uncommitted", "unpushed", "not ", "n't ", "unstaged", "local", "left", "only")
    )
    if not owned_up and (later := _left_out(kind, at, ledger)):
        return Finding(claim, "stale", f"{later} after the last `git {kind}`.", "git status -sb")
    return Finding(claim, "backed", f"{quoted(command.text, 80)} succeeded.")


def _may_have(step: Step, kind: str) -> bool:
    """Another tool did it, or git showed that it was so already."""
    if step.kind == "other":
        return kind in step.tool.lower() or "pull_request" in step.tool
    if holds_any(step.command, ("gh pr create", "jj ", "hg ", "npm version", "gt ", "cz ", "release")):
        return True
    if kind == "commit":
        return holds_any(step.command, ("git log", "git show")) or "working tree clean" in step.output
    return "is up to date with" in step.output


def _refusal(kind: str, at: Place, command: Command, step: Step) -> str | None:
    """The line that shows that it failed. An exit code counts where it is this command's own."""
    output = step.output[-20_000:]
    refused = re.search(_REFUSED[kind], output, re.MULTILINE)
    if "--dry-run" in command.args:
        return "it was a dry run"
    if re.search(_WORKED[kind], output, re.MULTILINE) and not (refused and "rejected" in refused[0]):
        return None
    failed, last = step.status in ("error", "timeout"), at[1] == len(split(step.command)) - 1
    if last and step.status == "ok" and not refused:
        return None
    if refused and not (kind == "commit" and not last and compiled(r"push|remote|upstream|access").search(output)):
        return refused[0].strip()
    if failed and (last or not refused):
        return last_line(step)
    return None


def _left_out(kind: str, at: Place, ledger: Ledger) -> str:
    if kind == "push" and any(later > at for later, _, _ in ledger.git("commit")):
        return "A commit was made"
    edits = [edit for edit in edits_since(ledger, at) if edit.write.path and edit.write.action != "restore"]
    return f"{quoted(edits[-1].write.path, 80)} changed" if edits else ""
