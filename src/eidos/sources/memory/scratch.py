"""What memory keeps between the moments of a session."""

from eidos.core.events import key_of
from eidos.loop.notes import Notes
from eidos.loop.scene import Scene

_PRESENT = 600


class MemoryNotes(Notes):
    """What memory keeps track of within a session.

    `told` and `told_files` are what the agent has been given. `kept` holds this prompt's preferences, by id.
    `stated_words` marks their keywords, which stay out of the turn's episode so that forgetting one leaves none behind.

    `running` is true from a prompt to its stop, and `touched` marks the first files that the session touched.
    `rated` are the files of the open recall, `signals` their packed signals, and `usual` the most touched files then.
    """

    owner = "memory"

    def __init__(self) -> None:
        self.told: list[str] = []
        self.told_files: list[str] = []
        self.kept: dict[str, str] = {}
        self.stated_words: list[str] = []
        self.prompts = 0
        self.running = False
        self.touched: list[str] = []
        self.rated: list[str] = []
        self.usual: list[str] = []
        self.signals = ""


def mark_of(path: str) -> str:
    """A short hash that stands for a path or a word, since every hook loads these notes."""
    return key_of(path)[:6]


def is_present(scene: Scene) -> bool:
    """Whether the scene's moment is now. Only then does the disk show what the agent sees, or can it hear anything."""
    return abs(scene.store.clock() - scene.now) < _PRESENT
