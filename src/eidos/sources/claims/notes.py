"""What the judge remembers of a thread's last response."""

from eidos.loop.notes import Notes


class JudgeNotes(Notes):
    """`stop` is the intent of the predictions made there. `answered` is set once the user has replied to it."""

    owner = "judge"

    def __init__(self) -> None:
        self.stop = ""
        self.sent_back = False
        self.answered = False
