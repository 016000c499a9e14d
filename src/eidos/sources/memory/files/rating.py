"""At a turn's end: rate its recall by the files that it opened, and keep it as an episode.

Showing a file causes it to be opened, so a recall that was shown gets an uptake and no score.
"""

from collections.abc import Iterator

from eidos.core.events import Event, key_of
from eidos.core.moments import Moment
from eidos.core.predictions import Outcome
from eidos.loop.scene import Scene
from eidos.sources.memory.files.episodes import MOST_RECALLED, NAME, SOURCE, branch_of, episodes_id, finished_turn
from eidos.sources.memory.scratch import MemoryNotes, mark_of

_MOST_NOTED = 30


def settle_recall(scene: Scene, moment: Moment, notes: MemoryNotes) -> Iterator[Outcome]:
    """Score the open recall. A turn that opened no file but those that its prompt named says nothing about it."""
    turn = scene.ahead(finished_turn, moment)
    recalls = scene.open_predictions(SOURCE, NAME) if turn.opened else []
    hit = not turn.opened.isdisjoint(notes.rated[:MOST_RECALLED])
    if recalls and recalls[-1].exposure != "shown":
        yield Outcome(recalls[-1], float(hit), "one was opened" if hit else "others were opened")
        return
    notes.rated = []
    if recalls:
        yield Outcome(recalls[-1], None, "shown, so not scored", uptake="followed" if hit else "ignored")


def close_turn(scene: Scene, moment: Moment, notes: MemoryNotes) -> Iterator[Event]:
    """The turn's episode, if it touched a file, and the ratings of a recall that `settle_recall` has scored.

    Only a session's opening turn is rated. A later one returns to the same files, which would flatter the record.
    """
    turn, project, about = scene.ahead(finished_turn, moment), scene.session.project, episodes_id(scene.session)
    opening = not notes.touched
    if turn.text:
        text = turn.text | ({"branch": branch} if (branch := branch_of(scene, turn.branch)) else {})
        if notes.stated_words:
            words = text.get("terms", "").split()
            text["terms"] = " ".join(word for word in words if mark_of(word) not in notes.stated_words)
        yield Event(key_of(moment.key, "episode"), "episode", moment.at, project, {"opening": opening}, text, about)
        if len(notes.touched) < _MOST_NOTED:
            files = [*notes.touched, *map(mark_of, [*text.get("edited", ()), *text.get("read", ())])]
            notes.touched = list(dict.fromkeys(files))[:_MOST_NOTED]
    if notes.rated and opening:
        data = {
            "signals": notes.signals,
            "opened": "".join("01"[path in turn.opened] for path in notes.rated),
            "hit": not turn.opened.isdisjoint(notes.rated[:MOST_RECALLED]),
            "usual": not turn.opened.isdisjoint(notes.usual),
        }
        yield Event(key_of(moment.key, "files rated"), "episode.rated", moment.at, project, data, about=about)
    notes.running, notes.rated, notes.usual, notes.signals = False, [], [], ""
