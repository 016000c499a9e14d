"""What the judge remembers of a thread's last response."""

from functools import lru_cache

from eidos.core.events import key_of
from eidos.loop.notes import Notes


class JudgeNotes(Notes):
    """What the judge remembers of a session's last stop.

    `stop` is the intent of the predictions made there. `answered` is set once the user has replied to it.

    `unscored` is set while claims that the session's own evidence decides still wait for their score.
    """

    owner = "judge"

    def __init__(self) -> None:
        self.stop = ""
        self.sent_back = False
        self.answered = False
        self.unscored = False


@lru_cache(maxsize=256)
def folder_key(folder: str) -> str:
    """A mark for the folder that a session works in. A check in another worktree says nothing of its claims."""
    return key_of("folder", folder)[:8]
