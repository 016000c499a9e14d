"""Predictions whose change has not been seen on the mainline yet, and which of them a commit brings in."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from eidos.core.predictions import Prediction
from eidos.sources.changes.anchors import Anchor, Anchors
from eidos.sources.changes.commits import Commit


class Arrival(NamedTuple):
    """A prediction whose change was merged. `followed` means without the flagged line; `anchor` is the nearest."""

    prediction: Prediction
    anchor: Anchor | None
    followed: bool


class Unmerged:
    """The predictions still looked for: each from its base commit on, or failing that from its time."""

    def __init__(self, predictions: Iterable[Prediction], mainline: Collection[str]) -> None:
        self._after: dict[str, list[Prediction]] = {}
        self._later: list[Prediction] = []
        for one in sorted(predictions, key=_start, reverse=True):
            base = "" if one.details["committed"] else one.details["base"]
            (self._after.setdefault(base, []) if base in mainline else self._later).append(one)
        self._by_path: dict[str, dict[str, Prediction]] = {}
        self._followed: set[str] = set()

    def arrivals(self, commit: Commit, anchors: Anchors) -> list[Arrival]:
        """The predictions that this commit merges, oldest first. A followed one stays, since its line may yet come."""
        while self._later and _start(self._later[-1]) <= commit.at:
            self._open(self._later.pop())
        for file in commit.diff:
            if file.old_path != file.path and file.old_path in self._by_path:
                self._by_path.setdefault(file.path, {}).update(self._by_path.pop(file.old_path))
        found = [arrival for path in (*anchors.paths, "") for arrival in self._arrivals_in(path, anchors)]
        for arrival in found:
            if not arrival.followed:
                self._by_path.get("", {}).pop(arrival.prediction.key, None)
        for one in self._after.pop(commit.id, ()):
            self._open(one)
        return sorted(found, key=lambda arrival: (arrival.prediction.created_at, arrival.prediction.key))

    def _open(self, one: Prediction) -> None:
        """Start to look for a prediction. A change of several files may come without the flagged one."""
        self._by_path.setdefault(one.evidence.get("path", ""), {})[one.key] = one
        if one.details["files"] > 1 and one.exposure != "replay":
            self._by_path.setdefault("", {})[one.key] = one

    def _arrivals_in(self, path: str, anchors: Anchors) -> Iterator[Arrival]:
        waiting = self._by_path.get(path, {})
        for key, one in list(waiting.items()):
            line = _line_of(one, anchors.in_file(path), anchors)
            if line or ("mark" not in one.details and _share(one, anchors) == 1 and path == one.evidence.get("path")):
                del waiting[key]
                self._followed.add(key)
                yield Arrival(one, line, False)
            elif key not in self._followed and _came_without(one, path, anchors):
                self._followed.add(key)
                yield Arrival(one, anchors.nearest(path, one.details.get("line", 0)), True)


def _start(one: Prediction) -> float:
    return 0.0 if one.details["committed"] else float(one.details["since"])


def _line_of(one: Prediction, lines: list[Anchor], anchors: Anchors) -> Anchor | None:
    """The line that a finding flagged, if it is among these. If its neighbour differs, the change must match too."""
    alike = [line for line in lines if line.mark == one.details.get("mark")]
    exact = [line for line in alike if line.after == one.details["after"]]
    if not exact and (not alike or _is_history(one) or _share(one, anchors) == 0):
        return None
    return min(exact or alike, key=lambda line: abs(line.row.new - one.details["line"]))


def _came_without(one: Prediction, path: str, anchors: Anchors) -> bool:
    """Whether the change came without its flagged line. If that was all of it, the file's next change counts."""
    if _is_history(one):
        return False
    share = _share(one, anchors)
    return bool(path) if share is None else share > 0 if path else share >= 0.5


def _is_history(one: Prediction) -> bool:
    """Whether the change was committed before it was judged, and so comes exactly as it was."""
    return one.exposure == "replay" or bool(one.details["committed"])


def _share(one: Prediction, anchors: Anchors) -> float | None:
    """How much of the rest of the finding's change is in this one. None if there was no rest."""
    siblings = [mark for mark in one.details["sample"] if mark != one.details.get("mark")]
    return sum(mark in anchors.marks for mark in siblings) / len(siblings) if siblings else None
