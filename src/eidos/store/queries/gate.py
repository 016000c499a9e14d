"""How often the gate denied a call, and how often the agent sent it again regardless."""

from eidos.store.log import Store


def count_denials(store: Store, about: str, since: float) -> tuple[int, int]:
    """The denials for one cause from `since` on, and how many of them were overridden."""
    denied, overridden = store.db.execute(
        """SELECT total(type = 'advice' AND json_extract(data, '$.action') = 'deny'), total(type = 'override')
        FROM events WHERE type IN ('advice', 'override') AND occurred_at >= ? AND about = ?""",
        (since, about),
    ).fetchone()
    return int(denied), int(overridden)
