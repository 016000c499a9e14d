"""The predictions that the judge made at stops."""

from collections.abc import Collection

from eidos.core.predictions import Prediction
from eidos.store.log import Store, to_json
from eidos.store.projections.predictions import OPEN_AT_STOPS
from eidos.store.records import find_predictions

_AT_STOPS = "session IN (SELECT value FROM json_each(?)) AND +moment = 'stop'"
_AWAITING_A_CHECK = """source IN ('agent', 'judge') AND scope = ? AND observer IS NULL AND expires_at > ?
    AND ifnull(json_extract(details, '$.in') = ?, 1)
    AND +moment = 'stop' AND json_extract(details, '$.holds') IS NOT NULL
    AND json_extract(details, '$.kind') NOT IN ('file', 'source', 'output', 'commit', 'push', 'command', 'advice')"""


def awaiting_a_check(store: Store, project: str, folder: str, at: float) -> list[Prediction]:
    """The open predictions about claims that the next check in a project's folder could settle.

    Every step asks, so the answer is kept, and the projection takes out of it what gets settled.
    """
    by_folder = store.cache.setdefault((OPEN_AT_STOPS, project), {})
    if (kept := by_folder.get(folder)) is None or kept[0] > at:
        found = find_predictions(store, _AWAITING_A_CHECK, project, at, folder, order="+source, +id")
        kept = by_folder[folder] = at, {one.key: one for one in found}
    return [one for one in kept[1].values() if one.created_at <= at < one.expires_at] if kept[1] else []


def made_at_stop(store: Store, session: str, intent: str) -> list[Prediction]:
    """What was predicted at one of a session's stops."""
    return find_predictions(store, "session = ? AND +intent = ? AND +moment = 'stop'", session, intent, order="+id")


def findings_in(store: Store, sessions: Collection[str]) -> list[Prediction]:
    """The judge's findings against claims in some sessions, latest first.

    Those of format 1, which name no folder, were mostly wrong. They count only where the user has settled them.
    """
    where = f"""{_AT_STOPS} AND +source = 'judge' AND json_extract(details, '$.status') IS NOT NULL
        AND (json_extract(details, '$.in') IS NOT NULL OR +observer = 'user')"""
    return find_predictions(store, where, to_json(list(sessions)), order="+id DESC")


def sessions_with_claims(store: Store, sessions: Collection[str]) -> set[str]:
    """Those of some sessions in which the agent made a claim."""
    query = f"SELECT DISTINCT session FROM predictions WHERE {_AT_STOPS} AND +source = 'agent'"
    return {session for (session,) in store.db.execute(query, [to_json(list(sessions))])}
