"""Reading what is stored of a lesson, as it stood at a given time. Every read is by index, and bounded."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from eidos.core.events import EVERYWHERE, key_of
from eidos.core.lessons import SOURCE, Definition, definition_from, family_of
from eidos.core.predictions import Prediction
from eidos.core.steps import Session, Step
from eidos.core.text import redact
from eidos.store.log import Store
from eidos.store.projections.entries import Entry, find_entries
from eidos.store.projections.lessons import MARKS_KEPT, RELATIVES
from eidos.store.projections.lessons import Mark as Mark
from eidos.store.queries.lesson_cues import CUES
from eidos.store.records import find_predictions

MOST_FOR_A_CUE = 24
_MOST_RELATIVES = 50
_LATEST_SIGHTINGS = 2_000
_LONGEST_SEARCHED = 16_000
# With a bare `mark = ?`, SQLite plans the query again at each call, to see whether a partial index fits the value.
_LATEST_MARKS = "FROM lesson_marks WHERE lesson = ? AND mark = +? AND at <= ? ORDER BY at DESC, key DESC LIMIT ?"


class Version(NamedTuple):
    definition: Definition
    at: float
    origin: str


def version_of(store: Store, id: str, at: float) -> Version | None:
    if ("lesson", id) not in store.cache:
        store.cache["lesson", id] = _read_version(store, id, float("inf"))
    newest: Version | None = store.cache["lesson", id]
    return newest if newest is None or newest.at <= at else _read_version(store, id, at)


def definition_of(store: Store, id: str, at: float) -> Definition | None:
    version = version_of(store, id, at)
    return version.definition if version else None


def cued(store: Store, scope: str, cue: str) -> list[str]:
    """The lessons that a word may trigger. Of very many, those that changed last."""
    if (ids := store.cache.get((CUES, scope, cue))) is None:
        query = "SELECT lesson FROM lesson_cues WHERE scope = ? AND cue = ? ORDER BY at DESC, lesson LIMIT ?"
        ids = store.cache[CUES, scope, cue] = [id for (id,) in store.db.execute(query, (scope, cue, MOST_FOR_A_CUE))]
    return ids


def relatives(store: Store, scope: str, intent: str, at: float) -> list[Definition]:
    """The latest lessons about the same intent."""
    if (ids := store.cache.get(key := (RELATIVES, scope, family_of(intent)))) is None:
        query = "SELECT id FROM lessons WHERE scope = ? AND family = ? ORDER BY at DESC, id LIMIT ?"
        ids = store.cache[key] = list(
            dict.fromkeys(id for (id,) in store.db.execute(query, (*key[1:], _MOST_RELATIVES)))
        )
    return [found for id in ids if (found := definition_of(store, id, at))]


def marks_of(store: Store, id: str, mark: str, at: float, limit: int) -> list[Mark]:
    """A lesson's marks of one kind, latest first. The newest are cached, and the projection keeps them current."""
    if (newest := store.cache.get(("marks", id, mark))) is None:
        newest = store.cache["marks", id, mark] = _read_marks(store, id, mark, float("inf"), MARKS_KEPT)
    cached = limit <= MARKS_KEPT and (not newest or newest[0].at <= at)
    return newest[:limit] if cached else _read_marks(store, id, mark, at, limit)


def _read_marks(store: Store, id: str, mark: str, at: float, limit: int) -> list[Mark]:
    return list(map(Mark._make, store.db.execute(f"SELECT at, session, fix {_LATEST_MARKS}", (id, mark, at, limit))))


def texts_of(store: Store, id: str, mark: str, at: float, limit: int) -> list[tuple[Mark, Mapping[str, Any]]]:
    rows = store.db.execute(f"SELECT at, session, fix, text {_LATEST_MARKS}", (id, mark, at, limit))
    return [(Mark(*row[:3]), json.loads(row[3])) for row in rows]


def text_of(store: Store, id: str, mark: str, which: Mark) -> tuple[Mapping[str, Any], str]:
    """A mark's text, and the store that wrote it."""
    if (kept := store.cache.get(key := ("mark text", id, mark, which))) is None:
        where = "lesson = ? AND mark = +? AND at = ? AND session = ? AND fix = ?"
        text, origin = store.db.execute(
            f"SELECT text, origin FROM lesson_marks WHERE {where}", (id, mark, *which)
        ).fetchone()
        kept = store.cache[key] = json.loads(text), origin
    return kept[0], kept[1]


def working_commands_key(scope: str, purpose: str) -> str:
    """The key under which a project's commands that worked for one purpose are stored."""
    return key_of("ways", scope, purpose)[:16]


