"""What an agent did lately. Recent recalls and the time of the last sleep are this machine's own."""

import re
from typing import Any

from eidos.core.times import DAY
from eidos.sources.memory.lessons import lessons_as_memories
from eidos.sources.memory.owner import Owner
from eidos.store.projections.memory import Stored, fingerprint
from eidos.store.queries.memory import last_written, memories_named
from eidos.store.queries.memory_feedback import last_feedback

_JUST = 3600
_MOST_RECALLED = 40


def last_active(owner: Owner) -> float:
    """The time of the latest recall, feedback or writing."""
    store, scope = owner.store, owner.scope
    return max(last_written(store, scope, store.clock()), last_feedback(store, scope), float(_recalled(owner)["at"]))


def note_recall(owner: Owner, ids: list[str], now: float) -> None:
    recent = list(dict.fromkeys([*ids, *_just_recalled(owner, now)]))[: max(_MOST_RECALLED, len(ids))]
    owner.store.set_local(f"memory.recalled {owner.scope}", {"at": now, "ids": recent})


def echo_of(owner: Owner, text: str, thread: str | None, now: float) -> Stored | None:
    """The memory that `text` only repeats from a recent recall, by itself or pasted together with others.

    Storing it would count a recall as a repetition, and so promote whatever ranks high already.
    """
    if not (ids := _just_recalled(owner, now)):
        return None
    recalled = [one for one in memories_named(owner.store, owner.scope, ids) if one.findable(now)]
    recalled += [one for one in lessons_as_memories(owner)[0] if one.id in ids]
    same, rest, quoted = fingerprint(owner.scope, text, thread), text, []
    for memory in sorted(recalled, key=lambda one: (-len(one.text), one.id)):
        if memory.fingerprint == same:
            return memory
        if memory.text in rest:
            rest = rest.replace(memory.text, "")
            quoted.append(memory)
    rest = re.sub(r"(?m)^ {0,8}\d{1,3}[.)] ", "", rest)  # the numbers of a list
    return quoted[0] if quoted and not any(map(str.isalnum, rest)) else None


def sleep_is_due(owner: Owner, now: float) -> bool:
    """Whether a day has passed since the last sleep. The first call starts the count."""
    slept = owner.store.local(f"memory.slept {owner.scope}")
    if slept is None or slept > now:
        note_sleep(owner, now)
        return False
    return bool(now - slept >= DAY)


def note_sleep(owner: Owner, now: float) -> None:
    owner.store.set_local(f"memory.slept {owner.scope}", now)


def _just_recalled(owner: Owner, now: float) -> list[str]:
    recalled = _recalled(owner)
    return list(recalled["ids"]) if now - recalled["at"] <= _JUST else []


def _recalled(owner: Owner) -> dict[str, Any]:
    return dict(owner.store.local(f"memory.recalled {owner.scope}", {"at": 0, "ids": []}))
