"""What sync must look up to decide whether an event may leave."""

from eidos.store.log import Store
from eidos.store.packs import find_packed


def subject_of_prediction(store: Store, key: str) -> tuple[str, str, str | None] | None:
    """A prediction's source, name and moment."""
    row = store.db.execute("SELECT source, name, moment FROM predictions WHERE key = ?", [key]).fetchone()
    if row:
        return row[0], row[1], row[2]
    if found := find_packed(store, key) if store.has_rows("packs") else None:  # It may be archived.
        data = found[1].data
        return data.get("source", ""), data.get("name", ""), data.get("moment")
    return None


def scope_of_lesson(store: Store, id: str) -> str:
    row = store.db.execute("SELECT scope FROM lessons WHERE id = ? LIMIT 1", [id]).fetchone()
    return str(row[0]) if row else ""
