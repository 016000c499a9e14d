"""Memory as a source. It keeps stated preferences and each turn's files, and recalls both at a prompt."""

from collections.abc import Iterator

from eidos.core.events import Event
from eidos.core.moments import Moment
from eidos.core.predictions import OfferedAdvice, Outcome, Proposal
from eidos.core.steps import Prompt, Step
from eidos.loop.scene import Scene, ThreadSoFar
from eidos.sources.memory.scratch import MemoryNotes

EARLY_PROMPTS = 3


def settle(scene: Scene, moment: Moment) -> Iterator[Outcome]:
    notes = scene.notes(MemoryNotes)
    if notes.rated and _ends_a_turn(scene, moment):
        from eidos.sources.memory.files.rating import settle_recall

        yield from settle_recall(scene, moment, notes)


def distill(scene: Scene, moment: Moment) -> Iterator[Event]:
    if _ends_a_turn(scene, moment):
        from eidos.sources.memory.files.rating import close_turn

        yield from close_turn(scene, moment, scene.notes(MemoryNotes))
    if _is_prompt(moment):
        from eidos.sources.memory.preferences.detection import stated_at

        scene.notes(MemoryNotes).stated_words = []
        for sentence in scene.ahead(stated_at, moment):
            from eidos.sources.memory.preferences.keeping import keep

            yield from keep(scene, moment, sentence)


def speak(scene: Scene, moment: Moment) -> Iterator[Proposal | OfferedAdvice]:
    """Recall preferences and files at a prompt.

    Files are recalled at the first few prompts, and until one is touched. Later the agent knows its way.
    """
    notes = scene.notes(MemoryNotes)
    if not _is_prompt(moment):
        notes.told = notes.told if moment.name == "stop" else []  # A compaction may have dropped them.
        return
    from eidos.sources.memory.preferences.telling import tell

    yield from tell(scene, moment, notes)
    notes.running = True
    notes.prompts += 1
    if not notes.touched or notes.prompts <= EARLY_PROMPTS:
        from eidos.sources.memory.files.recalling import recall_files

        yield from recall_files(scene, moment, notes)


def work_ahead(thread: ThreadSoFar, moment: Moment) -> None:
    if thread.session.thread or not (moment.name == "stop" or _is_prompt(moment)):
        return
    from eidos.sources.memory.files.episodes import finished_turn
    from eidos.sources.memory.files.ranking import read_prompt
    from eidos.sources.memory.preferences.detection import stated_at

    if moment.name == "stop" or any(isinstance(item, Step) for item in thread.history[-2:]):
        thread.ahead(finished_turn, moment)
    if _is_prompt(moment):
        thread.ahead(stated_at, moment)
        if sum(isinstance(item, Prompt) for item in thread.history) <= EARLY_PROMPTS:
            thread.ahead(read_prompt, moment)


def _is_prompt(moment: Moment) -> bool:
    return moment.name == "briefing" and bool(moment.text)


def _ends_a_turn(scene: Scene, moment: Moment) -> bool:
    """A turn that was interrupted has no stop, and ends with the next prompt or with the session."""
    if moment.name == "stop":
        return not scene.session.thread
    return scene.notes(MemoryNotes).running and (moment.name == "end" or _is_prompt(moment))
