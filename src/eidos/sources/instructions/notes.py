"""What a session has done about its instructions so far."""

from typing import Any

from eidos.loop.notes import Notes
from eidos.loop.scene import Scene

SOURCE = "instruction"
CUES = "instructions.cues:"
SAME_PROGRAM = {"pip3": "pip", "gradlew": "gradle", "mvnw": "mvn"}
_SEPARATORS = str.maketrans("/;&|()'\"", "        ")


class InstructionNotes(Notes):
    """Shared by a session's threads. Lists and keys are ids of instructions.

    book      The name of the session's book: None before it is looked for, and empty where there is none.
    stated    Whether the user stated any instruction outside a file.
    due       The checks that an edit has called for, and whether each has run since. `touched` are those that only a
              shell command's edit called for: the gate minds them, and the record does not.
    counts    Applied, followed, tried and failed. `examples` holds a breach and an error, and `unsaved` what changed.
    lifted    The bans that the user lifted, and whether for the whole session. The agent's last message `offered` some.
    foreseen  What was predicted in this session, with the thread that did so while that is open.
    told      What the agent has been told of, and is `owed` a word on at the next prompt.
    edited_code, prompted  Whether this turn changed more than docs, and whether the user has spoken yet.
    """

    owner = "instructions"

    def __init__(self) -> None:
        self.book: str | None = None
        self.stated = False
        self.due: dict[str, bool] = {}
        self.touched: list[str] = []
        self.counts: dict[str, list[int]] = {}
        self.examples: dict[str, list[str]] = {}
        self.unsaved: list[str] = []
        self.lifted: dict[str, bool] = {}
        self.offered: list[str] = []
        self.foreseen: dict[str, str | None] = {}
        self.told: list[str] = []
        self.owed: list[str] = []
        self.edited_code = False
        self.prompted = False


def cued(scene: Scene, notes: InstructionNotes, text: str) -> list[str]:
    """The instructions that a command's words may bear on. It parses nothing, and most commands go no further."""
    key = ("entries", "instruction")  # The store drops this key when a stated instruction changes.
    by_book = scene.store.cache.setdefault(key, {})
    if (cues := by_book.get((notes.book, notes.stated and scene.session.project))) is None:
        cues = by_book[notes.book, notes.stated and scene.session.project] = _cues(scene, notes)
    words = {"", *text.translate(_SEPARATORS).split()}
    words.update([usual for other, usual in SAME_PROGRAM.items() if other in words])
    return [*{id: None for word in cues.keys() & words for id, group in cues[word] if words.issuperset(group)}]


def _cues(scene: Scene, notes: InstructionNotes) -> dict[str, list[tuple[str, list[str]]]]:
    listed: list[Any] = scene.store.local(f"{CUES}{notes.book}", []) if notes.book else []
    if notes.stated:
        from eidos.evidence.obligations.stated import stated_entries

        listed += [cue for entry in stated_entries(scene.store, scene.session.project) for cue in entry.text["cues"]]
    by_word: dict[str, list[tuple[str, list[str]]]] = {}
    for id, groups in listed:
        for group in groups:
            by_word.setdefault(group[-1] if group else "", []).append((id, group))
    return by_word
