"""The record of instructions, and this machine's copies of what its instruction files say."""

import json
from collections.abc import Collection
from typing import Any, NamedTuple

from eidos.core.events import Event
from eidos.store.log import Store, to_json


class Adherence(NamedTuple):
    """How one session kept one instruction.

    instruction  Its id. After a colon follows a mark of the program that it was tried with, where it has many.
    tried        How often what it asks for was run, and `failed` how often that failed.
    breach       The session's last call that broke it, or the program that it was tried with.
    error        What its last failure said.
    """

    instruction: str
    session: str
    applied: int
    followed: int
    tried: int
    failed: int
    at: float
    breach: str
    error: str


def adherence_in(store: Store, projects: Collection[str], instruction: str = "") -> list[Adherence]:
    """Some projects' rows in order of time, for one instruction or for all."""
    rows = store.db.execute(
        f"""SELECT {", ".join(Adherence._fields)} FROM adherence WHERE project IN (SELECT value FROM json_each(?1))
        AND instruction >= ?2 AND instruction < ?2 || '~' ORDER BY at, session""",
        (to_json(list(projects)), instruction),
    )
    return [Adherence._make(row) for row in rows]


def local_values(store: Store, prefix: str) -> dict[str, Any]:
    """This machine's values whose names start with `prefix`, by the rest of their name."""
    rows = store.db.execute("SELECT name, value FROM local WHERE name >= ?1 AND name < ?1 || char(1114111)", [prefix])
    return {name[len(prefix) :]: json.loads(value) for name, value in rows}


def drop_local(store: Store, name: str) -> None:
    store.db.execute("DELETE FROM local WHERE name = ?", [name])


def adherence_events(store: Store) -> list[Event]:
    """The events that hold each session's latest counts."""
    return [event for _, event in store.events("type = 'adherence' AND key IN (SELECT about FROM adherence)")]
