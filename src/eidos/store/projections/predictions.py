"""Predictions with the outcome that prevails, and the aliases that pool subjects' records."""

from typing import NamedTuple

from eidos.core.events import Event, ulid
from eidos.core.predictions import AUTHORITY, Prediction, Subject
from eidos.store.log import Store

_FACTS = ("correlation_id", "session", "thread", "call", "moment", "intent", "exposure", "agent", "model", "base_rate")

TABLES = {
    "predictions": (
        # `pool` is the subject's id, or the least id among its aliases. `counted` marks what a record rests on.
        """CREATE TABLE predictions (
            id TEXT NOT NULL, key TEXT NOT NULL UNIQUE, source TEXT NOT NULL, name TEXT NOT NULL, scope TEXT NOT NULL,
            predicted_outcome TEXT NOT NULL, confidence REAL NOT NULL, created_at REAL NOT NULL,
            expires_at REAL NOT NULL, correlation_id TEXT, session TEXT, thread TEXT, call TEXT, moment TEXT,
            intent TEXT, exposure TEXT, agent TEXT, model TEXT, base_rate REAL, about TEXT NOT NULL, details TEXT,
            evidence TEXT, pool TEXT NOT NULL, accuracy REAL, observed_outcome TEXT, observed_at REAL, observer TEXT,
            uptake TEXT, counted INTEGER NOT NULL DEFAULT 0)""",
        "CREATE INDEX predictions_by_id ON predictions (id)",
        "CREATE INDEX predictions_by_pool ON predictions (pool, session, intent)",
        "CREATE INDEX predictions_by_session ON predictions (session, observer) WHERE session IS NOT NULL",
        "CREATE INDEX predictions_by_correlation ON predictions (correlation_id) WHERE correlation_id IS NOT NULL",
        "CREATE INDEX predictions_open ON predictions (source, scope, expires_at) WHERE observer IS NULL",
        "CREATE INDEX scores_by_pool ON predictions (pool, observed_at, id, accuracy, base_rate) WHERE counted",
        "CREATE INDEX scores_by_source ON predictions (source, observed_at, id, accuracy, base_rate) WHERE counted",
    ),
    "outcomes": (
        # Those that came by sync before their prediction.
        """CREATE TABLE outcomes (
            prediction TEXT NOT NULL, key TEXT NOT NULL, authority INTEGER NOT NULL, about TEXT NOT NULL, accuracy REAL,
            observed_outcome TEXT, observed_at REAL NOT NULL, observer TEXT NOT NULL, uptake TEXT,
            PRIMARY KEY (prediction, key)) WITHOUT ROWID""",
    ),
    # Old, settled predictions: see `store/archive.py`.
    "archived_predictions": ("CREATE TABLE archived_predictions (batch INTEGER PRIMARY KEY AUTOINCREMENT, body BLOB)",),
    "archived_sessions": (
        "CREATE TABLE archived_sessions (session TEXT, batch INTEGER, PRIMARY KEY (session, batch)) WITHOUT ROWID",
    ),
    "aliases": ("CREATE TABLE aliases (subject TEXT PRIMARY KEY, pool TEXT NOT NULL) WITHOUT ROWID",),
}


_OUTCOME = Prediction._fields.index("accuracy")
COLUMNS = (*Prediction._fields[:_OUTCOME], "pool", *Prediction._fields[_OUTCOME:], "counted")
OPEN_AT_STOPS = "open at stops"  # With a scope, in the cache: for each folder a time, and predictions by their keys.
_INSERT = f"INSERT INTO predictions VALUES ({'?, ' * 23}NULL, NULL, NULL, NULL, NULL, 0)"


class _Result(NamedTuple):
    """The columns of a prediction that an outcome fills."""

    accuracy: float | None
    observed_outcome: str | None
    observed_at: float
    observer: str
    uptake: str | None

    def rank(self) -> tuple[int, float, float, str, str]:
        """The user's word beats evidence, which beats a self-report; then the latest wins. The rest breaks ties."""
        score = -1.0 if self.accuracy is None else self.accuracy
        return AUTHORITY.get(self.observer, 0), self.observed_at, score, self.uptake or "", self.observed_outcome or ""


_SETTLE = f"UPDATE predictions SET ({', '.join(_Result._fields)}) = (?, ?, ?, ?, ?) WHERE rowid = ?"


def apply(store: Store, event: Event) -> None:
    if event.type == "prediction":
        _add_prediction(store, event)
    elif event.type == "outcome":
        _add_outcome(store, event)
    elif event.type == "alias":
        _add_alias(store, event)


def forget(store: Store, about: str) -> None:
    groups = store.db.execute(
        """SELECT DISTINCT pool, session, intent FROM predictions AS gone WHERE about = ?1 AND EXISTS (
            SELECT 1 FROM predictions WHERE pool = gone.pool AND session = gone.session AND about != ?1)""",
        [about],
    ).fetchall()
    store.db.execute("DELETE FROM predictions WHERE about = ?", [about])
    store.db.execute("DELETE FROM outcomes WHERE about = ?", [about])
    for group in groups:
        _count_once(store, *group)


