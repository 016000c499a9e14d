"""Reading memories, their entities, reflections and vectors."""

from collections.abc import Iterable, Sequence

from eidos.core.events import EVERYWHERE
from eidos.store.log import Store, to_json
from eidos.store.projections.memory import FINDABLE, PREFERENCE, Stored

_MOST_COPIES = 100
_MOST_IN_FORCE = 200


def memories_named(store: Store, scope: str, ids: Sequence[str]) -> list[Stored]:
    return _find(store, "id IN (SELECT value FROM json_each(?)) AND +scope = ?", to_json(list(ids)), scope)


def all_memories(store: Store, scope: str) -> list[Stored]:
    return _find(store, "scope = ?", scope)


def latest_memories(store: Store, scope: str, limit: int, project: str | None = None) -> list[Stored]:
    """The memories that were written last, in any state. With a `project`, other projects' are left out."""
    where = "scope = ?1 AND (?2 IS NULL OR project IN ('', '*', ?2)) ORDER BY written_at DESC, position DESC, id"
    return _find(store, f"{where} LIMIT ?3", scope, project, limit)


def preferences_in_force(store: Store, project: str, at: float) -> list[Stored]:
    """What the user has stated for a project or for everywhere, and not taken back. The latest comes first."""
    return in_force(store, project, PREFERENCE, at)


def in_force(store: Store, project: str, kind: str, at: float) -> list[Stored]:
    """The latest active memories of one kind that belong to a project or to everywhere, of any agent."""
    where = """project = ?1 AND kind = ?2 AND project != '' AND state = 'active' AND created_at <= ?3
        AND ifnull(expires_at > ?3, 1) ORDER BY written_at DESC, id LIMIT ?4"""
    found = [one for owner in {project, EVERYWHERE} for one in _find(store, where, owner, kind, at, _MOST_IN_FORCE)]
    return sorted(found, key=lambda one: (-one.written_at, one.id))


def count_findable(store: Store, scope: str, now: float) -> int:
    """How many of a scope's memories can be recalled: none that is expired, merged or superseded."""
    query = "SELECT count(*) FROM memories WHERE scope = ? AND state IN (?, ?) AND ifnull(expires_at > ?, 1)"
    return int(store.db.execute(query, (scope, *FINDABLE, now)).fetchone()[0])


def all_preferences(store: Store, now: float) -> list[Stored]:
    """Every project's preferences in force, the latest first."""
    where = "project != '' AND state = 'active' AND kind = ? AND ifnull(expires_at > ?, 1) ORDER BY +written_at DESC"
    return _find(store, where, PREFERENCE, now)


def with_fingerprint(store: Store, fingerprint: str) -> list[Stored]:
    """A set of duplicates, in any state."""
    return _find(store, "fingerprint = ?", fingerprint)


def thread_around(store: Store, memory: Stored, reach: int, pause: float) -> list[Stored]:
    """A memory with up to `reach` of its thread on each side, in order. None is more than `pause` seconds away."""
    place = memory.scope, memory.thread, memory.created_at, memory.position, memory.id
    earlier = """scope = ? AND thread = ? AND (created_at, position, id) < (?, ?, ?) AND created_at >= ?
        ORDER BY created_at DESC, position DESC, id DESC LIMIT ?"""
    later = """scope = ? AND thread = ? AND (created_at, position, id) > (?, ?, ?) AND created_at <= ?
        ORDER BY created_at, position, id LIMIT ?"""
    before = _find(store, earlier, *place, memory.created_at - pause, reach)
    return [*reversed(before), memory, *_find(store, later, *place, memory.created_at + pause, reach)]


def next_position(store: Store, scope: str, thread: str | None, at: float) -> int:
    """The next free place among a thread's memories that share one time."""
    query = "SELECT ifnull(max(position) + 1, 0) FROM memories WHERE scope = ? AND thread = ? AND created_at = ?"
    return int(store.db.execute(query, (scope, thread, at)).fetchone()[0])


def last_written(store: Store, scope: str, until: float) -> float:
    """When a scope's latest memory was written, or 0."""
    query = "SELECT ifnull(max(written_at), 0) FROM memories WHERE scope = ? AND written_at <= ?"
    return float(store.db.execute(query, (scope, until)).fetchone()[0])


def memory_scopes(store: Store) -> list[str]:
    """Every scope that has a memory or gave feedback."""
    rows = store.db.execute("SELECT scope FROM memories UNION SELECT scope FROM memory_feedback ORDER BY scope")
    return [scope for (scope,) in rows]


