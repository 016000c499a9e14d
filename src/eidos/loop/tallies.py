"""While a holdout is on, a count of each turn's calls and failures. It is a source that only distills."""

from collections.abc import Iterable, Iterator

from eidos.core.events import Event, key_of
from eidos.core.moments import Moment
from eidos.core.predictions import OfferedAdvice, Outcome, Proposal
from eidos.core.steps import Step
from eidos.loop.notes import Notes
from eidos.loop.scene import Scene
from eidos.loop.settings import advice_settings, in_holdout


class TallyNotes(Notes):
    """How far a session's calls have been counted for the holdout.

    `until` is the time of the last step that was counted.
    """

    owner = "tallies"

    def __init__(self) -> None:
        self.until = 0.0


def settle(scene: Scene, moment: Moment) -> Iterable[Outcome]:
    return ()


def distill(scene: Scene, moment: Moment) -> Iterator[Event]:
    """Store a session's counts of calls and failures, for the holdout's comparison.

    Only sessions that could have fallen on either side are counted, so that the two sides differ by chance alone.
    """
    share = advice_settings(scene.config).holdout
    if not 0 < share < 1:
        return
    notes, session = scene.notes(TallyNotes), scene.session
    since = notes.until
    steps = [item for item in scene.history if isinstance(item, Step) and item.at > since]
    if steps:
        notes.until = max(step.at for step in steps)
        data = {
            "harness": session.harness,
            "session": session.id,
            "advised": not in_holdout(session.id, share),
            "calls": len(steps),
            "failures": sum(step.status in ("error", "timeout") for step in steps),
        }
        yield Event(key_of(moment.key, since, "tally"), "tally", moment.at, session.project, data)


def speak(scene: Scene, moment: Moment) -> Iterable[Proposal | OfferedAdvice]:
    return ()
