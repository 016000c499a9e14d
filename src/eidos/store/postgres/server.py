"""One connection to the team's log in PostgreSQL."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from typing import Any, NamedTuple

import psycopg

from eidos.core.errors import EidosError
from eidos.core.events import Event
from eidos.store.postgres.address import Address

FORMAT = 1
_SETUP_LOCK = 0x6569646F73  # "eidos"
# Without these, a server that vanishes from the network is awaited for hours.
_PATIENCE = {"connect_timeout": "10", "keepalives_idle": "20", "keepalives_interval": "5", "keepalives_count": "4"}
_FIELDS = ", ".join(f"{name}::text" if name in ("data", "text") else name for name in Event._fields)


class ServerError(EidosError):
    """The server refused something."""


class ServerLost(ServerError):
    """The server cannot be reached, which may pass."""


class ServerRow(NamedTuple):
    """An event's document, and its place in the team's log."""

    position: int
    document: dict[str, Any]


class Server:
    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._db = connection

    def has(self, push: str) -> bool:
        return self._db.execute("SELECT FROM eidos.pushes WHERE id = %s", [push]).rowcount > 0

    def head(self) -> tuple[int, str]:
        """The last position, and its push. A server that has that push has all that came before."""
        last = self._db.execute("SELECT position, push::text FROM eidos.events ORDER BY 1 DESC LIMIT 1").fetchone()
        return last or (0, "")

    def push(self, documents: Sequence[str]) -> tuple[str, int]:
        """Send JSON documents. Returns the push's id, and how many of them the server lacked."""
        query = "SELECT push_id::text, added FROM eidos.push(%b::jsonb)"
        ((push, added),) = self._db.execute(query, [f"[{','.join(documents)}]"])
        return push, added

    def pull(self, after: int, until: int, but: list[str], limit: int) -> list[ServerRow]:
        """The first events in a span of positions, `but` for those of some pushes."""
        where = "position > %s AND position <= %s AND push <> ALL (%s::uuid[])"
        query = f"SELECT position, {_FIELDS} FROM eidos.events WHERE {where} ORDER BY 1 LIMIT %s"
        rows = self._db.execute(query, (after, until, but, limit), binary=True).fetchall()
        return [ServerRow(position, _document(fields)) for position, *fields in rows]


@contextmanager
def connect(address: Address) -> Iterator[Server]:
    """Connect to the team's server.

    The first client to come sets the database up. Every error of the driver leaves here as a ServerError.
    """
    settings: dict[str, Any] = {**_PATIENCE, "application_name": "eidos", **address.settings, "client_encoding": "UTF8"}
    try:
        with psycopg.connect(autocommit=True, prepare_threshold=None, **settings) as db:
            # A push that waited for its turn must see what the one before it committed.
            db.execute("SET default_transaction_isolation = 'read committed'")
            _set_up(db, address)
            yield Server(db)
    except psycopg.Error as error:
        cause = address.without_password(error.diag.message_primary or str(error).strip().partition("\n")[0])
        if isinstance(error, psycopg.errors.InsufficientPrivilege):
            hint = "The database's or the schema's owner must sync first, then grant this role access: docs/teams.md."
            raise ServerError(f"{address} refused: {cause}", hint) from None
        kind = ServerLost if isinstance(error, psycopg.OperationalError) else ServerError
        raise kind(f"cannot sync with {address}: {cause}", "Nothing is lost. The next sync carries on.") from None


def _set_up(db: psycopg.Connection[Any], address: Address) -> None:
    if not _is_set_up(db):
        with db.transaction():
            db.execute("SELECT pg_advisory_xact_lock(%s)", [_SETUP_LOCK])
            if not _is_set_up(db):
                db.execute(files(__package__).joinpath("schema.sql").read_bytes())
    ((found,),) = db.execute("SELECT max(version) FROM eidos.format")
    if found != FORMAT:
        raise ServerError(f"{address} has format {found}, and this Eidos knows format {FORMAT}", "Upgrade Eidos.")


def _is_set_up(db: psycopg.Connection[Any]) -> bool:
    return db.execute("SELECT FROM pg_tables WHERE (schemaname, tablename) = ('eidos', 'format')").rowcount > 0


def _document(fields: Sequence[Any]) -> dict[str, Any]:
    document = dict(zip(Event._fields, fields, strict=True))
    try:
        return document | {name: json.loads(document[name] or "null") for name in ("data", "text")}
    except (ValueError, RecursionError):  # PostgreSQL takes longer numbers and deeper nests than Python does.
        return document | {"data": None}
