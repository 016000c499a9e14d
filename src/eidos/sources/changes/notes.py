"""What the change judge remembers within a session."""

from eidos.loop.notes import Notes


class ChangeNotes(Notes):
    """`until` is the time of the last step judged, and `raised` holds the ids of the findings made so far."""

    owner = "changes"

    def __init__(self) -> None:
        self.until = -1.0
        self.raised: list[str] = []
