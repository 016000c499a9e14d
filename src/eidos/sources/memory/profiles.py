"""What an agent has learned about ranking, for itself or for one domain. Every version stays in the log."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from eidos.core.events import key_of
from eidos.core.text import counted
from eidos.core.times import DAY
from eidos.sources.memory import activity
from eidos.sources.memory.owner import TICK, Owner
from eidos.sources.memory.reranker import Reranker
from eidos.sources.memory.signals import NAMES
from eidos.sources.memory.weights import DEFAULTS, DIMENSIONS, GRACE_DAYS, Weights, named, remaining, toward
from eidos.store.projections.entries import Entry, entry_event, find_entries
from eidos.store.queries.memory_feedback import PROFILE, last_feedback, profile_versions, rated_domains


class Profile(NamedTuple):
    """Learned ranking. `since` is the time of the last feedback used, and `sums` are `method`'s running sums."""

    weights: Weights = DEFAULTS
    reranker: Reranker = Reranker()
    cycles: int = 0
    feedback: int = 0
    since: float = 0.0
    method: str = ""
    sums: tuple[float, ...] = ()
    at: float = 0.0


class WeightChange(NamedTuple):
    """The weights from a time on. `reason` is adapted, decayed or reset."""

    at: float
    domain: str | None
    reason: str
    weights: dict[str, float]
    explanation: str


def own_profile(owner: Owner) -> Profile:
    """The profile as it was last stored."""
    entries = find_entries(owner.store, PROFILE, owner.scope, _id(owner))
    return _read(entries[0].data, entries[0].at) if entries else Profile()


def profile_in_force(owner: Owner, now: float) -> Profile:
    """The profile to rank with, after any decay. A domain uses its agent's until it has one of its own."""
    profile = own_profile(owner)
    if owner.domain and not profile.at:
        return profile_in_force(owner._replace(domain=""), now)
    return _decayed(profile, _idle_days(owner, profile, now))


def domains_of(owner: Owner) -> list[Owner]:
    """The agent itself, then each domain that has had feedback."""
    return [owner._replace(domain=domain) for domain in ("", *rated_domains(owner.store, owner.scope))]


def record_decay(owner: Owner, now: float) -> None:
    """Store the decay of an idle agent's weights. Without this, they would jump back once it is active again."""
    if now - activity.last_active(owner) <= GRACE_DAYS * DAY:
        return
    for one in domains_of(owner):
        profile = own_profile(one)
        if profile.cycles and (days := _idle_days(one, profile, now)) > GRACE_DAYS:
            save(one, _decayed(profile, days), {"reason": "decayed", "idle_days": round(days)})


def reset(owner: Owner) -> WeightChange:
    """Return to the defaults. Earlier feedback is not used again."""
    return save(owner, Profile(since=last_feedback(owner.store, owner.scope)), {"reason": "reset"})


def save(owner: Owner, profile: Profile, why: Mapping[str, Any]) -> WeightChange:
    earlier, reranker = own_profile(owner), profile.reranker
    at = max(owner.store.clock(), earlier.at + TICK)
    data = {
        **{name: getattr(profile, name) for name in ("cycles", "feedback", "since", "method")},
        "weights": named(profile.weights),
        "reranker": {
            name: [round(mean, 4), round(precision, 3)]
            for name, mean, precision in zip(NAMES, reranker.means, reranker.precisions, strict=True)
        },
        "lead": [round(reranker.lead, 6), round(reranker.spread, 6)],
        "sums": [float(f"{value:.7g}") for value in profile.sums],
        "domain": owner.domain,
        "why": {**why, "before": [round(weight, 6) for weight in earlier.weights]},
    }
    owner.store.append(entry_event(key_of(_id(owner), at), Entry(PROFILE, owner.scope, _id(owner), data), at))
    return _change(data, at)


def history(owner: Owner, since: float = -1) -> list[WeightChange]:
    """Every version of the profile after a time, oldest first."""
    return [_change(data, at) for data, at in profile_versions(owner.store, _id(owner), since)]


def _id(owner: Owner) -> str:
    return key_of(PROFILE, owner.scope, owner.domain)[:16]


def _read(data: Mapping[str, Any], at: float) -> Profile:
    new = Reranker()
    defaults = zip(NAMES, new.means, new.precisions, strict=True)
    means, precisions = zip(*(data["reranker"].get(name, default) for name, *default in defaults), strict=True)
    weights = tuple(data["weights"][name] for name in DIMENSIONS)
    counts = data["cycles"], data["feedback"], data["since"]
    reranker = Reranker(means, precisions, *data["lead"])
    return Profile(weights, reranker, *counts, data["method"], tuple(data["sums"]), at)


def _idle_days(owner: Owner, profile: Profile, now: float) -> float:
    return (now - max(profile.at, activity.last_active(owner))) / DAY if profile.cycles else 0


def _decayed(profile: Profile, idle_days: float) -> Profile:
    if (left := remaining(idle_days)) == 1:
        return profile
    return profile._replace(
        weights=toward(DEFAULTS, profile.weights, left),
        reranker=profile.reranker.decayed(left),
        sums=tuple(left * value for value in profile.sums),
    )


def _change(data: Mapping[str, Any], at: float) -> WeightChange:
    weights = {name: data["weights"][name] for name in DIMENSIONS}
    return WeightChange(at, data["domain"] or None, data["why"]["reason"], weights, _explanation(data))


def _explanation(data: Mapping[str, Any]) -> str:
    why = data["why"]
    if why["reason"] == "reset":
        return "Reset to the defaults."
    if why["reason"] == "decayed":
        return f"Moved toward the defaults after {why['idle_days']} days without activity."
    before = named(why["before"])
    moves = [
        f"{name} {before[name]:.3f} to {data['weights'][name]:.3f} ({excess:+.2f} over chance, z = {z:.1f})"
        for name, (excess, z) in why["significant"].items()
    ]
    found = "; ".join(moves) or "no dimension differed from chance, so no weight moved"
    reranker = " The learned reranker ranks better than the default one, and is in use." if why["reranker"] else ""
    files = f", {why['files']:,} of them from the files that turns opened" if why.get("files") else ""
    return f"From {counted(why['new'], 'new rating')}{files}, by the {data['method']} method: {found}.{reranker}"
