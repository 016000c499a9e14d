"""Working evidence: raw steps, sources' notes, and which moments were seen. None of it leaves this machine."""

import json
from collections.abc import Mapping
from typing import Any

from eidos.core.events import key_of
from eidos.core.steps import Item, Prompt, Session, Step, Stop
from eidos.core.text import ends, redact_all
from eidos.store.log import Store, short_key, to_json

MOST_STEPS = 50_000
LONGEST_HISTORY = 2_000
LONGEST_OUTPUT = 6_000
LONGEST_INPUT = 4_000
_MOST_FIELDS = 32
_LEAST_ROOM = 100
_TYPES: Mapping[str, Any] = {"Prompt": Prompt, "Step": Step, "Stop": Stop}


def thread_key(session: Session) -> str:
    """The key under which a thread's steps and notes are kept."""
    return key_of(session.harness, session.id, session.thread)


def was_seen(store: Store, key: str) -> bool:
    mark = short_key(key)
    return bool(store.db.execute("SELECT 1 FROM seen WHERE moment = ?", [mark]).fetchone()) or _is_folded(store, mark)


def mark_seen(store: Store, key: str) -> bool:
    """Mark a key as seen, and return whether it was new.

    These marks never expire, or a later replay would count a session again.
    """
    mark = short_key(key)
    if _is_folded(store, mark):
        return False
    return store.db.execute("INSERT OR IGNORE INTO seen VALUES (?)", [mark]).rowcount > 0


def take_mark(store: Store, key: str) -> bool:
    """Remove a mark that is no longer needed, and return whether it was there."""
    mark = short_key(key)
    return store.db.execute("DELETE FROM seen WHERE moment = ?", [mark]).rowcount > 0 or _is_folded(store, mark)


def folded_form(mark: int) -> tuple[int, bytes]:
    """A mark's bucket, and the 40 bits of it that are kept there.

    After a year of heavy use, about one new mark in two billion is then taken for an old one.
    """
    return mark >> 46, (mark & (1 << 40) - 1).to_bytes(5)


def _is_folded(store: Store, mark: int) -> bool:
    query = "SELECT 1 FROM seen_folded WHERE bucket = ? AND instr(marks, ?)"
    return store.has_rows("seen_folded") and bool(store.db.execute(query, folded_form(mark)).fetchone())


def pack(item: Item) -> list[Any]:
    """An item as JSON data, bounded in size and redacted."""
    if isinstance(item, Step):
        bounded = {"input": redact_all(_bounded(item.input)), "command": ends(item.command, LONGEST_INPUT)}
        bounded |= {"output": ends(item.output, LONGEST_OUTPUT), "paths": _bounded(item.paths)}
    else:
        bounded = {"text": ends(item.text, LONGEST_OUTPUT)}
    return [
        type(item).__name__,
        {name: bounded[name] if name in bounded else redact_all(value) for name, value in item._asdict().items()},
    ]


def unpack(packed: list[Any]) -> Item:
    name, fields = packed
    item: Item = _TYPES[name](**fields)
    if isinstance(item, Stop):
        return item._replace(earlier=tuple((at, said) for at, said in item.earlier))
    return item._replace(paths=tuple(item.paths)) if isinstance(item, Step) else item


def keep_item(store: Store, thread: str, item: Item) -> None:
    store.db.execute("INSERT INTO steps VALUES (NULL, ?, ?, ?)", (thread, store.clock(), to_json(pack(item))))


def load_history(store: Store, thread: str, most: int = LONGEST_HISTORY) -> list[Item]:
    rows = store.db.execute("SELECT item FROM steps WHERE thread = ? ORDER BY id DESC LIMIT ?", (thread, most))
    return [unpack(json.loads(item)) for (item,) in reversed(rows.fetchall())]


def load_notes(store: Store, thread: str) -> str | None:
    row = store.db.execute("SELECT body FROM notes WHERE thread = ?", [thread]).fetchone()
    return str(row[0]) if row else None


def keep_notes(store: Store, thread: str, notes: Mapping[str, Any], stored: Mapping[str, Any] | None = None) -> str:
    """Store notes, and return them as they are stored. Parts that are as in `stored` were redacted then."""
    same = {name: part for name, part in (stored or {}).items() if notes.get(name) == part}
    body = store.to_json(same | redact_all({name: part for name, part in notes.items() if name not in same}))
    store.db.execute("INSERT OR REPLACE INTO notes VALUES (?, ?, ?)", (thread, store.clock(), body))
    return body


def trim(store: Store) -> None:
    """Hold the number of steps to its bound between two upkeeps, and in a store that has none."""
    first, last = store.db.execute("SELECT (SELECT min(id) FROM steps), (SELECT max(id) FROM steps)").fetchone()
    if first is not None and last - first >= MOST_STEPS:
        from eidos.store.expiry import drop_steps

        drop_steps(store, "id <= ?", min(last - MOST_STEPS, first + LONGEST_HISTORY))


def _bounded(value: Any, room: int = 4 * LONGEST_INPUT) -> Any:
    """JSON data of about `room` characters at most. The parts of a list or a mapping share its room."""
    if value is None or isinstance(value, int) or (isinstance(value, float) and value - value == 0):
        return value
    if isinstance(value, Mapping | list | tuple):
        kept = list(value)[: min(_MOST_FIELDS, room // _LEAST_ROOM)]
        share = (room - _LEAST_ROOM) // max(len(kept), 1)
        if isinstance(value, Mapping):
            return {ends(str(name), _LEAST_ROOM): _bounded(value[name], share) for name in kept}
        return [_bounded(item, share) for item in kept]
    return ends(str(value), max(min(room, LONGEST_INPUT), _LEAST_ROOM))
