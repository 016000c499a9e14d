"""The search index over memories. Its layout depends on the order of arrival, so stores are not compared by it.

FTS5 keeps removed terms in its segments, at times even after a merge. So it is given only each term's number, and the
words stay in `memory_terms`, an ordinary table from which they can be erased. Each scope numbers its own terms, so one
agent's words never match in another's search.
"""

from collections.abc import Iterable

from eidos.store.log import Store, to_json

TABLES = {
    "memory_search": ("CREATE VIRTUAL TABLE memory_search USING fts5(terms, tokenize=ascii, content='')",),
    "memory_terms": (
        """CREATE TABLE memory_terms (
            number INTEGER PRIMARY KEY AUTOINCREMENT, scope TEXT NOT NULL, term TEXT NOT NULL, holders INTEGER NOT NULL,
            UNIQUE (scope, term))""",
    ),
    "memory_rows": ("CREATE TABLE memory_rows (row INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE)",),
    "memory_sizes": (
        "CREATE TABLE memory_sizes (scope TEXT PRIMARY KEY, memories INTEGER NOT NULL, terms INTEGER NOT NULL)",
    ),
    "memory_vectors": (
        "CREATE TABLE memory_vectors (row INTEGER PRIMARY KEY, model TEXT NOT NULL, vector BLOB NOT NULL)",
    ),
}
_THESE = "scope = ? AND term IN (SELECT value FROM json_each(?))"


def add(store: Store, scope: str, id: str, terms: list[str]) -> None:
    numbers = _numbers(store, scope, terms)
    for term in dict.fromkeys(terms):
        if term not in numbers:
            added = store.db.execute("INSERT INTO memory_terms VALUES (NULL, ?, ?, 0)", (scope, term))
            numbers[term] = str(added.lastrowid)
    row = store.db.execute("INSERT INTO memory_rows (id) VALUES (?)", [id]).lastrowid
    document = " ".join([numbers[term] for term in terms])
    store.db.execute("INSERT INTO memory_search (rowid, terms) VALUES (?, ?)", (row, document))
    _count(store, scope, numbers.values(), len(terms), 1)


def remove(store: Store, scope: str, id: str, terms: list[str]) -> None:
    """Take a memory out of the index. `terms` must be those that were added: the index keeps no copy of them."""
    (row,) = store.db.execute("SELECT row FROM memory_rows WHERE id = ?", [id]).fetchone()
    numbers = _numbers(store, scope, terms)
    document = " ".join([numbers[term] for term in terms])
    store.db.execute("INSERT INTO memory_search (memory_search, rowid, terms) VALUES ('delete', ?, ?)", (row, document))
    store.db.execute("DELETE FROM memory_rows WHERE row = ?", [row])
    store.db.execute("DELETE FROM memory_vectors WHERE row = ?", [row])
    _count(store, scope, numbers.values(), len(terms), -1)
    store.db.executemany("DELETE FROM memory_terms WHERE number = ? AND holders = 0", zip(numbers.values()))


def compact(store: Store) -> None:
    """Merge the segments, which drops what is left of removed memories."""
    store.db.execute("INSERT INTO memory_search (memory_search) VALUES ('optimize')")


def best_matches(store: Store, scope: str, terms: Iterable[str], limit: int) -> list[str]:
    """The ids of the memories that match any of the terms best, by BM25. FTS5 sees numbers only, so never syntax."""
    query = " OR ".join(_numbers(store, scope, terms).values())
    if not query:
        return []
    rows = store.db.execute(
        """SELECT id FROM (
            SELECT rowid AS row, bm25(memory_search) AS score FROM memory_search WHERE memory_search MATCH ?
            ORDER BY score, row DESC LIMIT ?
        ) JOIN memory_rows USING (row) ORDER BY score, row DESC""",
        (query, limit),
    )
    return [id for (id,) in rows]


def holders(store: Store, scope: str, terms: Iterable[str]) -> dict[str, int]:
    """How many memories hold each term that any does."""
    query = f"SELECT term, holders FROM memory_terms WHERE {_THESE}"
    return dict(store.db.execute(query, (scope, to_json(list(terms)))))


def longer_terms(store: Store, scope: str, start: str, limit: int) -> dict[str, int]:
    """Terms that begin with `start` and go on in letters, with how many memories hold each."""
    query = "SELECT term, holders FROM memory_terms WHERE scope = ? AND term BETWEEN ? AND ? ORDER BY term LIMIT ?"
    return dict(store.db.execute(query, (scope, start + "a", start + "\uffff", limit)))


def size(store: Store, scope: str) -> tuple[int, int]:
    """How many memories can be found, and how many terms they hold in all."""
    row = store.db.execute("SELECT memories, terms FROM memory_sizes WHERE scope = ?", [scope]).fetchone()
    return (row[0], row[1]) if row else (0, 0)


def _numbers(store: Store, scope: str, terms: Iterable[str]) -> dict[str, str]:
    query = f"SELECT term, CAST(number AS TEXT) FROM memory_terms WHERE {_THESE}"
    return dict(store.db.execute(query, (scope, to_json(list(terms)))))


def _count(store: Store, scope: str, numbers: Iterable[str], length: int, sign: int) -> None:
    rows = [(sign, number) for number in numbers]
    store.db.executemany("UPDATE memory_terms SET holders = holders + ? WHERE number = ?", rows)
    store.db.execute(
        """INSERT INTO memory_sizes VALUES (?1, ?2, ?3)
        ON CONFLICT (scope) DO UPDATE SET memories = memories + ?2, terms = terms + ?3""",
        (scope, sign, sign * length),
    )
    store.cache.pop(("vectors", scope), None)
