"""Scoring instructions on sessions that the store has seen before.

The loop takes each moment once. So those sessions run again in a store of their own, with no other source, and only
their counts are kept. A session's counts replace its earlier ones.
"""

from collections.abc import Sequence
from contextlib import closing

from eidos.config.settings import Config
from eidos.sessions.replay.finding import Candidate
from eidos.sessions.replay.intake import Selection
from eidos.sessions.replay.run import Progress, Summary, replay
from eidos.sources.instructions import source
from eidos.sources.instructions.book import PROJECTS
from eidos.store.log import Store
from eidos.store.queries.instructions import adherence_events, local_values

_DONE_ONCE = "instructions.replayed"


def replay_with_instructions(
    store: Store, config: Config, files: Sequence[Candidate], selection: Selection, progress: Progress, file: str = ""
) -> Summary:
    """`replay`, holding every session to `file` if one is given.

    Sessions that were seen before are scored again where a file is given, and in a store's first such replay.
    """
    if file:
        own = config.user.get("instructions")
        config = config._replace(user={**config.user, "instructions": {**(own or {}), "file": file}})
    summary = replay(store, config, files, selection, progress)
    if summary.new != summary.total and (file or not store.local(_DONE_ONCE)):
        with closing(Store(clock=store.clock)) as scratch:
            replay(scratch, config, files, selection, progress, lambda moment, live: [source])
            with store.writing():
                for event in adherence_events(scratch):
                    store.append(event._replace(origin=""))
                for project, location in local_values(scratch, PROJECTS).items():
                    store.set_local(PROJECTS + project, location)
    with store.writing():
        store.set_local(_DONE_ONCE, True)
    return summary
