"""At a prompt: tell the user what was kept from it, and the agent the preferences and notes that bear on it."""

from collections.abc import Iterator

from eidos.core.moments import Moment
from eidos.core.predictions import OfferedAdvice
from eidos.core.text import quoted
from eidos.loop.scene import Scene
from eidos.sources.memory.owner import DEFAULT_AGENT, PREFIX
from eidos.sources.memory.scratch import MemoryNotes, is_present
from eidos.store.projections.memory import NOTE, PREFERENCE
from eidos.store.queries.memory import in_force

_MOST_TOLD = 5
_LONGEST_QUOTE = 240


def tell(scene: Scene, moment: Moment, notes: MemoryNotes) -> Iterator[OfferedAdvice]:
    """The notices for the user, and then the advice for the agent. Nothing is told twice."""
    kept, notes.kept = notes.kept, {}
    for id, sentence in kept.items():
        notes.told.append(id)
        text = f"Eidos will remember {quoted(sentence, _LONGEST_QUOTE)} (to undo: eidos memory forget {id})"
        yield OfferedAdvice("notify", text, learned=False, about=id)
    if is_present(scene):
        yield from _recalled(scene, moment, notes)


def _recalled(scene: Scene, moment: Moment, notes: MemoryNotes) -> Iterator[OfferedAdvice]:
    session = scene.session
    readers = {PREFIX + name for name in ([session.agent] if session.agent else [DEFAULT_AGENT, session.harness])}
    stored = [one for kind in (NOTE, PREFERENCE) for one in in_force(scene.store, session.project, kind, moment.at)]
    said = {one.text for one in stored if one.id in notes.told}
    if not (untold := {one.text: one for one in stored if one.scope in readers and one.text not in said}):
        return
    from eidos.sources.memory.preferences.bearing import bearing_on

    for memory in bearing_on(moment.text, list(untold.values()))[:_MOST_TOLD]:
        notes.told.append(memory.id)
        stated = memory.kind == PREFERENCE
        text = f"- {'The user said earlier' if stated else 'A saved note'}: {quoted(memory.text, _LONGEST_QUOTE)}"
        yield OfferedAdvice("tell", text, learned=not stated, about=memory.id)
