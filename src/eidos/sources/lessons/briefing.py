"""The briefing: a project's best lessons, at the start of a session and after its context was compacted."""

from collections.abc import Iterable, Iterator

from eidos.core.events import Event
from eidos.core.moments import Advice, Moment, Proposal
from eidos.core.predictions import Outcome
from eidos.loop.scene import Scene
from eidos.sources.lessons.cues import OWNER, scopes_of

MOST_LESSONS = 8
_MOST_CONSIDERED = 30
_LATEST_SIGHTINGS = 2_000


def settle(scene: Scene, moment: Moment) -> Iterable[Outcome]:
    return ()


def distill(scene: Scene, moment: Moment) -> Iterable[Event]:
    return ()


def speak(scene: Scene, moment: Moment) -> Iterator[Proposal | Advice]:
    """A prompt brings the briefing only where the harness announced no start."""
    notes = scene.notes(OWNER)
    if moment.text and notes.get("briefed"):
        return
    notes["briefed"] = True
    if not (ids := _candidates(scene)):
        return
    from eidos.sources.lessons import shelf
    from eidos.sources.lessons.advising import advice_text, offer
    from eidos.sources.lessons.lesson import ADVISED
    from eidos.sources.lessons.standing import standing_of

    learned: list[str] = []
    for id in ids:
        version = shelf.version_of(scene.store, id, moment.at)
        standing = version and standing_of(scene.store, version, moment.at)
        if version and standing and (standing.state == "yours" or (standing.state in ADVISED and standing.fix.text)):
            if standing.state != "yours":
                remedy = standing.fix.text if standing.fix.signs else id
                if remedy in learned and version.definition.kind == "learned":
                    continue  # Another error with the same fix adds nothing to do.
                learned.append(remedy)
            yield offer(scene, moment, version.definition, standing, Advice("tell", f"- {advice_text(standing)}"))
        if len(learned) == MOST_LESSONS:
            return


def _candidates(scene: Scene) -> list[str]:
    """The user's own, then those that most recent sessions met."""
    db, scopes = scene.store.db, scopes_of(scene.session)
    own = db.execute(
        """SELECT id FROM lessons WHERE scope IN (?1, ?2, ?3) AND (family = '' OR id IN (
            SELECT id FROM entries WHERE kind = 'lesson')) GROUP BY id ORDER BY max(at) DESC, id LIMIT ?4""",
        (*scopes, 4 * _MOST_CONSIDERED),
    ).fetchall()
    met = db.execute(
        """SELECT lesson FROM (
            SELECT lesson, session, at FROM lesson_marks WHERE mark = 'met' AND scope IN (?1, ?2) AND at <= ?3
            ORDER BY at DESC LIMIT ?4)
        GROUP BY lesson ORDER BY count(DISTINCT session) DESC, max(at) DESC, lesson LIMIT ?5""",
        (*scopes[:2], scene.now, _LATEST_SIGHTINGS, _MOST_CONSIDERED),
    ).fetchall()
    return list(dict.fromkeys(id for (id,) in own + met))
