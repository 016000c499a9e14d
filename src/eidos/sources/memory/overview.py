"""Reading memory from outside: for the command line, the dashboard and MCP. Nothing here records anything."""

from typing import Any, NamedTuple

from eidos.core.times import iso
from eidos.sources.memory import profiles
from eidos.sources.memory.notes import Note, latest_notes
from eidos.sources.memory.owner import PREFIX, Owner, owner_of
from eidos.sources.memory.signals import Signals
from eidos.sources.memory.weights import named
from eidos.store import search
from eidos.store.log import Store
from eidos.store.queries.memory import memory_scopes
from eidos.store.queries.memory_feedback import rating_counts

_TIMES = ("at", "created_at", "expires_at")


class ProfileSummary(NamedTuple):
    """A profile in figures. `feedback` counts all ratings, and `waiting` those that no cycle has used yet."""

    agent: str
    domain: str | None
    memories: int
    feedback: int
    waiting: int
    cycles: int
    weights: dict[str, float]
    reranker: dict[str, float]


def agents(store: Store) -> list[str]:
    """Every agent that has a memory or gave feedback."""
    with store.reading():
        return [scope.removeprefix(PREFIX) for scope in memory_scopes(store)]


def profiles_of(store: Store, agent: str) -> list[ProfileSummary]:
    """The agent's own profile, then one for each domain."""
    with store.reading():
        return [summary_of(one) for one in profiles.domains_of(owner_of(store, agent))]


def list_notes(store: Store, agent: str, limit: int = 100) -> list[Note]:
    """An agent's notes, the latest first."""
    with store.reading():
        return latest_notes(owner_of(store, agent), limit)


def summary_of(owner: Owner) -> ProfileSummary:
    with owner.store.reading() as store:
        own, in_force = profiles.own_profile(owner), profiles.profile_in_force(owner, store.clock())
        feedback, waiting = rating_counts(store, owner.scope, owner.domain, own.since)
        counts = search.size(store, owner.scope)[0], feedback, waiting, own.cycles
    reranker = dict(zip(Signals._fields, in_force.reranker.coefficients, strict=True))
    return ProfileSummary(owner.agent, owner.domain or None, *counts, named(in_force.weights), reranker)


def describe(value: Any) -> Any:
    """Anything that memory returns, as JSON data with times in ISO 8601."""
    if hasattr(value, "_asdict"):
        fields = value._asdict().items()
        return {name: iso(item) if name in _TIMES and item is not None else describe(item) for name, item in fields}
    return [describe(item) for item in value] if isinstance(value, list | tuple) else value
