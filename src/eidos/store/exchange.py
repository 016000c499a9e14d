"""The log as JSON documents, one an event: what `eidos export` writes, and what import and sync take in."""

import re
import sqlite3
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from eidos.core.errors import BadInput
from eidos.core.events import Event, fresh_key
from eidos.core.secrets.randomness import mask_random
from eidos.core.text import redact
from eidos.store import cleaning
from eidos.store.log import Store, to_json
from eidos.store.queries.events import event_by_key, events_after
from eidos.store.shapes import MAPPING, NOTHING, TEXT, TIME, Shape, fault_of, misfit

LARGEST = 4 << 20
_BATCH = 1_000
_NAMING_FIELDS = ("thread", "path", "paths")  # They name a thing by which others are found, and quote nothing.
_RETURNED = "copy-of-"
_MISREAD = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)
_UNSTORABLE = (sqlite3.IntegrityError, sqlite3.ProgrammingError, sqlite3.InterfaceError, sqlite3.DataError)

_NAMES_A_COMMIT = re.compile(r"[a-z :,]+ [0-9a-f]{12}").fullmatch  # as the change judge words an outcome
_IS_AN_ENDING = re.compile(r"[0-9a-f]{16} (?:passed|failed)").fullmatch
_is_key, _is_name = re.compile(r"[0-9a-f]{32}").fullmatch, re.compile(r"[!-~]{0,200}").fullmatch


def _name(value: object) -> bool:
    """Whether a value is short and holds no secret, as a field that is stored unchanged must be."""
    return isinstance(value, str) and bool(_is_name(value)) and redact(value) == value


def _about(value: object) -> bool:
    """Whether it is a name, or the two words that format 2 wrote for a check's ending."""
    return _name(value) or (isinstance(value, str) and bool(_IS_AN_ENDING(value)))


_DOCUMENT: Shape = {
    "key": lambda value: isinstance(value, str) and bool(_is_key(value)),
    "type": _name,
    "occurred_at": TIME,
    "scope": TEXT,
    "data": MAPPING,
    "text?": (MAPPING, NOTHING),
    "about?": _about,
    "version?": lambda value: type(value) is int and 0 < value < 1 << 31,
    "recorded_at?": TIME,
    "origin?": _name,
}


def to_document(event: Event) -> dict[str, Any]:
    """Times stay in seconds since the epoch, since a rounded time would order events differently."""
    return event._asdict()


def masked(event: Event) -> Event:
    """An event as it may leave this machine: its text repeats no value that looks random, and so might be a secret."""
    if not event.text or event.type == "entry.rule":  # A rule is known by its words, and a user wrote them.
        return event
    if event.type == "outcome" and _NAMES_A_COMMIT(str(event.text.get("observed"))) and len(event.text) == 1:
        return event
    return event._replace(text=_masked(event.text))


def export_documents(store: Store) -> Iterator[dict[str, Any]]:
    """Every event in the order it was stored. The store is not held while the caller works."""
    last = 0
    while True:
        with store.reading():
            batch = events_after(store, last, _BATCH)
        if not batch:
            return
        last = batch[-1][0]
        yield from (to_document(masked(event)) for _, event in batch)


def from_document(document: Mapping[str, Any]) -> Event:
    """Raises BadInput, which names the field and never quotes its value."""
    if place := misfit(_DOCUMENT, document, "event"):
        raise BadInput(f"its {place.removeprefix('event.')} is missing or not valid")
    event = Event(**{name: document[name] for name in Event._fields if name in document})
    if place := fault_of(event):
        raise BadInput(f"its {place} is missing or not valid")
    return event._replace(occurred_at=float(event.occurred_at), origin=event.origin or "unknown")


def take(store: Store, event: Event, *, prevails: bool = False) -> Literal["new", "known", "replaced"]:
    """Take in an event from elsewhere, inside `writing()`. One that cannot be stored raises BadInput.

    Two machines may record one fact differently. An event that `prevails` then replaces ours, and the tables lag until
    `upkeep.finish` is called.
    """
    if (found := event_by_key(store, event.key)) is None:
        append_whole(store, _foreign(store, event))
        return "new"
    if not prevails:
        return "known"
    seq, ours = found
    theirs = (event.text or {}).items()
    if store.forgotten(ours.about) or any((one.text or {}).items() >= theirs for one in (ours, masked(ours))):
        event = event._replace(text=ours.text)  # A sender may keep text back or mask it, which takes none from us.
    if ours in (event, _foreign(store, event)):
        return "known"
    if (ours.type, ours.about) != (event.type, event.about):
        raise BadInput("its key is that of another event")
    _replace(store, seq, _foreign(store, event))
    return "replaced"


def append_whole(store: Store, event: Event) -> bool:
    """`Store.append` for an event that may be unsound. If it is, this raises BadInput and leaves no trace of it."""
    store.db.execute("SAVEPOINT doubtful")
    try:
        if len(to_json([event.scope, event.data, event.text])) > LARGEST:
            raise BadInput(f"it is larger than the limit of {LARGEST >> 20} MB")
        added = store.append(event)
    except (*_MISREAD, *_UNSTORABLE) as error:
        store.db.execute("ROLLBACK TO doubtful")
        store.db.execute("RELEASE doubtful")
        store.cache.clear()
        raise error if isinstance(error, BadInput) else BadInput("it holds a value that cannot be stored") from None
    store.db.execute("RELEASE doubtful")
    return added


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: item if name in _NAMING_FIELDS else _masked(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_masked, value))
    return mask_random(value) if isinstance(value, str) else value


def _foreign(store: Store, event: Event) -> Event:
    """What was written here counts as approved by this user, so nothing from outside may claim to have been."""
    return event._replace(origin=_RETURNED + event.origin) if event.origin == store.origin else event


def _replace(store: Store, seq: int, event: Event) -> None:
    store.db.execute("SAVEPOINT trial")
    try:  # What cannot be projected would break every rebuild, so try it under another key.
        append_whole(store, event._replace(key=fresh_key()))
    finally:
        store.db.execute("ROLLBACK TO trial")
        store.db.execute("RELEASE trial")
        store.cache.clear()
    cleaning.rewrite(store, seq, event)
