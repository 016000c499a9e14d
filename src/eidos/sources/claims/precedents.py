"""Past errors like those that a judgment turns on."""

from eidos.core.steps import Session
from eidos.core.text import counted, quoted
from eidos.sources.claims.judgment import Judgment
from eidos.store.log import Store

_MOST = 2


def precedents(store: Store, session: Session, judgment: Judgment, at: float) -> list[str]:
    """Describe the lessons met by the failed steps that contradict a response."""
    steps = [finding.step for finding in judgment.objections if finding.step and finding.status == "contradicted"]
    if not steps:
        return []
    from eidos.store.lessons.catalog import lessons_matching

    lessons = {one.id: one for step in steps for one in lessons_matching(store, session, step, at)}
    return [
        f"Seen before, in {counted(one.sessions, 'session')}: {quoted(one.title)}."
        + (f" What worked: {quoted(one.fix)}." if one.fix else "")
        for one in list(lessons.values())[:_MOST]
    ]
