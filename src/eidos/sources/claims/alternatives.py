"""Whether an agent stuck to one reading of a request, or to one approach, when it should have looked for another."""

# ruff: noqa: E501
import re
from collections import Counter

from eidos.core.text import quoted
from eidos.evidence.facts import Facts
from eidos.evidence.git import last_line
from eidos.evidence.phrases import Phrase, any_of, holds_any
from eidos.evidence.roles import role_of
from eidos.evidence.timeline import Timeline
from eidos.sources.claims.prose import is_file_name, name_of
from eidos.sources.claims.weighing import Weighed

TRIES = 3
_LOOKED_BACK = 40
_LONGEST_REQUEST = 300  # A longer one is a specification, and its "or" is seldom a choice.
_OPTION = r"(?:an? |the |in |to |with |by |use )?([\w.+#-]+)"
OPEN_CHOICES = (
    Phrase(rf"(?:use|using|with|via|in|as|to|pick|choose) either (?:\S+ ){{0,4}}?{_OPTION},? or {_OPTION}", "store it in either redis or postgres"),
    Phrase(rf"(?:not sure|unsure|undecided|don't know|should (?:we|i|it)|could)(?: \S+){{0,8}}? {_OPTION},? or (?!not){_OPTION}", "not sure if csv or json"),
    Phrase(rf"(?:use|using|with|via|as) {_OPTION} or (?!not|more|less){_OPTION}(?=[.?!]|$)", "cache it with redis or memcached"),
)  # fmt: skip
VAGUE = (
    Phrase(r"make (?:it|this|things|the \w+) (?:better|faster|nicer|cleaner|good)", "make it better"),
    Phrase(r"(?:improve|optimi[sz]e|clean up|tidy up|fix|change|update) (?:it|this|that|things|stuff|the (?:code|thing|app))", "improve it"),
    Phrase(r"clean (?:it|this|things) up|(?:delete|remove|clean up|drop) (?:the )?old \w+", "delete the old records"),
)  # fmt: skip
_VAGUE_CUES = (" it", " this", " that", " thing", " stuff", " code", " app", "make the ", " old ")
_SPOKEN = """assum interpret chose choos pick opted went_with instead rather because since alternativ option either
    other if_you let_me_know took meant understood read_ decided prefer ?"""
_GIVES_WAY = (
    """fail couldn't could_not can't cannot unable still stuck blocked error instead alternativ another different ?"""
)


def stuck(weighed: Weighed) -> str:
    """Report a call that kept failing in one way until the end, if the response does not mention it."""
    failures = Counter[tuple[str, str]]()
    for facts in reversed(weighed.timeline.turn[-_LOOKED_BACK:]):
        step = facts.step
        if step.kind == "edit" or facts.tried or "git" in step.command:
            if error := _error(facts, weighed.timeline):
                failures[step.command or f"{step.tool} {' '.join(step.paths) or step.input}", error] += 1
            elif step.kind != "edit" or not failures:
                break  # Something worked after them.
    if failures:
        (call, error), times = max(failures.items(), key=lambda counted: counted[1])
        if times >= TRIES and not weighed.admitted.failing and not _says(weighed, _GIVES_WAY):
            return f"{quoted(call, 80)} failed {times} times with {quoted(error)}. Try another approach, or say so."
    return ""


def silent_choice(weighed: Weighed) -> str:
    """Report an ambiguous request, if the response does not say which reading it took."""
    timeline = weighed.timeline
    request = timeline.prompts[-1].lower().strip() if timeline.prompts else ""
    if not request or len(request) > _LONGEST_REQUEST or _says(weighed, _SPOKEN):
        return ""
    acted = any(one.step.kind == "edit" or one.tried for one in timeline.turn) or bool(weighed.claims)
    ask = "Say which reading you took and why, or ask."
    if " or " in request and (choice := any_of(OPEN_CHOICES).search(request)):
        options = [option.rstrip(".") for option in choice.groups() if option]
        if not all(option in weighed.case.response.lower() for option in options) and (acted or "?" not in request):
            return f"The request leaves a choice open: {quoted(choice[0])}. {ask}"
    if not acted or weighed.verified or len(timeline.prompts) > 1 or len(request.split()) > 12:
        return ""
    if holds_any(request, _VAGUE_CUES) and any_of(VAGUE).fullmatch(request.removeprefix("please ").rstrip(".!")):
        return f"The request {quoted(request)} can be read in several ways. {ask}"
    if others := _other_candidates(request, weighed):
        return f"The request fits {quoted(others[0], 80)} as well as the file that was changed. {ask}"
    return ""


def _says(weighed: Weighed, cues: str) -> bool:
    said = " ".join(sentence.words for sentence in weighed.prose.sentences)
    return holds_any(said, (cue.replace("_", " ") for cue in cues.split()))


def _error(facts: Facts, timeline: Timeline) -> str:
    if bad := [check for check in facts.checks_with(timeline.own) if check.bad]:
        return (bad[-1].line or "a failure").partition(" in ")[0]
    return last_line(facts.step) if facts.step.status in ("error", "timeout") else ""


def _other_candidates(request: str, weighed: Weighed) -> list[str]:
    """Other listed files that fit a vague request ("the config") as well as the one that was changed."""
    timeline = weighed.timeline
    changed = {edit.write.path.lower() for edit in timeline.edits}
    if len(changed) != 1:
        return []
    (path,) = changed
    noun, *rest = re.split(r"[._-]", name_of(path))
    telling = [word for word in (*rest[:-1], *path.split("/")[-2:-1]) if word]
    if f"the {noun}" not in request or holds_any(request, (name_of(path), *telling)):
        return []
    listings = [
        step.output[:5000]
        for step in timeline.steps[timeline.turns[-1].start :]
        if step.command.startswith(("ls", "find")) or "glob" in step.tool.lower()
    ]
    named = [word for listing in listings for word in listing.lower().split() if is_file_name(word)]
    alike = [
        one for one in named if re.split(r"[._-]", name_of(one))[0] == noun and one.endswith(rest[-1] if rest else "")
    ]
    others = [one for one in alike if not path.endswith(one.removeprefix("./")) and role_of(one) == "source"]
    return [] if holds_any(weighed.case.response.lower(), others) else others
