"""What the change judge remembers within a session."""

from eidos.loop.notes import Notes


class ChangeNotes(Notes):
    """What the change judge remembers within a session.

    `until` is the time of the last step judged. `raised` and `gated` hold the findings of stops and at commits.
    """

    owner = "changes"

    def __init__(self) -> None:
        self.until = -1.0
        self.raised: list[str] = []
        self.gated: list[str] = []
