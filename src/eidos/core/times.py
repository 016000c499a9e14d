"""Times are seconds since the epoch inside Eidos, and ISO 8601 in UTC outside."""

from datetime import UTC, date, datetime

from eidos.core.errors import BadInput

DAY = 86_400.0
LATEST = 253_402_300_799.0  # the end of the year 9999


def iso(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def seconds(when: str | float | date) -> float:
    """Read a time. One with no zone is in UTC, so that every machine reads it alike."""
    if isinstance(when, date) and not isinstance(when, datetime):
        when = when.isoformat()
    try:
        value = datetime.fromisoformat(when.strip().upper()) if isinstance(when, str) else when
        if isinstance(value, datetime):
            value = (value if value.tzinfo else value.replace(tzinfo=UTC)).timestamp()
        if 0 <= value <= LATEST:
            return float(value)
    except (ValueError, TypeError, OverflowError):
        pass
    raise BadInput(f"{str(when)[:60]!r} is not a time", "Write it as 2026-03-31 or 2026-03-31T14:00:00Z, from 1970 on.")
