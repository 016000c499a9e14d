"""The briefing: a project's best lessons, at the start of a session and after its context was compacted.

A later prompt brings those that were left out, if it names their command.
"""

from collections.abc import Iterable, Iterator, Sequence

from eidos.core.events import Event
from eidos.core.moments import Moment
from eidos.core.predictions import OfferedAdvice, Outcome, Proposal
from eidos.loop.scene import Scene
from eidos.sources.lessons.cues import words_of
from eidos.sources.lessons.notes import LessonNotes
from eidos.store.queries.lesson_cues import known_cues, scopes_of

MOST_LESSONS = 8
_MOST_FOR_A_PROMPT = 2
_MOST_LINT_RULES = 4
_MOST_TOLD = 60
_LONGEST_PROMPT = 4_000
_MOST_CONSIDERED = 30


def settle(scene: Scene, moment: Moment) -> Iterable[Outcome]:
    return ()


def distill(scene: Scene, moment: Moment) -> Iterable[Event]:
    return ()


def speak(scene: Scene, moment: Moment) -> Iterable[Proposal | OfferedAdvice]:
    """Brief a session at its start, or at its first prompt where the harness announced no start."""
    notes, scopes = scene.notes(LessonNotes), scopes_of(scene.session)
    if moment.text and notes.briefed:
        words = set(words_of(moment.text[:_LONGEST_PROMPT]))
        if not (named := [(scope, cue) for scope in scopes for cue in sorted(known_cues(scene.store, scope) & words)]):
            return ()
        from eidos.store.queries.lessons import cued

        ids = [id for scope, cue in named for id in cued(scene.store, scope, cue) if id not in notes.told]
        return _offers(scene, moment, ids, _MOST_FOR_A_PROMPT) if ids else ()
    from eidos.store.queries.lessons import briefing_candidates

    notes.briefed, notes.told = True, []
    ids = briefing_candidates(scene.store, scopes, scene.now, _MOST_CONSIDERED)
    return _offers(scene, moment, ids, MOST_LESSONS) if ids else ()


def _offers(scene: Scene, moment: Moment, ids: Sequence[str], most: int) -> Iterator[Proposal | OfferedAdvice]:
    """The user's own lessons among `ids`, and the first `most` learned ones that have something to say."""
    from eidos.core.lessons import ADVISED, is_chore
    from eidos.sources.lessons.advising import advice_text, offer
    from eidos.store.lessons.states import assess
    from eidos.store.queries.lessons import version_of

    notes = scene.notes(LessonNotes)
    remedies: list[str] = []
    rules = 0
    for id in dict.fromkeys(ids):
        if len(remedies) == most:
            return
        if (version := version_of(scene.store, id, moment.at)) is None:
            continue
        notes.told = [*notes.told, id][-_MOST_TOLD:]
        lesson, assessment = version.definition, assess(scene.store, version, moment.at)
        if assessment.state != "yours":
            remedy = assessment.fix.text if assessment.fix.signs else id
            if (
                assessment.state not in ADVISED
                or not assessment.fix.text
                or (is_chore(lesson) and (lesson.kind == "known" or assessment.state != "proven"))
            ):
                continue  # A known chore's own error says what to do.
            rules += lesson.kind == "rule"
            if (remedy in remedies and lesson.kind == "learned") or (
                lesson.kind == "rule" and rules > _MOST_LINT_RULES
            ):
                continue  # It adds nothing to do, or would crowd out the rest.
            remedies.append(remedy)
        yield offer(scene, moment, lesson, assessment, OfferedAdvice("tell", f"- {advice_text(assessment)}"))
