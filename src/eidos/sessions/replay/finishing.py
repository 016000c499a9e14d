"""A replay as the command runs it: the loop, then instructions on sessions seen before, then the memory's sleep."""

from collections.abc import Sequence

from eidos.config.settings import Config
from eidos.sessions.replay.finding import Candidate
from eidos.sessions.replay.intake import Selection
from eidos.sessions.replay.rescoring import replay_with_instructions
from eidos.sessions.replay.run import Progress, Summary
from eidos.sources.memory.settings import memory_settings
from eidos.sources.memory.sleep import sleep_by_itself
from eidos.store.log import Store

_UNDER_WAY = "replay.under_way"


def replay_in_full(
    store: Store, config: Config, files: Sequence[Candidate], selection: Selection, progress: Progress, file: str = ""
) -> Summary:
    """Replay, then let the memory sleep on what is new. That includes what an interrupted replay had stored."""
    with store.writing():
        was_interrupted = store.local(_UNDER_WAY)
        store.set_local(_UNDER_WAY, True)
    summary = replay_with_instructions(store, config, files, selection, progress, file)
    if summary.new.sessions or was_interrupted:
        sleep_by_itself(store, memory_settings(config), at_once=True)
    with store.writing():
        store.set_local(_UNDER_WAY, False)
    return summary
