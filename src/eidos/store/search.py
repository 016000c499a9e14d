"""The search index over memories. Its layout depends on the order of arrival, and what it finds does not.

Every term is indexed behind its scope's tag, so one agent's words neither match nor weigh in another's search.
"""

from collections.abc import Iterable
from functools import lru_cache

from eidos.core.events import key_of
from eidos.store.log import Store

STATEMENTS = (
    "CREATE VIRTUAL TABLE memory_search USING fts5(terms, tokenize=ascii, content='')",
    *(f"DROP TABLE IF EXISTS memory_{part}" for part in ("vocabulary", "rows", "sizes", "vectors")),
    "CREATE VIRTUAL TABLE memory_vocabulary USING fts5vocab(memory_search, row)",
    "CREATE TABLE memory_rows (row INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE)",
    "CREATE TABLE memory_sizes (scope TEXT PRIMARY KEY, memories INTEGER NOT NULL, terms INTEGER NOT NULL)",
    "CREATE TABLE memory_vectors (row INTEGER PRIMARY KEY, model TEXT NOT NULL, vector BLOB NOT NULL)",
)
_TAG = 8


def add(store: Store, scope: str, id: str, terms: list[str]) -> None:
    row = store.db.execute("INSERT INTO memory_rows (id) VALUES (?)", [id]).lastrowid
    store.db.execute("INSERT INTO memory_search (rowid, terms) VALUES (?, ?)", (row, _tagged(scope, terms)))
    _resize(store, scope, 1, len(terms))


def remove(store: Store, scope: str, id: str, terms: list[str]) -> None:
    """`terms` must be those that were added: the index keeps no copy of them."""
    (row,) = store.db.execute("SELECT row FROM memory_rows WHERE id = ?", [id]).fetchone()
    store.db.execute(
        "INSERT INTO memory_search (memory_search, rowid, terms) VALUES ('delete', ?, ?)", (row, _tagged(scope, terms))
    )
    store.db.execute("DELETE FROM memory_rows WHERE row = ?", [row])
    store.db.execute("DELETE FROM memory_vectors WHERE row = ?", [row])
    _resize(store, scope, -1, -len(terms))


def purge(store: Store) -> None:
    """FTS5 only marks removed terms as removed. They leave the file when its segments are merged."""
    store.db.execute("INSERT INTO memory_search (memory_search) VALUES ('optimize')")


def best_matches(store: Store, scope: str, terms: Iterable[str], limit: int) -> list[str]:
    """The ids of the memories that match any of the terms best, by BM25. Terms hold no quotes, so none is syntax."""
    query = " OR ".join(f'"{_tag(scope)}{term}"' for term in terms)
    if not query:
        return []
    rows = store.db.execute(
        """SELECT id FROM (
            SELECT rowid AS row, bm25(memory_search) AS score FROM memory_search WHERE memory_search MATCH ?
            ORDER BY score, row DESC LIMIT ?
        ) JOIN memory_rows USING (row) ORDER BY score, id""",
        (query, limit),
    )
    return [id for (id,) in rows]


def holders(store: Store, scope: str, term: str) -> int:
    """How many memories hold a term."""
    row = store.db.execute("SELECT doc FROM memory_vocabulary WHERE term = ?", [_tag(scope) + term]).fetchone()
    return int(row[0]) if row else 0


def longer_terms(store: Store, scope: str, start: str, limit: int) -> dict[str, int]:
    """Terms that begin with `start` and go on in letters, with how many memories hold each."""
    start = _tag(scope) + start
    rows = store.db.execute(
        "SELECT term, doc FROM memory_vocabulary WHERE term >= ? AND term <= ? LIMIT ?",
        (start + "a", start + "\uffff", limit),
    )
    return {term[_TAG:]: count for term, count in rows}


def size(store: Store, scope: str) -> tuple[int, int]:
    """How many memories can be found, and how many terms they hold in all."""
    row = store.db.execute("SELECT memories, terms FROM memory_sizes WHERE scope = ?", [scope]).fetchone()
    return (row[0], row[1]) if row else (0, 0)


def _resize(store: Store, scope: str, memories: int, terms: int) -> None:
    store.db.execute(
        """INSERT INTO memory_sizes VALUES (?1, ?2, ?3)
        ON CONFLICT (scope) DO UPDATE SET memories = memories + ?2, terms = terms + ?3""",
        (scope, memories, terms),
    )
    store.cache.pop(("vectors", scope), None)


def _tagged(scope: str, terms: list[str]) -> str:
    tag = _tag(scope)
    return " ".join([tag + term for term in terms])


@lru_cache(maxsize=256)
def _tag(scope: str) -> str:
    return key_of("search", scope)[:_TAG]
