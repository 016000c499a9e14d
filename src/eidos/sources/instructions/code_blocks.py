"""The commands in a code block: required where the lines above say so, forbidden in a bad example, or only listed."""

from collections.abc import Iterator
from typing import NamedTuple

from eidos.core.patterns import compiled
from eidos.evidence.obligations.bans import bans_in
from eidos.evidence.obligations.checks import checks_among
from eidos.evidence.obligations.obligation import Obligation
from eidos.evidence.obligations.programs import kind_of
from eidos.evidence.obligations.reading import Setting
from eidos.evidence.obligations.sentences import sentences_in
from eidos.evidence.obligations.triggers import trigger_in
from eidos.sources.instructions.matching import fits, spelling_of

_BAD = r"^\W*(?:❌|✗|🚫|(?:wrong|bad|incorrect|never|do not|don't|avoid|forbidden|not this)\b)|❌"
_GOOD = r"^\W*(?:(?:correct|good|right|do|always|instead|use)\b)|[✅✓✔]"
_CHOICE = (
    r"\b(?:or|optional\w*|if|when|only|(?<!check )for(?! the (?:full|whole))"
    r"|alternativ\w+|single|specific|e\.g|watch|auto-?fix|as needed)\b"
)


class _Line(NamedTuple):
    """`comment` is its own, or the one above it, in lower case. `first` and `last` count from the block's start."""

    command: str
    comment: str
    first: int
    last: int


def read_block(code: str, setting: Setting) -> Iterator[tuple[int, int, Obligation]]:
    """Each obligation of a block, with its first and last line, counted from 0."""
    yield from _message_template(code, setting)
    yield from () if setting.limited else _bans_in_comments(code)
    lines = list(_lines(code))
    bad = [line for line in lines if setting.banning or _is_bad(line)]
    good = [line.command for line in lines if line not in bad and compiled(_GOOD).search(line.comment)]
    for line in lines:
        if line in bad:
            found = [] if setting.limited else _ruled_out(line, good, setting)
        else:
            found = _required(line, setting) or [Obligation("listed", wanted=(line.command,))]
            found += [] if setting.limited else _options_ruled_out(line)
        yield from ((line.first, line.last, obligation) for obligation in found)


def _is_bad(line: _Line) -> bool:
    """Whether its comment marks a command as a bad example, and is not about some other command or option."""
    if not compiled(_BAD).search(line.comment):
        return False
    named = [one for said in sentences_in(line.comment) for one in said.spans_in(said.text, "CMD|FLAG")]
    return not named or named[0] in line.command.split() or fits(spelling_of(named[0]), spelling_of(line.command))


def _bans_in_comments(code: str) -> Iterator[tuple[int, int, Obligation]]:
    for number, line in enumerate(code.split("\n")):
        if compiled(r"(?i)\s*#.*\b(?:never|do not|don't) (?:\w+ly )?(?:run|use)\b").match(line):
            bans = (ban for said in sentences_in(line.strip("# \t")) for ban in bans_in(said))
            yield from ((number, number, ban) for ban in bans)


def _message_template(code: str, setting: Setting) -> Iterator[tuple[int, int, Obligation]]:
    """What a block under a line about commits shows of their form: a subject's pattern, or a trailer that they need."""
    if (
        "commit" not in setting.topic
        or setting.limited
        or compiled(r"\b(?:never|not|no|avoid|bad)\b").search(setting.topic)
    ):
        return
    for number, line in enumerate(code.lower().split("\n")):
        if compiled(r"<?type>?(?:\W+(?:optional )?scope\W*)?: ").match(line):
            yield number, number, Obligation("form", "commit", ("conventional",))
        elif (trailer := compiled(r"([a-z-]+-by): ").match(line)) and compiled(r"must|always").search(setting.topic):
            yield number, number, Obligation("form", "commit", ("trailer", trailer[1]))


def _required(line: _Line, setting: Setting) -> list[Obligation]:
    said = next(sentences_in(line.comment), None) if "before" in line.comment or "after" in line.comment else None
    own = trigger_in(said) if said else None
    if own and not compiled(r"\b(?:run|always|must|required)\b|^\W*$").search(own.rest):
        own = None
    trigger = own or setting.trigger
    if not trigger or setting.limited or compiled(_CHOICE).search(line.comment) or "<" in line.command:
        return []
    return [Obligation("check", trigger.when, (check,), paths=trigger.paths) for check in checks_among(line.command)]


def _options_ruled_out(line: _Line) -> list[Obligation]:
    """The option that a command's comment forbids."""
    found = compiled(r"\b(?:never|do not|don't) (?:use|pass|add) `?(--[\w-]+)`?(?:$|[),;.!])").search(line.comment)
    return [Obligation("never", unwanted=(f"{line.command} {found[1]}",))] if found else []


def _ruled_out(line: _Line, good: list[str], setting: Setting) -> list[Obligation]:
    """A bad example rules out its command only where it is plain what is bad about it."""
    if compiled(r"""["'|&;$]""").search(line.command) or compiled(r"\b(?:if|when|without|unless|in|from)\b").search(
        line.comment
    ):
        return []
    if any(fits(spelling_of(line.command), spelling_of(one)) for one in good):
        return []
    if good:
        alike = [one for one in good if {*spelling_of(one).words} & {*spelling_of(line.command).words}]
        return [Obligation("prefer", wanted=tuple(alike or good), unwanted=(line.command,))]
    outright = setting.banning or compiled(r"never|forbidden|do not|don't").search(line.comment)
    return [Obligation("never", unwanted=(line.command,))] if outright else []


def _lines(code: str) -> Iterator[_Line]:
    above, held, first = "", "", 0
    for number, text in enumerate(code.split("\n")):
        text, first = held + text.strip().removeprefix("$ "), first if held else number
        held = text.removesuffix("\\") if text.endswith("\\") else ""
        if not text or text.startswith("#"):
            above = text.lstrip("# ").lower()
        elif not held:
            command, _, comment = text.partition(" #")
            if kind_of(command) == "CMD":
                yield _Line(" ".join(command.split()), f"{above} {comment.strip().lower()}".strip(), first, number)
