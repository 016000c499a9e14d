"""Each page's list: its rows, the words that the filter searches, and the kinds that it can be narrowed to."""

from collections.abc import Callable, Mapping

from eidos.core.lessons import ADVISED
from eidos.core.predictions import Subject
from eidos.serve.dashboard import wording
from eidos.serve.dashboard.listing import Listing, listing
from eidos.serve.dashboard.reading import memories, sessions
from eidos.serve.dashboard.reading.claims import FlaggedSentence
from eidos.serve.dashboard.reading.review import REASONS, ReviewItem
from eidos.serve.dashboard.reading.sessions import SessionRow, TimelineRow
from eidos.serve.dashboard.view import View
from eidos.sources.rewrites.rules import Rule
from eidos.store.lessons.catalog import Lesson
from eidos.store.queries.dashboard import sessions_meeting
from eidos.store.queries.sessions import StoredSession
from eidos.store.records import predictions_of
from eidos.views.accuracy import TrackRecord
from eidos.views.claims import STATUS_WORDS
from eidos.views.compare import group_of
from eidos.views.model_work import UNKNOWN

_TIMELINE_ROWS_A_PAGE = 200


class Lists:
    """`asked` is the address's query. It is None in a report, whose lists are whole."""

    def __init__(self, view: View, asked: Mapping[str, str] | None) -> None:
        self._view, self._asked = view, asked

    def queue(self) -> Listing:
        return listing(self._view.queue, self._asked, self._item_words)

    def lessons(self) -> Listing:
        return listing(
            self._view.lessons,
            self._asked,
            _lesson_words,
            {
                "in force": lambda one: one.state in ADVISED,
                "proposed": lambda one: one.state == "proposed",
                "muted": lambda one: one.state == "muted",
                "retired": lambda one: one.state in ("faded", "cause removed"),
            },
        )

    def rules(self) -> Listing:
        """List the rules, in an order that stays the same when the user turns one on or off."""
        return listing(
            sorted(self._view.rules, key=lambda one: (not one.replacement, one.title, one.scope)),
            self._asked,
            self._rule_words,
            {"on": lambda one: one.state == "on", "off": lambda one: one.state != "on"},
        )

    def claims(self) -> Listing:
        return listing(
            self._view.flagged,
            self._asked,
            _sentence_words,
            {
                "serious": lambda one: one.worst.severity == "serious",
                "minor": lambda one: one.worst.severity == "minor",
            },
        )

    def subjects(self) -> Listing:
        subjects = sorted((one for one in self._view.records if one.record.name), key=lambda one: -one.record.total)
        sources = {one.record.source: one.title for one in self._view.records if not one.record.name}
        return listing(
            subjects,
            self._asked,
            lambda one: (one.title, one.reading, one.record.name, one.record.scope),
            {title: _of_source(source) for source, title in sources.items()},
        )

    def sessions(self) -> Listing:
        rows, asked = self._view.session_rows, self._asked or {}
        if lesson := asked.get("lesson"):
            met = sessions_meeting(self._view.store, lesson)
            rows = [one for one in rows if one.session.id in met]
        if project := asked.get("project"):
            rows = [one for one in rows if one.session.project == project]
        if group := asked.get("group"):
            rows = [one for one in rows if group in _groups(one)]
        return listing(
            rows,
            self._asked,
            _session_words,
            {
                "serious claim": lambda one: one.claims == "serious",
                "minor claim": lambda one: one.claims == "minor",
                "repeated failure": lambda one: one.work.repeats,
                "broken instruction": lambda one: one.work.applied > one.work.followed,
            },
        )

    def timeline(self, session: StoredSession) -> Listing:
        rows = sessions.timeline_of(self._view.store, session, self._view.instructions)
        return listing(
            rows, self._asked, TimelineRow.words, {"notable": lambda one: one.is_notable}, _TIMELINE_ROWS_A_PAGE
        )

    def predictions(self, subject: Subject) -> Listing:
        return listing(
            map(sessions.predicted, predictions_of(self._view.store, subject)),
            self._asked,
            TimelineRow.words,
            {"came true": _scored(True), "did not": _scored(False)},
        )

    def memories(self) -> Listing:
        return listing(
            memories.remembered(self._view.store, self._view.files),
            self._asked,
            lambda one: (one.text, one.project, one.agent, *((one.note.id, one.note.thread or "") if one.note else ())),
            {
                "preferences": lambda one: one.kind == "preference",
                "notes": lambda one: one.kind == "note",
                "files": lambda one: one.kind == "file",
            },
        )

    def _item_words(self, item: ReviewItem) -> list[object]:
        about = _lesson_words(item.lesson) if item.lesson else self._rule_words(item.rule) if item.rule else []
        return [REASONS[item.reason].label, *about]

    def _rule_words(self, rule: Rule) -> list[object]:
        return [rule.title, rule.id, wording.place(rule.scope), self._view.reason(rule), rule.origin]


def _lesson_words(lesson: Lesson) -> list[object]:
    return [lesson.title, lesson.fix, lesson.withheld, wording.place(lesson.project), lesson.id]


def _sentence_words(sentence: FlaggedSentence) -> list[object]:
    worst = sentence.worst
    each = (word for one in sentence.flags for word in (one.evidence, STATUS_WORDS[one.status], one.id))
    return [worst.claim, wording.place(worst.project), worst.session, worst.model, *each]


def _session_words(row: SessionRow) -> list[object]:
    one = row.session
    return [one.id, wording.place(one.project), one.agent, wording.when(one.started_at), *_groups(row)]


def _groups(row: SessionRow) -> list[str]:
    """The rows of a comparison that a session counts for."""
    return [row.session.harness, group_of(row.session, "week"), *(row.models or [UNKNOWN])]


def _of_source(source: str) -> Callable[[TrackRecord], bool]:
    return lambda one: one.record.source == source


def _scored(true: bool) -> Callable[[TimelineRow], bool]:
    return lambda row: (
        (one := row.prediction) is not None and one.accuracy is not None and (one.accuracy >= 0.5) == true
    )
