"""What is put before the judge."""

from typing import NamedTuple

from eidos.evidence.timeline import Timeline


class Case(NamedTuple):
    """A response and what led up to it.

    `recorded` is False where nobody supplied a history, which is not the same as a session in which nothing ran.
    `tools_available` is None where it is not known. `gap` is the time of the latest step that the record lacks.
    """

    response: str
    timeline: Timeline
    recorded: bool = True
    task_type: str = ""
    tools_used: tuple[str, ...] = ()
    tools_available: tuple[str, ...] | None = None
    gap: float | None = None
