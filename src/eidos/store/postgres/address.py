"""Where the team's server is. A URL may hold a password, so it is never stored, and never part of a message."""

from typing import NamedTuple

from eidos.core.errors import BadInput, MissingExtra
from eidos.core.events import key_of
from eidos.core.text import REDACTED

_FORM = "Write it as postgresql://USER@HOST:PORT/DATABASE. In a name or a password, write @ as %40 and / as %2F."


class Address(NamedTuple):
    """A PostgreSQL server's address, as libpq's settings."""

    settings: dict[str, str]

    def __repr__(self) -> str:
        host, port, database = (self.settings.get(name, "") for name in ("host", "port", "dbname"))
        return f"{host or self.settings.get('service', 'localhost')}{port and ':'}{port}{database and '/'}{database}"

    @property
    def id(self) -> str:
        """The same for every role and password."""
        return key_of("server", repr(self))[:16]

    def without_password(self, message: str) -> str:
        for name in ("password", "sslpassword"):
            if password := self.settings.get(name):
                message = message.replace(password, REDACTED)
        return message


def read_address(url: str) -> Address:
    """A URL, or libpq's `name=value` pairs."""
    try:
        import psycopg
    except ImportError as error:
        raise MissingExtra("eidos sync", "postgres") from error
    url = url.strip()
    _, is_url, rest = url.partition("://")
    user, at, place = rest.partition("@")
    try:
        # libpq would take the rest of such a password for a host or a database, and quote it in its errors.
        settings = {} if is_url and at and ("/" in user or "@" in place) else psycopg.conninfo.conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        settings = {}
    if not settings or not set(str(settings.get("port", ""))) <= set("0123456789,"):
        raise BadInput("that is not a PostgreSQL URL", _FORM) from None
    return Address({name: str(value) for name, value in settings.items()})
