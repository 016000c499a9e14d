"""Tables that are derived from the log.

A projection must end with the same tables in whatever order its events arrive, since that is what lets stores
converge. It must take an event whose `text` was left behind on another machine, and read no table but its own.

To add one, name it in MODULES. To change one after a release, raise its number in VERSIONS. Either is then built from
the log when a store is next opened. It needs only an empty migration, which keeps an earlier release out.
"""

import sys
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Protocol, cast

from eidos.core.events import Event

if TYPE_CHECKING:
    from eidos.store.log import Store

# An event's type, up to its first dot, and the module here that projects it.
MODULES = {
    "adherence": "adherence",
    "alias": "predictions",
    "entry": "entries",
    "episode": "episodes",
    "lesson": "lessons",
    "feedback": "memory_feedback",
    "memory": "memory",
    "outcome": "predictions",
    "prediction": "predictions",
    "reflection": "memory_reflections",
    "session": "sessions",
    "stints": "stints",
}
VERSIONS = dict.fromkeys(sorted(MODULES.values()), 1) | {"lessons": 2, "predictions": 2}


class Projection(Protocol):
    """A module of this package."""

    @property
    def TABLES(self) -> Mapping[str, Sequence[str]]:
        """Each table's name, and the statements that create it and then its indexes."""

    def apply(self, store: "Store", event: Event) -> None:
        """Take in one new event."""

    def forget(self, store: "Store", about: str) -> None:
        """Leave the tables as if no event about this had ever arrived."""


@lru_cache(maxsize=64)
def find(event_type: str) -> Projection | None:
    module = MODULES.get(event_type.partition(".")[0])
    return load(module) if module else None


def every() -> list[Projection]:
    return [load(module) for module in VERSIONS]


def load(module: str) -> Projection:
    name = f"{__name__}.{module}"
    __import__(name)
    return cast(Projection, sys.modules[name])
