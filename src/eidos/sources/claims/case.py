"""What is put before the judge."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.core.steps import Item


class Case(NamedTuple):
    """A response and what led up to it.

    `history` is None where nobody supplied one, which is not the same as a session in which nothing ran.
    `tools_available` is None where it is not known. `root` is the project's folder.
    """

    response: str
    history: Sequence[Item] | None = None
    root: str = ""
    task_type: str = ""
    tools_used: tuple[str, ...] = ()
    tools_available: tuple[str, ...] | None = None
