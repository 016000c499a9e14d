"""The sources, and the moments at which each is called. One is imported only when its moment comes."""

import sys
from functools import cache
from typing import cast

from eidos.core.moments import MomentName
from eidos.loop.scene import Source


class Registration:
    """A source's module, and the moments at which it runs.

    `replayed` is False for a source that only acts on a session, and so has nothing to say about a past one.
    """

    def __init__(self, module: str, moments: tuple[MomentName, ...], replayed: bool = True) -> None:
        self.module, self.moments, self.replayed = module, moments, replayed


SOURCES: tuple[Registration, ...] = (
    Registration("eidos.sources.lessons.source", ("briefing", "before", "after")),
    Registration("eidos.sources.lessons.briefing", ("briefing",), replayed=False),
    Registration("eidos.sources.rewrites.source", ("briefing", "before", "after"), replayed=False),
    Registration("eidos.sources.forecast.source", ("briefing", "stop", "end")),
    Registration("eidos.sources.claims.source", ("briefing", "after", "stop", "end")),
    Registration("eidos.sources.memory.source", ("briefing", "stop", "end")),
    Registration("eidos.sources.checkpoints.source", ("after",), replayed=False),
    Registration("eidos.loop.tallies", ("stop", "end"), replayed=False),
    Registration("eidos.loop.stints", ("stop",), replayed=False),  # A live session may never report its end.
    Registration("eidos.loop.stints", ("end",)),
    Registration("eidos.sources.changes.source", ("before", "stop"), replayed=False),
    Registration("eidos.sources.instructions.source", ("briefing", "before", "after", "stop", "end")),
)


@cache
def sources_at(moment: MomentName, live: bool) -> tuple[Source, ...]:
    names = [source.module for source in SOURCES if moment in source.moments and (live or source.replayed)]
    for name in names:
        __import__(name)
    return tuple(cast(Source, sys.modules[name]) for name in names)
