"""Finding the instructions in a Markdown file."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from eidos.core.patterns import compiled
from eidos.evidence.obligations.obligation import Obligation
from eidos.evidence.obligations.reading import Setting, read_sentences
from eidos.evidence.obligations.sentences import sentences_in
from eidos.evidence.obligations.triggers import Trigger
from eidos.sources.instructions.code_blocks import read_block
from eidos.sources.instructions.leads import setting_of
from eidos.sources.instructions.passages import Passage, passages_in

# A passage with none of these, under headings with none, is prose without being read.
_CUES = (
    r"\b(?:never|not\b|don.?t|avoid|always|must|only|before|after|when|prefer|instead|use\b|run\b|no\b|commit|branch"
    r"|forbid|prohibit|banned|prefix|ask|exclusively|pre-|done\b|prior|at the end|if you|read-only|off.limits"
    r"|leave|favou?r|refrain|stop |sign|allowed|last\b|uses\b|rather)|[❌🚫⛔✗]"
)
_UNWANTED_COLUMN = r"(?i)\b(?:not|don.?t|never|avoid|instead of|wrong|bad|forbidden)\b|❌"
_WANTED_COLUMN = r"(?i)\b(?:use|do|prefer\w*|correct|good|right|instead)\b|✅"


class Finding(NamedTuple):
    """An obligation, and the lines that state it, counted from 1. `leads` are the texts that introduce them."""

    obligation: Obligation
    line: int
    end_line: int
    leads: tuple[str, ...] = ()


@lru_cache(maxsize=64)
def find_obligations(text: str) -> list[Finding]:
    """What a file obliges, and the commands that it lists, in order.

    >>> [(one.line, one.obligation.when) for one in find_obligations("# Before you push\\n\\n- Run `make lint`")]
    [(3, 'push')]
    """
    found = _with_prefixes_joined([finding for passage in passages_in(text) for finding in _read(passage)])
    named = {one.line for one in found if one.obligation.kind == "check" and not _is_unnamed(one.obligation)}
    return [one for one in found if not (one.line in named and _is_unnamed(one.obligation))]


def _is_unnamed(obligation: Obligation) -> bool:
    """Whether it asks for "the tests" in words, which the block below it may then spell out."""
    return obligation.kind == "check" and obligation.wanted[0].startswith("@")


def _read(passage: Passage) -> Iterator[Finding]:
    setting, leads = setting_of(passage.leads), passage.leads[:2]
    if passage.kind == "code":
        found = list(read_block(passage.text, setting))
        alone = passage.lead and len({first for first, _, _ in found}) == 1 and found[0][2].kind == "check"
        for first, last, obligation in found:
            yield Finding(obligation, passage.lead if alone else passage.line + first, passage.line + last, leads)
        return
    text = _as_sentence(passage) if passage.kind == "row" else passage.text
    if passage.kind != "item":
        setting = setting._replace(banning="")
    if passage.kind == "heading":
        setting = Setting(limited=setting.limited)
    if not setting.trigger and (step := _next_step(passage)):
        setting = setting._replace(trigger=step)
    obliged = False
    if setting.trigger or setting.banning or compiled(_CUES).search(f"{text} {setting.topic}".lower()):
        for sentence, obligation in read_sentences(list(sentences_in(text)), setting):
            obliged = True
            yield Finding(obligation, passage.line + sentence.first, passage.line + sentence.last, leads)
    if not obliged and passage.kind != "heading" and not setting.banning:
        yield from _listed(passage)


def _listed(passage: Passage) -> Iterator[Finding]:
    """The command that an item or a row offers, as in "Tests: `make test`"."""
    if compiled(r"(?:[^`\n]{0,40}(?::|—|-|with|[Rr]un)\W{0,3})?`[^`]+`").match(passage.text):
        sentence = next(sentences_in(passage.text), None)
        if sentence and not sentence.find(r"\b(?:never|not|avoid|no)\b"):
            for command in sentence.spans_in(sentence.text)[:1]:
                if " " in command or "/" in command:
                    yield Finding(Obligation("listed", wanted=(command,)), passage.line, passage.line)


def _as_sentence(row: Passage) -> str:
    """A row of a table of dos and don'ts in words. Any other row is read as it stands."""
    unwanted = [cell for heading, cell in row.cells if compiled(_UNWANTED_COLUMN).search(heading)]
    wanted = [cell for heading, cell in row.cells if cell not in unwanted and compiled(_WANTED_COLUMN).search(heading)]
    if unwanted and wanted:
        return f"Use {wanted[0]}, not {unwanted[0]}"
    return f"Never {unwanted[0]}" if unwanted else row.text


def _next_step(passage: Passage) -> Trigger | None:
    """The trigger "before a commit", for a step of a numbered workflow that a commit follows."""
    workflow = compiled(r"(?i)workflow|making changes|development (?:process|loop|cycle)").search(
        "".join(passage.leads[:1])
    )
    commits = any(compiled(r"(?i)\W*(?:git )?commit\b").match(step) for step in passage.later)
    return Trigger("commit", (), "") if workflow and commits else None


def _with_prefixes_joined(findings: list[Finding]) -> list[Finding]:
    """Branch prefixes that stand on several lines are alternatives, and so one instruction."""
    parts = [one for one in findings if one.obligation.when == "branch" and one.obligation.wanted[0] == "prefix"]
    if len(parts) < 2:
        return findings
    prefixes = dict.fromkeys(prefix for one in parts for prefix in one.obligation.wanted[1:])
    end = max(one.end_line for one in parts if one.leads == parts[0].leads)
    whole = parts[0]._replace(obligation=parts[0].obligation._replace(wanted=("prefix", *prefixes)), end_line=end)
    return [whole if one is parts[0] else one for one in findings if one is parts[0] or one not in parts]
