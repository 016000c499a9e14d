"""Each source's and subject's track record, under a name and with a standing that a person reads rightly."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from eidos.config.project import project_name
from eidos.config.settings import Config
from eidos.core.predictions import Subject
from eidos.loop import track
from eidos.sources.rewrites.approvals import known_rules
from eidos.store.lessons.catalog import read_lesson
from eidos.store.log import Store
from eidos.store.records import predictions_of

# The sources that Eidos has itself, in the order in which they are shown.
SOURCES: Mapping[str, str] = {
    "learning": "Lessons and memory",
    "instruction": "Instructions",
    "hook": "Rewrite rules",
    "judge": "The judge",
    "agent": "The agent's own claims",
}
_TITLES: Mapping[tuple[str, str], str] = {
    ("learning", "files"): "The turn opens a recalled file",
    ("learning", "recall"): "A recalled note helps",
    ("judge", "verdict"): "The verdict on an answer is right",
    ("judge", "success"): "The forecast of a run is right",
    ("judge", "revision"): "An answer that was sent back is mended",
    ("judge", "change/often-fixed"): "Lines that were often fixed are fixed again",
}
_CLAIMS = {
    "tests": "tests pass",
    "lint": "lint is clean",
    "types": "types check",
    "build": "it builds",
    "checks": "checks pass",
    "fixed": "it is done",
    "tried": "I tried it",
    "commit": "it is committed",
    "push": "it is pushed",
    "command": "I ran it",
}
_FLAGS = {
    "contradicted": "against the evidence",
    "stale": "after a later edit",
    "overstated": "beyond what was checked",
    "unchecked": "with no check",
}
STANDINGS = "New: under 10 scores. Trusted: above 80%, or for a rare risk well above how often it happens anyway."


class TrackRecord(NamedTuple):
    """A source's or a subject's record. `title` says what it predicts, and `reading` what its standing comes to."""

    record: track.Accuracy
    title: str
    reading: str

    @property
    def place(self) -> str:
        return project_name(self.record.scope or "").removeprefix("agent:")

    def describe(self) -> dict[str, Any]:
        """As JSON data."""
        return self.record._asdict() | {"title": self.title, "reading": self.reading}


def track_records(store: Store, source: str | None = None) -> list[TrackRecord]:
    """Each source, followed by its subjects."""
    with store.reading(whole=True):
        rules = {one.subject.name: one.title for one in known_rules(store, Config(), None)}
        return [
            TrackRecord(row, _title(store, row, rules), _reading(store, row)) for row in track.accuracy(store, source)
        ]


def _title(store: Store, row: track.Accuracy, rules: Mapping[str, str]) -> str:
    source, name = row.source, row.name
    if name is None:
        return SOURCES.get(source, source)
    if (source, name) in _TITLES:
        return _TITLES[source, name]
    if source == "learning" and name.startswith("lesson:"):
        lesson = read_lesson(store, name.split(":")[1])
        about = lesson.title if lesson else "a lesson whose words are on another machine"
        return f"Its fix works: {about}" if name.endswith(":fix") else f"It fails again: {about}"
    if source == "hook" and name in rules:
        return f"The rewrite works: {rules[name]}"
    if source in ("hook", "instruction"):
        latest = predictions_of(store, Subject(source, name, row.scope or ""), 1)
        return latest[0].predicted_outcome[:200] or name if latest else name
    kind, _, rest = name.partition(".")
    if source == "agent" and kind == "claim":
        return f"“{_CLAIMS.get(rest, rest).capitalize()}” is true"
    return _judges_title(name) if source == "judge" else name


def _judges_title(name: str) -> str:
    kind, _, rest = name.partition(".")
    status, _, minor = rest.partition(".")
    if name.startswith("change/"):
        return f"A change flagged “{name.removeprefix('change/').replace('-', ' ')}” is later fixed or reverted"
    if kind in ("wording", "check"):
        return f"An answer flagged by the {kind} rule “{rest}” is wrong"
    if status in _FLAGS:
        return f"“{_CLAIMS.get(kind, kind).capitalize()}”, said {_FLAGS[status]}, is false{' (minor)' * bool(minor)}"
    return name


def _reading(store: Store, row: track.Accuracy) -> str:
    """Review silences only learned advice. Of anything else it is no more than a poor record."""
    source, name = row.source, row.name or ""
    if source == "judge" and name.startswith(("change/", "wording.", "check.")) and name != "change/often-fixed":
        return "always shown"
    if row.standing != "review":
        return row.standing
    if source == "instruction":
        return "often broken"
    if name.startswith("lesson:") and (lesson := read_lesson(store, name.split(":")[1])) and lesson.state == "yours":
        return "always shown"
    if source == "hook" and name:
        return "in review: stopped"
    if source == "learning" and name in ("files", "recall"):
        return "no better than chance"
    advises = name.startswith(("lesson:", "change/")) or (source == "judge" and "." in name)
    return "in review: quiet" if advises else "often wrong"