def pool_of(store: Store, subject: str) -> str:
    row = store.db.execute("SELECT pool FROM aliases WHERE subject = ?", [subject]).fetchone()
    return str(row[0]) if row else subject


def subject_pool(store: Store, subject: Subject) -> str:
    """`pool_of`, remembered until the next alias."""
    if (pool := store.cache.get(subject)) is None:
        pool = store.cache[subject] = pool_of(store, subject.id)
    return pool


def _add_prediction(store: Store, event: Event) -> None:
    data, text = event.data, event.text or {}
    subject = Subject(data["source"], data["name"], event.scope)
    row = (
        *(ulid(event.occurred_at, event.key), event.key, *subject, text.get("outcome", "")),
        *(data["confidence"], event.occurred_at, data["expires_at"], *map(data.get, _FACTS), event.about),
        store.to_json(data["details"]) if "details" in data else None,
        store.to_json(text["evidence"]) if "evidence" in text else None,
        subject_pool(store, subject),
    )
    store.db.execute(_INSERT, row)
    if data.get("moment") == "stop" and "holds" in data.get("details", ()):
        store.cache.pop((OPEN_AT_STOPS, subject.scope), None)
    if store.has_rows("outcomes"):
        query = "SELECT accuracy, observed_outcome, observed_at, observer, uptake FROM outcomes WHERE prediction = ?"
        for outcome in store.db.execute(query, [event.key]).fetchall():
            _settle(store, event.key, _Result(*outcome))
        store.db.execute("DELETE FROM outcomes WHERE prediction = ?", [event.key])


def _add_outcome(store: Store, event: Event) -> None:
    data, observed = event.data, (event.text or {}).get("observed")
    result = _Result(data["accuracy"], observed, event.occurred_at, data["observer"], data.get("uptake"))
    settled = _settle(store, data["prediction"], result)
    if not settled and store.has_rows("archived_predictions"):
        from eidos.store.archive import restore_mentioning

        restore_mentioning(store, data["prediction"])
        settled = _settle(store, data["prediction"], result)
    if not settled:
        row = (data["prediction"], event.key, AUTHORITY.get(result.observer, 0), event.about, *result)
        store.db.execute("INSERT INTO outcomes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        store.cache.pop(("has rows", "outcomes"), None)


def _settle(store: Store, key: str, result: _Result) -> bool:
    """Give a prediction this result, unless the one that it has prevails. False if there is no such prediction."""
    row = store.db.execute(
        """SELECT rowid, source, scope, pool, session, intent, accuracy, observed_outcome, observed_at, observer, uptake
        FROM predictions WHERE key = ?""",
        [key],
    ).fetchone()
    if row is None:
        return False
    (rowid, source, scope, pool, session, intent), before = row[:6], _Result(*row[6:])
    if before.observer and before.rank() >= result.rank():
        return True
    store.db.execute(_SETTLE, (*result, rowid))
    for _, still_open in store.cache.get((OPEN_AT_STOPS, scope), {}).values():
        still_open.pop(key, None)
    if result.accuracy is not None or before.accuracy is not None:
        if session is None:
            store.db.execute("UPDATE predictions SET counted = accuracy IS NOT NULL WHERE rowid = ?", [rowid])
        _count_once(store, pool, session, intent)
        store.cache.pop(("scores", "source", source), None)
        store.cache.pop(("scores", "pool", pool), None)
        store.cache.pop(("scores", "total", pool), None)
    return True


def _count_once(store: Store, pool: str, session: str | None, intent: str | None) -> None:
    """However often the agent retries, a subject scores once for each session and intent: on the first try."""
    if session is None:
        return
    query = "SELECT 1 FROM archived_sessions WHERE session = ?"
    if store.has_rows("archived_sessions") and store.db.execute(query, [session]).fetchone():
        from eidos.store.archive import restore_session

        restore_session(store, session)
    scored = store.db.execute(
        """SELECT accuracy IS NULL, created_at, key, counted, rowid FROM predictions
        WHERE pool = ? AND session = ? AND intent IS ? AND (accuracy IS NOT NULL OR counted)""",
        (pool, session, intent),
    )
    for place, (unscored, _, _, counted, rowid) in enumerate(sorted(scored)):
        if counted != (counts := not (place or unscored)):
            store.db.execute("UPDATE predictions SET counted = ? WHERE rowid = ?", (counts, rowid))


def _add_alias(store: Store, event: Event) -> None:
    subjects = event.data["subjects"]
    pools = sorted({pool_of(store, subject) for subject in subjects})
    for pool in pools if store.has_rows("archived_predictions") else ():
        from eidos.store.archive import restore_mentioning

        restore_mentioning(store, pool)
    store.db.executemany("INSERT OR IGNORE INTO aliases VALUES (?, ?)", [(subject, pools[0]) for subject in subjects])
    for pool in pools[1:]:
        store.db.execute("UPDATE aliases SET pool = ? WHERE pool = ?", (pools[0], pool))
        store.db.execute("UPDATE predictions SET pool = ? WHERE pool = ?", (pools[0], pool))
    groups = store.db.execute("SELECT DISTINCT pool, session, intent FROM predictions WHERE pool = ?", pools[:1])
    for group in groups.fetchall():
        _count_once(store, *group)
    store.cache.clear()
