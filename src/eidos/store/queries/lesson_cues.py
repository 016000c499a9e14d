"""The one query of lessons that every call makes. It stands apart, so that a hook imports little for it."""

from eidos.core.events import EVERYWHERE
from eidos.core.steps import Session
from eidos.store.log import Store

CUES = "lesson cues"


def scopes_of(session: Session) -> tuple[str, str, str]:
    """The scopes whose lessons apply to a session: its project, its agent, and everywhere."""
    return session.project, f"agent:{session.agent or session.harness}", EVERYWHERE


def cues_by_scope(store: Store, session: Session) -> list[tuple[str, set[str]]]:
    """Each of a session's scopes with its known cues. The projection adds new cues to these very sets."""
    key = CUES, (session.project, session.agent, session.harness)
    if (found := store.cache.get(key)) is None:
        found = store.cache[key] = [(scope, known_cues(store, scope)) for scope in scopes_of(session)]
    return found


def known_cues(store: Store, scope: str) -> set[str]:
    """Every word that may trigger one of a scope's lessons."""
    if (cues := store.cache.get((CUES, scope))) is None:
        query = "SELECT group_concat(cue, ' ') FROM lesson_cues WHERE scope = ?"
        cues = store.cache[CUES, scope] = set((store.db.execute(query, [scope]).fetchone()[0] or "").split())
    return cues
