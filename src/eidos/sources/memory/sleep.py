"""Sleep: adapt the weights, then merge duplicates, reflect, and archive what scores as stale.

The whole memory is read without the write lock, and changes are written in small batches, so hooks never wait long.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from eidos.core.times import DAY
from eidos.sources.memory import activity, notes, profiles
from eidos.sources.memory.adaptation import adapt, daily_cycles, is_ready
from eidos.sources.memory.estimators import Estimate
from eidos.sources.memory.importance import dimensions_of
from eidos.sources.memory.lessons import lessons_as_memories
from eidos.sources.memory.owner import DEFAULT_AGENT, PREFIX, Owner
from eidos.sources.memory.profiles import WeightChange
from eidos.sources.memory.rated_recalls import rated_since
from eidos.sources.memory.reflections import new_reflections
from eidos.sources.memory.settings import MemorySettings
from eidos.sources.memory.weights import contributions
from eidos.store.log import Store
from eidos.store.projections.memory import FINDABLE, Stored
from eidos.store.queries.episodes import has_file_ratings
from eidos.store.queries.memory import all_memories, last_written, memories_named, memory_scopes
from eidos.store.queries.memory_feedback import helpful_since

_BATCH = 200
_NEW_AND_UNLINKED = (1, 0, 0, 0, 1)
_Item = TypeVar("_Item")


class Sleep(NamedTuple):
    """What one cycle did. `adapted` has an entry for each profile that had enough feedback."""

    agent: str
    adapted: list[WeightChange]
    merged: int
    reflected: int
    archived: int
    expired: int


def sleep(owner: Owner, settings: MemorySettings) -> Sleep:
    store, now = owner.store, owner.store.clock()
    with store.writing():
        activity.note_sleep(owner, now)
    adapted = [change for one in profiles.domains_of(owner) if (change := _adapt(one, settings, now))]
    with store.reading():
        everything = all_memories(store, owner.scope)
    expired = _mark(owner, [one for one in everything if one.state in FINDABLE and not one.findable(now)], "expired")
    kept, duplicates, sightings = _deduplicated(everything, now)
    merged = _mark(owner, duplicates, "merged")
    active = [memory for memory in kept if memory.state == "active"]
    reflected = _reflect(owner, active, sightings, now)
    archived = _mark(owner, _stale(owner, active, settings, now), "archived")
    return Sleep(owner.agent, adapted, merged, reflected, archived, expired)


def sleepers(store: Store) -> list[Owner]:
    """Every agent that has a memory or a rating."""
    with store.reading():
        scopes = {*memory_scopes(store), *([PREFIX + DEFAULT_AGENT] if has_file_ratings(store) else [])}
    return [Owner(store, scope.removeprefix(PREFIX)) for scope in sorted(scopes)]


def sleep_by_itself(store: Store, settings: MemorySettings, at_once: bool = False) -> None:
    """Let the memory that hooks and replay fill sleep: once a day, or `at_once`."""
    for owner in (one for one in sleepers(store) if one.agent == DEFAULT_AGENT):
        with store.writing():
            due = at_once or activity.sleep_is_due(owner, store.clock())
        if due:
            sleep(owner, settings)


def _adapt(owner: Owner, settings: MemorySettings, now: float) -> WeightChange | None:
    """Learn from the new ratings, without the write lock. The result is dropped if the profile changed meanwhile."""
    with owner.store.reading():
        profile = profiles.own_profile(owner)
        recalls = rated_since(owner, profile.since)
    if not is_ready(profile, recalls, settings):
        return None
    with owner.store.writing():
        profiles.record_decay(owner, now)
        start = profiles.own_profile(owner)
    if start.since != profile.since:
        return None
    profile = start
    evidence: dict[str, list[Estimate]] = defaultdict(list)
    for cycle in daily_cycles(recalls):
        profile, moved = adapt(profile, cycle, settings)
        for name, estimate in moved.items():
            evidence[name].append(estimate)
    significant = {
        name: [round(sum(one.excess for one in found) / len(found), 3), round(found[-1].z, 1)]
        for name, found in evidence.items()
    }
    new, files = sum(one.ratings for one in recalls), sum(one.ratings for one in recalls if one.of_files)
    why = {"reason": "adapted", "new": new, "significant": significant, "reranker": profile.reranker.proven}
    with owner.store.writing():
        if profiles.own_profile(owner).at != start.at:
            return None
        return profiles.save(owner, profile, why | ({"files": files} if files else {}))


def _deduplicated(memories: list[Stored], now: float) -> tuple[list[Stored], list[Stored], dict[str, int]]:
    """The one to keep of each set of duplicates, the others, and how often each kept one was said."""
    groups: dict[str, list[Stored]] = defaultdict(list)
    for memory in memories:
        groups[memory.fingerprint].append(memory)
    kept, duplicates, sightings = [], [], {}
    for group in groups.values():
        if findable := sorted((one for one in group if one.findable(now)), key=_worth_keeping):
            kept.append(findable.pop())
            duplicates += findable
            sightings[kept[-1].id] = len(group)
    return kept, duplicates, sightings


def _worth_keeping(memory: Stored) -> tuple[float, float, int, str]:
    """The sort key for which duplicate to keep: the one that expires last, then the latest."""
    return memory.expires_at or float("inf"), memory.written_at, memory.position, memory.id


def _reflect(owner: Owner, memories: list[Stored], sightings: dict[str, int], now: float) -> int:
    with owner.store.reading():
        lessons, seen = lessons_as_memories(owner)
        events = new_reflections(owner, memories + lessons, sightings | seen, now)
    for batch in _batches(events):
        with owner.store.writing():
            for event in batch:
                owner.store.append(event)
    return len(events)


def _stale(owner: Owner, memories: list[Stored], settings: MemorySettings, now: float) -> list[Stored]:
    """The memories that are long untouched, and less important than a new note that links to nothing.

    Age counts up to the agent's latest note, so a memory that is merely not in use stays whole.
    """
    stale = []
    with owner.store.reading():
        cutoff = last_written(owner.store, owner.scope, now) - settings.archive_after_days * DAY
        weights = profiles.profile_in_force(owner._replace(domain=""), now).weights
        helped = helpful_since(owner.store, owner.scope, cutoff)
        bar = sum(contributions(weights, _NEW_AND_UNLINKED))
        for batch in _batches([one for one in memories if one.written_at < cutoff and one.id not in helped]):
            scored = zip(batch, dimensions_of(owner, batch, now, {}), strict=True)
            stale += [memory for memory, dimensions in scored if sum(contributions(weights, dimensions)) < bar]
    return stale


def _mark(owner: Owner, memories: list[Stored], change: str) -> int:
    """Change the memories' state, and count them. One that another writer has changed is left for the next sleep."""
    marked = 0
    for batch in _batches(sorted(memories)):  # In the order of their ids, a batch touches few pages.
        with owner.store.writing():
            current = set(memories_named(owner.store, owner.scope, [memory.id for memory in batch]))
            for memory in batch:
                if memory in current:
                    notes.change(owner, memory.id, change)
                    marked += 1
    return marked


def _batches(items: Sequence[_Item]) -> Iterator[Sequence[_Item]]:
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))
