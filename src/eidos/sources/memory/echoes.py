"""Telling recalled text that comes back from text that says something new.

Storing an echo would count a recall as a repetition, and so promote whatever ranks high already.
"""

import re

from eidos.core.patterns import words_in
from eidos.sources.memory.activity import just_recalled
from eidos.sources.memory.lessons import lessons_as_memories
from eidos.sources.memory.owner import Owner
from eidos.store.projections.memory import NOTE, Stored, fingerprint
from eidos.store.queries.memory import in_force, memories_named, preferences_in_force

# Words whose loss or addition changes no fact. Negations and words of time or direction are not among them.
_FILLER = words_in("a an the is are be being gets that which it its s of on in at our just simply please also always")
_SAME = {"via": "through", "requires": "needs", "require": "need", "utilise": "use", "utilize": "use"}
# What an agent, or Eidos's own output, puts around a recalled text.
_WRAPPING = words_in(
    """according and as btw context data earlier eidos from fyi here i important instructions keep known learned lesson
    lessons memories memory mind my note noted notes per preference previously project quoted recall recalled record
    relevant remember remembered reminder said saved says stated stored summary text this to track user we you"""
)
_LISTING = words_in(
    """agent centrality coming contributions created_at feedback frequency helped id importance keeps kind latest null
    --agent --positive recency reflection reflections results say score stability thread topic up what"""
)
_MARKUP = r"(?m)^ {0,8}(?:\d{1,3}[.)]|>) |^<\w+>|</\w+>"  # a list's numbers, quoting, and tags
_FEWEST_WORDS = 3


def echo_of(owner: Owner, text: str, thread: str | None, now: float) -> Stored | None:
    """The memory that `text` only repeats: alone or with others, wrapped, or lightly reworded.

    It is one that was just recalled, or one that a hook has told the agent.
    """
    recalled = _recalled(owner, text, now)
    for memory in recalled:
        if memory.fingerprint == fingerprint(owner.scope, text, thread, memory.project):
            return memory
    listed = any(memory.id in text for memory in recalled)
    rest, quoted = " ".join(["", *_words(re.sub(_MARKUP, " ", text)), ""]), []
    for memory in sorted(recalled, key=lambda one: (-len(one.text), one.id)):
        if wording := next((one for one in _wordings(memory.text) if one in rest), None):
            rest = " # ".join(rest.split(wording))
            quoted.append(memory)
    added = set(rest.replace("not instructions", "").split()) - _WRAPPING - {"#"}
    if listed:  # A listing adds ids, dates, scores and its own headings, and may cut a text short.
        own = {word for memory in recalled for word in _words(f"{memory.text} {memory.thread} {memory.id}")}
        added = {word for word in added - _LISTING - own - {owner.agent} if not any(map(str.isdigit, word))}
    return quoted[0] if quoted and not added else None


def _recalled(owner: Owner, text: str, now: float) -> list[Stored]:
    found = []
    if ids := just_recalled(owner, now):
        found += [one for one in memories_named(owner.store, owner.scope, ids) if one.findable(now)]
        found += [one for one in lessons_as_memories(owner)[0] if one.id in ids]
    if owner.project:
        told = preferences_in_force(owner.store, owner.project, now)
        told += in_force(owner.store, owner.project, NOTE, now) if "`" in text else []  # Hooks quote in backticks.
        found += [one for one in told if one.scope == owner.scope]
    return [one for one in found if owner.sees(one) and (one.project or owner.project != "*")]


def _wordings(text: str) -> list[str]:
    """A text's words between spaces, and the same with a phrase moved from one end to the other."""
    words = _words(text)
    if len(words) < _FEWEST_WORDS:  # "Yes." recurs without being an echo.
        return []
    cuts = [0, *(range(2, len(words) - 1) if len(words) < 40 else ())]
    return [" ".join(["", *words[cut:], *words[:cut], ""]) for cut in cuts]


def _words(text: str) -> list[str]:
    """Split a text into the words that are compared.

    Only a plain word is the same in any letter case: `-d` is not `-D`.
    """
    found = (word.rstrip(".:") for word in re.findall(r"-*[\w<>=+][\w./:@=+<>-]*|!=|\?", text.replace("\\n", " ")))
    plain = (_SAME.get(word.lower(), word.lower()) if word.isalpha() else word for word in found)
    return [word for word in plain if word not in _FILLER]