def working_loaders_key(scope: str, purpose: str) -> str:
    """The key under which the wrappers are stored that loaded the variables of a project's checks."""
    return key_of("loaders", scope, purpose)[:16]


def relapses_key(scope: str) -> str:
    """The key under which a project records each tool that was installed and went missing again."""
    return key_of("relapses", scope)[:16]


def choices_on(store: Store, id: str) -> Entry:
    """The user's word on a lesson: muted or approved, and any title or fix of their own."""
    if (chosen := store.cache.get(("entries", "lesson"))) is None:
        chosen = store.cache["entries", "lesson"] = {}
    if id not in chosen:
        chosen[id] = next(iter(find_entries(store, "lesson", EVERYWHERE, id)), Entry("lesson", EVERYWHERE, id, {}))
    entry: Entry = chosen[id]
    return entry


def sessions_in(store: Store, scope: str, after: float, until: float, limit: int = -1) -> int:
    """How many of a scope's sessions started in a span of time, counted up to `limit`."""
    agent = scope.removeprefix("agent:")
    where = "1" if scope == EVERYWHERE else "project = ?1" if agent == scope else "?1 IN (agent, harness)"
    query = (
        f"SELECT count(*) FROM (SELECT 1 FROM sessions WHERE {where} AND started_at > ?2 AND started_at <= ?3 LIMIT ?4)"
    )
    return int(store.db.execute(query, (agent, after, until, limit)).fetchone()[0])


def met_by(store: Store, scopes: Sequence[str], session: str, step: Step, at: float) -> list[str]:
    """The lessons that a step was seen to meet, or whose error stands in its output word for word."""
    rows = store.db.execute(
        """SELECT DISTINCT lesson FROM (
            SELECT * FROM lesson_marks WHERE mark = 'met' AND scope IN (?, ?) AND at <= ? ORDER BY at DESC LIMIT ?)
        WHERE (session = ? AND call = ?) OR instr(?, nullif(json_extract(text, '$.error'), ''))""",
        (*scopes[:2], at, _LATEST_SIGHTINGS, session, step.call or None, redact(step.output[-_LONGEST_SEARCHED:])),
    )
    return [id for (id,) in rows]


def briefing_candidates(store: Store, scopes: Sequence[str], at: float, limit: int) -> list[str]:
    """The user's own lessons, then those that the most recent sessions met."""
    own = store.db.execute(
        """SELECT id FROM lessons WHERE scope IN (?1, ?2, ?3) AND (family = '' OR id IN (
            SELECT id FROM entries WHERE kind = 'lesson')) GROUP BY id ORDER BY max(at) DESC, id LIMIT ?4""",
        (*scopes, 4 * limit),
    ).fetchall()
    met = store.db.execute(
        """SELECT lesson FROM (
            SELECT lesson, session, at FROM lesson_marks WHERE mark = 'met' AND scope IN (?1, ?2) AND at <= ?3
            ORDER BY at DESC LIMIT ?4)
        GROUP BY lesson ORDER BY count(DISTINCT session) DESC, max(at) DESC, lesson LIMIT ?5""",
        (*scopes[:2], at, _LATEST_SIGHTINGS, limit),
    ).fetchall()
    return list(dict.fromkeys(id for (id,) in own + met))


def has_event(store: Store, key: str) -> bool:
    return bool(store.db.execute("SELECT 1 FROM events WHERE key = ?", [key]).fetchone()) or store.is_packed(key)


def open_predictions(store: Store, session: Session, name: str) -> list[Prediction]:
    """A thread's unsettled predictions under one of a lesson's two subjects."""
    where = "session = ? AND observer IS NULL AND +name = ? AND +source = ? AND thread IS ?"
    return find_predictions(store, where, session.id, name, SOURCE, session.thread or None, order="+id")


def rewrite_scores(store: Store, session: str, call: str) -> list[float | None]:
    """The score of each rule that rewrote a call."""
    query = "SELECT accuracy FROM predictions WHERE session = ? AND call = ? AND +source = 'hook'"
    return [accuracy for (accuracy,) in store.db.execute(query, (session, call))]


def _read_version(store: Store, id: str, at: float) -> Version | None:
    """A version whose text stayed on another machine says nothing."""
    row = store.db.execute(
        """SELECT scope, data, text, at, origin FROM lessons WHERE id = ? AND at <= ? AND text != '{}'
        ORDER BY at DESC, key DESC LIMIT 1""",
        (id, at),
    ).fetchone()
    return Version(definition_from(id, row[0], json.loads(row[1]), json.loads(row[2])), *row[3:]) if row else None
