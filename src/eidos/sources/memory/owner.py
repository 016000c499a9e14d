"""Whose memory is meant."""

from typing import TYPE_CHECKING, NamedTuple

from eidos.core.arguments import check_text
from eidos.core.events import EVERYWHERE
from eidos.core.text import redact
from eidos.store.log import Store

if TYPE_CHECKING:
    from eidos.store.projections.memory import Stored

PREFIX = "agent:"
DEFAULT_AGENT = "default"  # Hooks and replay keep what they learn in its memory.
TICK = 1e-6  # What keeps two changes in order when the clock does not.


class Owner(NamedTuple):
    """An agent's memory in a store. `domain` picks a profile, and `project` is the one being worked in."""

    store: Store
    agent: str
    domain: str = ""
    project: str | None = None

    @property
    def scope(self) -> str:
        return PREFIX + self.agent

    def sees(self, memory: "Stored") -> bool:
        """Whether a memory may be shown here: one project's notes never appear in another."""
        return self.project is None or memory.project in ("", EVERYWHERE, self.project)


def owner_of(store: Store, agent: str, domain: str | None = None, project: str | None = None) -> Owner:
    """Check the names, and redact them as the store would, so that what is written is found again."""
    agent = redact(PREFIX + check_text("the agent's name", agent)).removeprefix(PREFIX)
    return Owner(
        store, agent, "" if domain is None else redact(check_text("the domain", domain)), project and redact(project)
    )
