"""Notes, preferences and learned weights, for the command line, the dashboard and MCP."""

from collections.abc import Collection
from typing import Any, NamedTuple

from eidos.core.events import EVERYWHERE
from eidos.core.times import iso
from eidos.sources.memory import profiles
from eidos.sources.memory.compare import FileHits, file_hits
from eidos.sources.memory.notes import Note, latest_notes, note_of
from eidos.sources.memory.owner import PREFIX, Owner, owner_of
from eidos.sources.memory.rated_recalls import rated_since
from eidos.sources.memory.settings import MemorySettings
from eidos.sources.memory.signals import NAMES
from eidos.sources.memory.weights import named
from eidos.store.log import Store
from eidos.store.queries.memory import all_preferences, count_findable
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


def kept_preferences(store: Store, projects: Collection[str] | None = None) -> list[Note]:
    """The preferences in force in some projects or in all, the latest first. They are the default agent's notes."""
    with store.reading():
        kept = all_preferences(store, now := store.clock())
    return [note_of(one, now) for one in kept if projects is None or one.project in (*projects, EVERYWHERE)]


def profiles_of(store: Store, agent: str) -> list[ProfileSummary]:
    """The agent's own profile, then one for each domain."""
    with store.reading():
        return [summary_of(one) for one in profiles.domains_of(owner_of(store, agent))]


def list_notes(store: Store, agent: str, limit: int = 100) -> list[Note]:
    """An agent's notes of all projects, the latest first."""
    with store.reading():
        return latest_notes(owner_of(store, agent), limit)


def memory_count(store: Store, agent: str) -> int:
    """How many of an agent's memories can be recalled. Expired ones are not counted, even before a sleep marks them."""
    with store.reading():
        return count_findable(store, PREFIX + agent, store.clock())


def summary_of(owner: Owner) -> ProfileSummary:
    with owner.store.reading() as store:
        own, in_force = profiles.own_profile(owner), profiles.profile_in_force(owner, store.clock())
        feedback, waiting = rating_counts(store, owner.scope, owner.domain, own.since)
        counts = memory_count(store, owner.agent), feedback, waiting, own.cycles
    reranker = dict(zip(NAMES, in_force.reranker.coefficients, strict=True))
    return ProfileSummary(owner.agent, owner.domain or None, *counts, named(in_force.weights), reranker)


def memory_file_hits(store: Store, agent: str, settings: MemorySettings) -> FileHits | None:
    """How the rated recalls of files would have gone with adaptation and without. None where there are none."""
    with store.reading():
        recalls = rated_since(owner_of(store, agent), 0)
    return file_hits(recalls, settings)


def describe(value: Any) -> Any:
    """Anything that memory returns, as JSON data with times in ISO 8601."""
    if hasattr(value, "_asdict"):
        fields = value._asdict().items()
        return {name: iso(item) if name in _TIMES and item is not None else describe(item) for name, item in fields}
    return [describe(item) for item in value] if isinstance(value, list | tuple) else value
