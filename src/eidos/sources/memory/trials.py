"""A rated recall, as the learning methods see it, and its compact form in the log."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from eidos.sources.memory.owner import Owner
from eidos.sources.memory.signals import Signals
from eidos.sources.memory.weights import DIMENSIONS

_LEVELS = 255


class Shown(NamedTuple):
    """A memory as it stood when it was recalled. `rating` is +1, -1, or 0 for neutral and for none."""

    dimensions: Sequence[float]
    signals: Sequence[float]
    rating: int = 0


class Trial(NamedTuple):
    """`ratings` counts the feedback events, of which the latest came `at`."""

    shown: Sequence[Shown]
    ratings: int
    at: float = 0.0


def packed(shown: Iterable[tuple[Sequence[float], Signals]]) -> str:
    """One byte for each number, in hex: the log keeps every recall for good."""
    return bytes(round(value * _LEVELS) for parts in shown for part in parts for value in part).hex()


def unpacked(details: Mapping[str, Any]) -> dict[str, Shown]:
    """What a recall showed, by id. A signal that did not exist yet reads as 0."""
    ids, values = details["memories"].split(), [level / _LEVELS for level in bytes.fromhex(details["signals"])]
    width, shown = len(values) // max(len(ids), 1), {}
    for n, id in enumerate(ids):
        row = values[n * width : (n + 1) * width] + [0.0] * len(Signals._fields)
        shown[id] = Shown(row[: len(DIMENSIONS)], row[len(DIMENSIONS) :][: len(Signals._fields)])
    return shown


def trials_since(owner: Owner, since: float) -> list[Trial]:
    """The feedback after a time, oldest first. An owner with no domain learns from every domain."""
    rows = owner.store.db.execute(
        """SELECT recall, details, memory, rating, at
        FROM memory_feedback CROSS JOIN predictions ON id = recall
        WHERE recall IN (SELECT recall FROM memory_feedback WHERE scope = ?1 AND at > ?2 AND ?3 IN ('', domain))
        ORDER BY recall""",
        (owner.scope, since, owner.domain),
    )
    trials = (_trial(list(group), since) for _, group in groupby(rows, lambda row: row[0]))
    return sorted(trials, key=lambda one: one.at)


def preferences(trial: Trial) -> Iterator[tuple[Shown, Shown]]:
    """Each pair in which the first was rated above the second."""
    worst = min((one.rating for one in trial.shown), default=0)
    for better in trial.shown:
        if better.rating > worst:
            yield from ((better, worse) for worse in trial.shown if better.rating > worse.rating)


def _trial(rows: list[tuple[str, str, str, int, float]], since: float) -> Trial:
    """A memory whose rating an earlier cycle used is left out: it neither counts twice nor passes for unrated."""
    new = {memory: rating for _, _, memory, rating, at in rows if at > since}
    used = {row[2] for row in rows} - new.keys()
    shown = unpacked(json.loads(rows[0][1])).items()
    rated = [one._replace(rating=new.get(id, 0)) for id, one in shown if id not in used]
    return Trial(rated, len(new), max(row[-1] for row in rows))
