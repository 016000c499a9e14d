"""What lessons remember of one thread between its calls."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeVar

from eidos.core.steps import Step
from eidos.loop.notes import Notes
from eidos.sources.lessons.cues import ESCALATION_CUE, is_escalated, mode_of

MOST_NOTED = 24
RED_CHECK = "red check"  # The latest one waits among the open failures, under this name.
T = TypeVar("T")

Seen = float | Literal["clear", "expected"]
"""When the thread last met a lesson, or that its trigger ran clean, or that a call was expected to meet it."""
Awaited = dict[str, Any]
"""Something that waits for a later call. Its `cues` are texts of which that call must hold one."""


class LessonNotes(Notes):
    """Mappings are by a lesson's id, unless a comment says otherwise."""

    owner = "lessons"

    def __init__(self) -> None:
        self.briefed = False
        self.told: list[str] = []  # The lessons that a briefing or a prompt has weighed.
        self.seen: dict[str, Seen] = {}
        self.open: dict[str, Awaited] = {}  # Failures whose fix may still come.
        self.watched: dict[str, Awaited] = {}  # Fixes that were given, and may still be followed.
        self.expected: dict[str, list[str]] = {}  # By call: the lessons that predicted it to fail.
        self.warned: dict[str, int] = {}
        self.ways: dict[str, int] = {}  # By tool: the checks that are recorded as working.
        self.alert: list[str] = []  # Lessons that may predict in this session,
        self.asleep: list[str] = []  # those that may not,
        self.idle: list[str] = []  # and cues that lead only to the latter.
        self.verdicts: dict[str, dict[str, Any]] = {}  # What scoring found in this moment, for distilling.
        self.met_now: list[str] = []  # The known lessons that this moment met, for advising.


def keep(section: dict[str, T], key: str, value: T) -> None:
    """Put an entry in a section of the notes, and drop its oldest if it is full."""
    if key not in section and len(section) >= MOST_NOTED:
        del section[next(iter(section))]
    section[key] = value


def awaiting(section: Mapping[str, Awaited], step: Step) -> list[str]:
    """The entries of a section that wait for a call like this one."""
    if not section:
        return []
    text = f"{step.command} " if step.command else f"{step.tool} {step.kind} {mode_of(step)} "
    text = text.replace("&&", " ").replace(">&", " ") if "&" in text else text
    text += ESCALATION_CUE * is_escalated(step)
    return [id for id, entry in section.items() if any(map(text.__contains__, entry["cues"]))]


def awaited_cues(texts: Sequence[str]) -> list[str]:
    """Texts as the cues of an awaited call. A very short word gets a space, or it would be found inside others."""
    return [f"{text} " if len(text) <= 3 and text.isalnum() else text[:60] for text in dict.fromkeys(texts) if text]
