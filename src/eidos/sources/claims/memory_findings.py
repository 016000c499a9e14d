"""A response that goes against a stored preference, or a lesson in force."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from eidos.core.events import EVERYWHERE
from eidos.core.patterns import compiled
from eidos.core.steps import Session
from eidos.core.text import quoted
from eidos.evidence.phrases import holds_any
from eidos.sources.claims.assertions import clause_at
from eidos.sources.claims.findings import Claim, ClaimFinding
from eidos.sources.claims.prose import Prose, read_prose
from eidos.store.log import Store
from eidos.store.projections.entries import find_entries
from eidos.store.queries.lesson_cues import known_cues, scopes_of
from eidos.store.queries.memory import preferences_in_force

_SHELL_BLOCKS = ("", "sh", "bash", "shell", "zsh", "console")
_ADVISES = r"\b(?:run|use|using|used|with|via|try|install|installed|execute|call|switched to|chose|added)\b"
_WARNS = r"\b(?:not|\w+n't|never|instead of|rather than|avoid\w*|no longer|from|replac\w+|fail\w*|without|was|old)\b"
_WARNED_OF = (
    r"(?:not|n't|never|instead of|rather than|over|avoid|stop)(?: ever| use| using| run| running| the)* `?([\w./-]+)"
)
_MOST = 3
_LONGEST = 40_000


class Mentioned(NamedTuple):
    """Words that a response puts forward, in lower case and between spaces, with the text that they stand in."""

    words: str
    text: str
    is_code: bool


class Guidance(NamedTuple):
    """A stored note's ruling: not `wrong`, but `right` if it names an alternative. `evidence` quotes the note."""

    wrong: str
    right: str
    evidence: str


def against_memory(store: Store, session: Session, response: str, at: float) -> list[ClaimFinding]:
    """Find what a response advises or chose against the user's preferences and the project's lessons."""
    lower = response[:_LONGEST].lower()
    rules = [*_stated(store, session, lower, at), *_learned(store, session, lower, at)]
    mentioned = list(_put_forward(read_prose(response))) if rules else []
    found = {}
    for rule in rules:
        one = next((one for one in mentioned if _uses(one, rule.wrong)), None)
        if one and not (rule.right and _spaced(rule.right) in _spaced(lower)):
            found[one.text] = ClaimFinding(Claim("advice", one.text), "contradicted", rule.evidence, severity="minor")
    return list(found.values())[:_MOST]


def _stated(store: Store, session: Session, response: str, at: float) -> Iterator[Guidance]:
    """The rulings of what the user said. A note is parsed only if the response has a word that it warns of."""
    notes = {one.text: "your preference" for one in preferences_in_force(store, session.project, at)}
    for entry in find_entries(store, "instruction"):
        if entry.scope in (session.project, EVERYWHERE) and entry.at <= at and entry.data.get("by") == "lesson":
            notes[str(entry.text.get("sentence", ""))] = "your lesson"
    for note, origin in notes.items():
        if any(word.rstrip(".") in response for word in compiled(_WARNED_OF).findall(note.lower())):
            evidence = f"It goes against {origin} {quoted(note, 200)}."
            yield from (Guidance(wrong, right, evidence) for wrong, right in _ruled_out(note))


def _learned(store: Store, session: Session, response: str, at: float) -> Iterator[Guidance]:
    """The rulings of the lessons whose fix is another command."""
    cued = [(scope, cue) for scope in scopes_of(session) for cue in known_cues(store, scope) if f"{cue} " in response]
    cued = [(scope, cue) for scope, cue in sorted(cued) if holds_any(response, (f"`{cue} ", f"\n{cue} ", f"$ {cue} "))]
    if not cued:
        return
    from eidos.core.lessons import ADVISED
    from eidos.store.lessons.catalog import read_lesson
    from eidos.store.queries.lessons import cued as lessons_cued

    for id in dict.fromkeys(id for scope, cue in cued for id in lessons_cued(store, scope, cue)):
        if (lesson := read_lesson(store, id, at)) and lesson.swap and lesson.state in ADVISED:
            evidence = f"It goes against the lesson {quoted(lesson.title)}. What worked: {quoted(lesson.fix)}."
            yield Guidance(lesson.swap[0].lower(), lesson.swap[1].lower(), evidence)


@lru_cache(maxsize=256)
def _ruled_out(note: str) -> Sequence[tuple[str, str]]:
    """Each thing that a note says not to use, with what to use instead if it says so."""
    from eidos.evidence.corrections import correction_in
    from eidos.evidence.obligations.reading import obligations_in

    if correction := correction_in(note):
        return [(correction.wrong.lower(), correction.right.lower())]
    calls = (one for one in obligations_in(note) if one.when == "call" and not (one.branches or one.unless_asked))
    return [(wrong.lower(), "".join(one.wanted[:1]).lower()) for one in calls for wrong in one.unwanted]


def _put_forward(prose: Prose) -> Iterator[Mentioned]:
    for block in prose.blocks:
        if block.language in _SHELL_BLOCKS and not compiled(_WARNS).search(block.lead.lower()):
            for line in block.lines:
                yield from (Mentioned(_spaced(part), line.strip(), True) for part in line.lstrip("$ ").split("&&"))
    for sentence in prose.sentences:
        for advice in compiled(_ADVISES).finditer(sentence.words):
            start, end = clause_at(sentence.words, advice.start())
            if not compiled(_WARNS).search(sentence.words[start:end]):
                said = sentence.words[advice.end() : end]
                yield Mentioned(_spaced(" ".join(said.split()[:4])), sentence.text, False)
                yield from (Mentioned(_spaced(code), sentence.text, True) for code in sentence.spans_in(said))


def _uses(mentioned: Mentioned, wrong: str) -> bool:
    """Whether words use a thing. A command must start with its first word, and hold the others."""
    first, *others = _spaced(wrong).split() or [""]
    if not mentioned.is_code:
        return bool(first) and _spaced(wrong) in mentioned.words
    return mentioned.words.startswith(f" {first} ") and all(f" {word} " in mentioned.words for word in others)


def _spaced(text: str) -> str:
    words = (word.strip("`'\".,;:!?()") for word in text.lower().split())
    return f" {' '.join(words)} "
