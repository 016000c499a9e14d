"""Whose memory is meant."""

from typing import NamedTuple

from eidos.core.text import redact
from eidos.loop.track import check_text
from eidos.store.log import Store

PREFIX = "agent:"


class Owner(NamedTuple):
    """An agent's memory in a store. `domain` picks a profile, and `project` limits the lessons that it recalls."""

    store: Store
    agent: str
    domain: str = ""
    project: str | None = None

    @property
    def scope(self) -> str:
        return PREFIX + self.agent


def owner_of(store: Store, agent: str, domain: str | None = None, project: str | None = None) -> Owner:
    """Check the names, and redact them as the store would, so that what is written is found again."""
    agent = redact(PREFIX + check_text("the agent's name", agent)).removeprefix(PREFIX)
    return Owner(store, agent, "" if domain is None else redact(check_text("the domain", domain)), project)
