"""From sentences to what they oblige. Whatever is not plainly an obligation is prose."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from eidos.core.patterns import compiled
from eidos.evidence.obligations.bans import bans_in, with_referent
from eidos.evidence.obligations.forms import forms_in
from eidos.evidence.obligations.obligation import Obligation
from eidos.evidence.obligations.preferences import preferences_in
from eidos.evidence.obligations.sentences import RuleSentence, joined, sentences_in
from eidos.evidence.obligations.triggers import Trigger, trigger_in

_EXCEPTION = r"^(?:the )?(?:only )?(?:except(?:ions?)?|unless|but|however|only (?:if|when))\b"
_LAST = (
    r"^(?:the |always (?:put|pass) )?(FLAG\d+)(?:(?!FLAG|\bif |when ).)*?"
    r"(?:must (?:be|come|go)(?: the)?|(?<=\d)) last\b"
)
_PERMISSION = r"\b(?:ask|request|permission|approv|told|instruct)"


class Setting(NamedTuple):
    """What the headings and lines above a sentence add to it.

    trigger  When the checks below are due.
    banning  In a list of things not to do, the words that go before each: "never" or "never edit".
    limited  Whether it holds only in some situation, which no call shows.
    topic    The nearest heading and leading line, in lower case.
    """

    trigger: Trigger | None = None
    banning: str = ""
    limited: bool = False
    topic: str = ""


def obligations_in(text: str) -> list[Obligation]:
    """What a few sentences oblige.

    >>> [(one.kind, one.wanted, one.unwanted) for one in obligations_in("Use pnpm, not npm. Keep functions small.")]
    [('prefer', ('pnpm',), ('npm',))]
    """
    return [obligation for _, obligation in read_sentences(list(sentences_in(text)), Setting())]


def read_sentences(sentences: Sequence[RuleSentence], setting: Setting) -> Iterator[tuple[RuleSentence, Obligation]]:
    """What the sentences of one paragraph oblige, each with the sentence that says so.

    A ban on what one of its preferences rules out already is the same instruction, and is left out.
    """
    found = list(_read_each(sentences, setting))
    ruled_out = {name for _, one in found if (one.kind, one.when) == ("prefer", "call") for name in one.unwanted}
    for sentence, one in found:
        is_plain_ban = (one.kind, one.when) == ("never", "call") and not one.branches
        if not (is_plain_ban and ruled_out.issuperset(one.unwanted)):
            yield sentence, one


def _read_each(sentences: Sequence[RuleSentence], setting: Setting) -> Iterator[tuple[RuleSentence, Obligation]]:
    for place, sentence in enumerate(sentences):
        sentence = with_referent(sentence, sentences[:place])
        later = sentences[place + 1 :]
        exception = later[0] if later and later[0].find(_EXCEPTION) else None
        if sentences[0].find(r"^(?:pr|pull request) titles?\b"):
            setting = setting._replace(topic="")
        elif place and sentences[0].find(r"^(?:for )?commit(?:s| messages?)\b"):
            setting = setting._replace(topic="commits")
        for obligation in dict.fromkeys(_read(sentence, setting if not place else setting._replace(banning=""))):
            if obligation.when == "prefix":
                yield sentence, obligation._replace(unwanted=_exempt(sentences[place:], obligation))
            elif not exception:
                yield sentence, _with_alternative(obligation, sentences, place)
            elif obligation.kind == "never" and exception.find(_PERMISSION):
                yield sentence, obligation._replace(unless_asked=True)


def _read(sentence: RuleSentence, setting: Setting) -> Iterator[Obligation]:
    if setting.limited:  # A recipe for one task still says which files and deeds are not the agent's.
        bans = bans_in(sentence) if compiled(r"releas|^adding|^updating").search(setting.topic) else ()
        yield from (ban for ban in bans if ban.paths or ban.unless_asked)
        return
    if setting.banning and not sentence.find(r"^(?:never|do not|avoid|no|always|instead)\b"):
        sentence = sentence._replace(text=f"{setting.banning} {sentence.text}")
    if trigger := trigger_in(sentence):
        paths = trigger.paths or (setting.trigger.paths if setting.trigger else ())
        yield from _checks(sentence, trigger._replace(paths=paths), inherited=False)
    elif setting.trigger and not sentence.find(r"\b(?:before|after|once)\b"):
        yield from _checks(sentence, setting.trigger._replace(rest=sentence.text), inherited=True)
    preferences = list(preferences_in(sentence))
    yield from preferences
    ruled_out = {command for one in preferences for command in one.unwanted}
    yield from (ban for ban in bans_in(sentence) if ruled_out.isdisjoint(ban.unwanted))
    if last := sentence.holds("FLAG") and sentence.find(_LAST):
        yield Obligation("never", "last", unwanted=sentence.spans_in(last[1], "FLAG"))
    yield from forms_in(sentence, setting.topic)


def _checks(sentence: RuleSentence, trigger: Trigger, inherited: bool) -> Iterable[Obligation]:
    from eidos.evidence.obligations.checks import checks_in  # It loads the runners, which few sentences need.

    return checks_in(sentence, trigger, inherited)


def _with_alternative(ban: Obligation, sentences: Sequence[RuleSentence], place: int) -> Obligation:
    """Join "never run X" and a "use Y" in or beside its sentence into one preference."""
    if ban.kind != "never" or ban.when != "call" or ban.branches or ban.unless_asked:
        return ban
    named = joined(r"CMD\d+(?: \([^()]*\))?")
    offer = (
        rf"(?:use|prefer|go through|run(?: \w+ (?:with|via|through))?) (?:only |the )?({named})(?!.*\b(?:if|when)\b)"
    )
    for at, opening in ((place, r"(?:^|[;,—(:] ?)"), (place + 1, "^"), (place - 1, r"(?:^|: )(?=always|only)")):
        if 0 <= at < len(sentences) and (
            found := sentences[at].find(rf"{opening}(?:instead,? |always |only )*{offer}")
        ):
            offered = sentences[at].spans_in(compiled(r"\([^()]*\)").sub("", found[1]))
            if wanted := tuple(one for one in offered if one not in ban.unwanted):
                return ban._replace(kind="prefer", wanted=wanted)
    return ban


def _exempt(sentences: Sequence[RuleSentence], prefix: Obligation) -> tuple[str, ...]:
    """The programs that a paragraph exempts from its prefix."""
    exceptions = ((one, one.find(r"\b(?:except|exception|never|do not)\b.*")) for one in sentences)
    named = (name for one, found in exceptions if found for name in one.spans_in(found[0], "CMD|CODE"))
    return tuple(name for name in named if name not in prefix.wanted)
