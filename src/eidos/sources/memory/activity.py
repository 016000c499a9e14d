"""What an agent did lately. Recent recalls and the time of the last sleep are this machine's own."""

from typing import Any

from eidos.core.times import DAY
from eidos.sources.memory.owner import Owner
from eidos.store.queries.memory_feedback import last_activity

_JUST = 3600
_MOST_RECALLED = 40


def last_active(owner: Owner) -> float:
    """The time of the latest recall, feedback or writing."""
    return max(last_activity(owner.store, owner.scope), float(_recalled(owner)["at"]))


def note_recall(owner: Owner, ids: list[str], now: float) -> None:
    recent = list(dict.fromkeys([*ids, *just_recalled(owner, now)]))[: max(_MOST_RECALLED, len(ids))]
    owner.store.set_local(f"memory.recalled {owner.scope}", {"at": now, "ids": recent})


def sleep_is_due(owner: Owner, now: float) -> bool:
    """Whether a day has passed since the last sleep. The first call starts the count."""
    slept = owner.store.local(f"memory.slept {owner.scope}")
    if slept is None or slept > now:
        note_sleep(owner, now)
        return False
    return bool(now - slept >= DAY)


def note_sleep(owner: Owner, now: float) -> None:
    owner.store.set_local(f"memory.slept {owner.scope}", now)


def just_recalled(owner: Owner, now: float) -> list[str]:
    """The ids that were recalled in the last hour."""
    recalled = _recalled(owner)
    return list(recalled["ids"]) if now - recalled["at"] <= _JUST else []


def _recalled(owner: Owner) -> dict[str, Any]:
    return dict(owner.store.local(f"memory.recalled {owner.scope}", {"at": 0, "ids": []}))