def use_counts(store: Store, scope: str, memories: Sequence[Stored]) -> list[tuple[int, int, int]]:
    """For each memory: its copies, their positive ratings, and the reflections that rest on it."""
    rows = store.db.execute(
        """SELECT each.key, (SELECT count(*) FROM (SELECT 1 FROM memories WHERE fingerprint = each.value LIMIT ?3)),
            (SELECT count(*) FROM memory_feedback WHERE +scope = ?1 AND rating > 0 AND memory IN (
                SELECT each.key UNION ALL SELECT id FROM memories WHERE fingerprint = each.value LIMIT ?3)),
            (SELECT count(*) FROM memory_supports WHERE scope = ?1 AND memory = each.key)
        FROM json_each(?2) AS each""",
        (scope, to_json({memory.id: memory.fingerprint for memory in memories}), _MOST_COPIES),
    )
    counts = {row[0]: row[1:] for row in rows}
    return [counts[memory.id] for memory in memories]


def entity_links(store: Store, scope: str, entities: Iterable[str], most: int) -> dict[str, int]:
    """For each entity, how many memories name it: at least 1, and at most `most`."""
    rows = store.db.execute(
        """SELECT value, max(1, (SELECT count(*) FROM (
            SELECT 1 FROM memory_entities WHERE scope = ? AND entity = value LIMIT ?
        ))) FROM json_each(?)""",
        (scope, most, to_json(list(entities))),
    )
    return dict(rows)


def supports(store: Store, scope: str, memories: Sequence[str] | None = None) -> list[tuple[str, str]]:
    """Pairs of a reflection and a memory that it rests on: all of a scope's, or those of some memories."""
    query = "SELECT reflection, memory FROM memory_supports WHERE scope = ?"
    if memories is None:
        return store.db.execute(query, [scope]).fetchall()
    query += " AND memory IN (SELECT value FROM json_each(?))"
    return store.db.execute(query, (scope, to_json(list(memories)))).fetchall()


def supports_of(store: Store, reflection: str) -> list[str]:
    """The ids of the memories that a reflection rests on."""
    return [id for (id,) in store.db.execute("SELECT memory FROM memory_supports WHERE reflection = ?", [reflection])]


def without_vector(store: Store, scope: str, model: str) -> list[tuple[int, str]]:
    """The index row and the text of each memory that a model has not embedded, shortest first."""
    return store.db.execute(
        """SELECT row, text FROM memories JOIN memory_rows USING (id) LEFT JOIN memory_vectors USING (row)
        WHERE scope = ? AND model IS NOT ? ORDER BY length(text), id""",
        (scope, model),
    ).fetchall()


def keep_vectors(store: Store, scope: str, model: str, vectors: Iterable[tuple[int, bytes]]) -> None:
    """Store a vector for each index row. A row that was revised or forgotten meanwhile is gone, and gets none."""
    store.db.executemany(
        "INSERT OR REPLACE INTO memory_vectors SELECT row, ?, ? FROM memory_rows WHERE row = ?",
        [(model, vector, row) for row, vector in vectors],
    )
    store.cache.pop(("vectors", scope), None)


def vectors_of(store: Store, scope: str, model: str) -> list[tuple[str, bytes]]:
    """Each memory's id with its vector."""
    return store.db.execute(
        """SELECT id, vector FROM memories JOIN memory_rows USING (id) JOIN memory_vectors USING (row)
        WHERE scope = ? AND model = ? ORDER BY id""",
        (scope, model),
    ).fetchall()


def lessons_changed(store: Store, after: int) -> tuple[bool, int]:
    """Whether an event past a place in the log may have changed a lesson, and the log's last place."""
    query = """SELECT EXISTS (SELECT 1 FROM events WHERE seq > ? AND (instr(type, 'lesson') OR +type = 'session')),
        (SELECT ifnull(max(seq), 0) FROM events)"""
    changed, last = store.db.execute(query, [after]).fetchone()
    return bool(changed), last


def lesson_span(store: Store, id: str) -> tuple[float, float]:
    """The first and the last time at which anything was recorded of a lesson."""
    first, last = store.db.execute(
        """SELECT min(at), max(at) FROM (
            SELECT at FROM lessons WHERE id = ?1 UNION ALL SELECT at FROM lesson_marks WHERE lesson = ?1)""",
        [id],
    ).fetchone()
    return first, last


def _find(store: Store, where: str, *values: object) -> list[Stored]:
    return list(map(Stored._make, store.db.execute(f"SELECT * FROM memories WHERE {where}", values)))
