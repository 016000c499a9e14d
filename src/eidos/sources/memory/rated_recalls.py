"""A rated recall, as the learning methods see it, and its compact form in the log."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from eidos.sources.memory.owner import DEFAULT_AGENT, Owner
from eidos.sources.memory.signals import FileSignals, Signals
from eidos.sources.memory.weights import DIMENSIONS
from eidos.store.queries.episodes import FileRating, file_ratings_since
from eidos.store.queries.memory_feedback import Rating, ratings_since

_LEVELS = 255


class Recalled(NamedTuple):
    """A memory as it stood when it was recalled. `rating` is +1, -1, or 0 for neutral and for none."""

    dimensions: Sequence[float]
    signals: Sequence[float]
    rating: int = 0


class RatedRecall(NamedTuple):
    """What a recall showed, with its ratings. `ratings` counts them, and the latest came `at`."""

    shown: Sequence[Recalled]
    ratings: int
    at: float = 0.0
    of_files: bool = False


def packed(shown: Iterable[tuple[Sequence[float], Sequence[float]]]) -> str:
    """What a recall showed, as one byte in hex for each number: the log keeps every recall for good."""
    return bytes(round(value * _LEVELS) for parts in shown for part in parts for value in part).hex()


def unpacked(details: Mapping[str, Any]) -> dict[str, Recalled]:
    """What a recall showed, by id. A signal that did not exist yet reads as 0."""
    ids = details["memories"].split()
    return dict(zip(ids, _rows(details["signals"], len(ids), len(Signals._fields)), strict=True))


def rated_files(rating: FileRating) -> RatedRecall:
    """A recall of files, in which those that the turn opened count as rated positive."""
    rows, no_note = _rows(rating.signals, len(rating.opened), len(FileSignals._fields)), [0.0] * len(Signals._fields)
    shown = [
        Recalled(one.dimensions, [*no_note, *one.signals], int(opened == "1"))
        for one, opened in zip(rows, rating.opened, strict=True)
    ]
    return RatedRecall(shown, len(shown), rating.at, of_files=True)


def _rows(packed: str, count: int, signals: int) -> Iterator[Recalled]:
    values = [level / _LEVELS for level in bytes.fromhex(packed)]
    width = len(values) // max(count, 1)
    for n in range(count):
        row = values[n * width : (n + 1) * width] + [0.0] * (len(DIMENSIONS) + signals)
        yield Recalled(row[: len(DIMENSIONS)], row[len(DIMENSIONS) :][:signals])


def rated_since(owner: Owner, since: float) -> list[RatedRecall]:
    """The feedback after a time, oldest first. An owner with no domain learns from every domain."""
    rows = ratings_since(owner.store, owner.scope, owner.domain, since)
    recalls = [_rated_recall(list(group), since) for _, group in groupby(rows, lambda row: row.recall)]
    if owner.agent == DEFAULT_AGENT and not owner.domain:
        recalls += map(rated_files, file_ratings_since(owner.store, since))
    return sorted(recalls, key=lambda one: one.at)


def preferences(recall: RatedRecall) -> Iterator[tuple[Recalled, Recalled]]:
    """Each pair in which the first was rated above the second."""
    worst = min((one.rating for one in recall.shown), default=0)
    for better in recall.shown:
        if better.rating > worst:
            yield from ((better, worse) for worse in recall.shown if better.rating > worse.rating)


def _rated_recall(rows: list[Rating], since: float) -> RatedRecall:
    """One recall with its new ratings. A memory whose rating an earlier cycle used is left out."""
    new = {memory: rating for _, _, memory, rating, at in rows if at > since}
    used = {row.memory for row in rows} - new.keys()
    shown = unpacked(json.loads(rows[0].details)).items()
    rated = [one._replace(rating=new.get(id, 0)) for id, one in shown if id not in used]
    return RatedRecall(rated, len(new), max(row.at for row in rows))
