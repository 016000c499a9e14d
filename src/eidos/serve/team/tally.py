"""What came of taking things in from elsewhere."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from eidos.core.errors import BadInput
from eidos.core.events import Event
from eidos.store.exchange import from_document, take
from eidos.store.log import Store


class IntakeTally:
    """Counts of what an import or a sync took in and skipped.

    `skipped` counts by source and cause, and `firsts` says where each was first met.
    """

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.skipped: Counter[tuple[str, str]] = Counter()
        self.firsts: dict[tuple[str, str], int] = {}

    def skip(self, source: str, cause: str, place: int = 0, count: int = 1) -> None:
        self.skipped[source, cause] += count
        self.firsts.setdefault((source, cause), place)

    def take(self, store: Store, document: Mapping[str, Any], source: str, place: int, prevails: bool = False) -> None:
        """Store one document as an event, and count the result. A bad one is skipped."""
        try:
            event = from_document(document)
            self.counts[result := take(store, event, prevails=prevails)] += 1
        except BadInput as error:
            self.skip(source, str(error), place)
        else:
            self.counts["rules"] += result == "new" and _offers_a_rule(event)

    def problems(self) -> list[dict[str, Any]]:
        return [
            {"source": source, "cause": cause, "count": count, "first": self.firsts[source, cause]}
            for (source, cause), count in self.skipped.items()
        ]


def _offers_a_rule(event: Event) -> bool:
    return event.type == "entry.rule" and bool(event.text)
