"""The briefing: a project's best lessons, at the start of a session and after its context was compacted."""

from collections.abc import Iterable, Iterator

from eidos.core.events import Event
from eidos.core.lessons import ADVISED, Definition, is_chore
from eidos.core.moments import Advice, Moment, Proposal
from eidos.core.predictions import Outcome
from eidos.loop.scene import Scene
from eidos.sources.lessons.notes import LessonNotes
from eidos.store.queries import lessons as stored
from eidos.store.queries.lesson_cues import scopes_of

MOST_LESSONS = 8
_MOST_LINT_RULES = 3
_MOST_CONSIDERED = 30


def settle(scene: Scene, moment: Moment) -> Iterable[Outcome]:
    return ()


def distill(scene: Scene, moment: Moment) -> Iterable[Event]:
    return ()


def speak(scene: Scene, moment: Moment) -> Iterator[Proposal | Advice]:
    """A prompt brings the briefing only where the harness announced no start."""
    notes = scene.notes(LessonNotes)
    if moment.text and notes.briefed:
        return
    notes.briefed = True
    if not (ids := stored.briefing_candidates(scene.store, scopes_of(scene.session), scene.now, _MOST_CONSIDERED)):
        return
    from eidos.sources.lessons.advising import advice_text, offer
    from eidos.store.lessons.states import assess

    learned: list[str] = []
    rules = 0
    for id in ids:
        version = stored.version_of(scene.store, id, moment.at)
        assessment = version and assess(scene.store, version, moment.at)
        if (
            version
            and assessment
            and (assessment.state == "yours" or (assessment.state in ADVISED and assessment.fix.text))
        ):
            if assessment.state != "yours":
                rules += version.definition.kind == "rule"
                if _is_left_out(version.definition, rules):
                    continue
                remedy = assessment.fix.text if assessment.fix.signs else id
                if remedy in learned and version.definition.kind == "learned":
                    continue  # Another error with the same fix adds nothing to do.
                learned.append(remedy)
            yield offer(scene, moment, version.definition, assessment, Advice("tell", f"- {advice_text(assessment)}"))
        if len(learned) == MOST_LESSONS:
            return


def _is_left_out(lesson: Definition, rules: int) -> bool:
    """A known chore's own error says what to do, and lint rules must not crowd out the rest."""
    return (is_chore(lesson) and lesson.kind == "known") or (lesson.kind == "rule" and rules > _MOST_LINT_RULES)
