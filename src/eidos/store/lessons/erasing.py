"""Taking a forgotten lesson's words out of the events that only quote them, such as a verdict on its error."""

from collections.abc import Sequence

from eidos.core.events import Event
from eidos.store import cleaning, packs
from eidos.store.log import TRACES, Store
from eidos.store.projections.lessons import without_quotes
from eidos.store.queries.events import last_seq

# What the user wrote, such as memories, rules and other lessons, is left as it is.
_QUOTING = frozenset(("prediction", "outcome", "advice", "lesson.way"))


def blank_in_the_log(store: Store, id: str, quotes: Sequence[str]) -> None:
    """Go through the log in short transactions. Scores stay, and the lesson's own events go with its tombstone."""
    with store.reading():
        blocks = last_seq(store) // packs.BLOCK + 1
    for block in range(blocks if quotes else 0):
        with store.reading():
            found = any(_quotes(event, id, quotes) for _, event in packs.read_block(store, block))
        if found:
            with store.writing():
                for seq, event in list(packs.read_block(store, block)):
                    if _quotes(event, id, quotes):
                        cleaning.rewrite(store, seq, event._replace(text=without_quotes(event.text, quotes)))
                store.set_local(TRACES, True)


def _quotes(event: Event, id: str, quotes: Sequence[str]) -> bool:
    return event.type in _QUOTING and event.about != id and without_quotes(event.text, quotes) != event.text
