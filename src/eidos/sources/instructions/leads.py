"""What the headings and lines above a passage add to it."""

from functools import lru_cache

from eidos.core.patterns import compiled
from eidos.evidence.obligations.checks import HEDGED
from eidos.evidence.obligations.reading import Setting
from eidos.evidence.obligations.sentences import RuleSentence, sentences_in
from eidos.evidence.obligations.triggers import Trigger, trigger_in

_BANNING = (
    r"(?:^|[:—] )(?:(?:you|agents?|claude) )?(?:(?:must|should) )?(?:never|do not|not|do nots|don'ts|avoid)"
    r"(?: (?:do|use|run|ever|these|this|the following|any of|commands?))*:?$"
    r"|^(?:strictly |absolutely )?(?:forbidden|prohibited|banned|disallowed|not allowed)(?: \w+){0,2}(?: \(.*\))?:?$"
    r"|^(?:what|things) (?:not to do|to avoid|(?:you|agents?) (?:must|should) (?:never|not) do):?$"
)
_NOT_TO_EDIT = (
    r"\b(?:never|not)(?: be)?(?: \w+ly)? (?:hand-)?(?:edit|modif|touch)\w*"
    r"(?: (?:these|the following|files|\w+ly|by hand))*\)?:?$"
)
_SITUATION = r"^(?:if|unless|in case|while|during|when|for (?!all|every|any)|to (?!ensure|keep|avoid))\b"
_ALWAYS_SO = r"^(?:when|while|for) (?:you )?(?:work|writ|mak|commit|creat|us|run|push|git|agents?|ai|claude)"
_ELSEWHERE = (
    r"\b(?:troubleshooting|releas(?:e|es|ing)|examples?|templates?|optional|failures|end users|for users"
    r"|deprecated)\b|^(?:adding|creating|updating|upgrading|debugging|deploying|migrating|how to) "
    r"(?!commit|branch|(?:a )?prs?\b|(?:a )?pull)"
)
_NOT_THE_STEPS = (
    r"^(?:or|alternatively|otherwise|tips?|notes?)\b|\b(?:failures|hooks?|install|set ?up|useful|available"
    r"|individual)\b"
)


@lru_cache(maxsize=512)
def setting_of(leads: tuple[str, ...]) -> Setting:
    """The setting of a passage with these `leads`, nearest first. Headings start with "#"."""
    if not leads:
        return Setting()
    outer, is_heading = setting_of(leads[1:]), leads[0].startswith("#")
    sentences = list(sentences_in(leads[0].removeprefix("#")))
    if not sentences:
        return outer
    last = sentences[-1]._replace(text=compiled(r"^\d+ ").sub("", sentences[-1].text))
    topic = last.text if is_heading else f"{last.text} {outer.topic}"
    if not (is_heading or _introduces(leads[0], last)):
        hooked = any(one.find(r"\bhooks?\b|automatic") for one in sentences)
        return outer._replace(trigger=None if hooked else outer.trigger)
    trigger = next(filter(None, map(_trigger, reversed(sentences[-2:]))), None)
    if trigger and not is_heading and (last.find(r"\bhooks?\b") or last.find(r"^(?:stop|close|clean|remove|delete)\b")):
        trigger = None
    situation = last.find(_SITUATION) and not last.find(_ALWAYS_SO)
    elsewhere = is_heading and len(leads) > 1 and last.find(_ELSEWHERE)
    limited = outer.limited or (not trigger and bool(situation or elsewhere))
    if trigger and outer.trigger and not trigger.paths:
        trigger = trigger._replace(paths=outer.trigger.paths)
    elif trigger and outer.trigger and trigger.when == "turn":
        trigger = trigger._replace(when=outer.trigger.when)
    elif not trigger and not (last.find(HEDGED) or last.find(_NOT_THE_STEPS) or last.find(r"^(?:when|for|after)\b")):
        trigger = outer.trigger
    still_banning = (
        outer.banning and not is_heading and not last.find(r"instead|\b(?:use|do|always|allowed|safe|ask)\b")
    )
    banning = "never" if last.find(_BANNING) else "never edit" if last.find(_NOT_TO_EDIT) else ""
    return Setting(trigger, banning or (outer.banning if still_banning else ""), limited, topic)


def _introduces(text: str, last: RuleSentence) -> bool:
    """Whether a paragraph leads into what follows: it ends in a colon, is all bold, or is short."""
    return (
        last.text.endswith(":")
        or (text.startswith("**") and text.endswith("**"))
        or len(text) < 60
        or bool(last.find("following|these"))
    )


def _trigger(sentence: RuleSentence) -> Trigger | None:
    trigger = trigger_in(sentence)
    if trigger is None or compiled(rf"{HEDGED}|\bhooks?\b|^if\b|\b(?:runs|CMD\d+)\b").search(trigger.rest):
        return None
    return trigger
