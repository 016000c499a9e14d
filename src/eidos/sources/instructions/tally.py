"""A session's counts of how it kept its instructions."""

from collections.abc import Sequence

from eidos.core.events import key_of
from eidos.core.predictions import Outcome
from eidos.core.text import excerpt
from eidos.loop.scene import Scene
from eidos.sources.instructions.notes import SOURCE, InstructionNotes

_LONGEST_EXAMPLE = 120


class Tally:
    """Adds to a session's counts. `outcomes` gathers the predictions that a first occasion settles."""

    def __init__(self, scene: Scene, notes: InstructionNotes) -> None:
        self.scene, self.notes = scene, notes
        self.outcomes: list[Outcome] = []

    def occasion(self, id: str, followed: bool, call: str) -> None:
        """Count one time that an instruction applied."""
        self._add(id, (1, followed, 0, 0), "" if followed else call, "")
        if self.notes.foreseen.get(id) == self.scene.session.thread:
            self.notes.foreseen[id] = None
            observed = "followed" if followed else f"broken: {excerpt(call, _LONGEST_EXAMPLE)}"
            open_ones = self.scene.open_predictions(SOURCE)
            self.outcomes += [Outcome(one, float(followed), observed) for one in open_ones if one.name == id]

    def deadline(self, id: str, call: str) -> bool:
        """Count a check that falls due, and return whether it was left out.

        Nothing is counted where the user waived it, or where a step that may have been the check is not on record.
        """
        ran = self.notes.due.pop(id)
        if not ran and (id in self.notes.lifted or self.scene.last_gap() is not None):
            return False
        self.occasion(id, ran, call)
        return not ran

    def trial(self, id: str, program: str, error: str | None) -> None:
        """Count one run of what an instruction asks for. `error` is None where the command worked."""
        key = f"{id}:{key_of(program)[:6]}" if program else id
        self._add(key, (0, 0, 1, error is not None), program, error or "")

    def _add(self, key: str, more: Sequence[int], breach: str, error: str) -> None:
        notes = self.notes
        notes.counts[key] = [count + one for count, one in zip(notes.counts.get(key, (0, 0, 0, 0)), more, strict=True)]
        if breach or error:
            earlier = notes.examples.get(key, ["", ""])
            new = (excerpt(one.partition("\n")[0], _LONGEST_EXAMPLE) for one in (breach, error))
            notes.examples[key] = [one or old for one, old in zip(new, earlier, strict=True)]
        if key not in notes.unsaved:
            notes.unsaved.append(key)
