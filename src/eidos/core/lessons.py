"""What a lesson is, and the events that record one."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from eidos.core.events import Event, key_of
from eidos.core.predictions import Subject

SOURCE = "learning"
WARNED_AT = 0.5
SUSPECTED = "check "  # How the signature starts of a red check that hindsight showed to be a fault.

LessonState = Literal["proposed", "candidate", "unproven", "proven", "yours", "muted", "faded", "cause removed"]
LessonKind = Literal["missing", "known", "unsure", "settled", "rule", "learned", "added", "proposed"]
ADVISED: tuple[LessonState, ...] = ("yours", "proven", "unproven")
MEANINGS: Mapping[LessonState, str] = {
    "proposed": "it waits for your approval",
    "candidate": "too few sessions have met it",
    "unproven": "it is advised, and marked as unproven",
    "proven": "it recurs, and its fix has worked in several sessions",
    "yours": "you wrote or approved it, so it always applies",
    "muted": "it neither advises nor predicts",
    "faded": "the project's later sessions have not met it",
    "cause removed": "its trigger has run clean since it last failed",
}


class Fix(NamedTuple):
    """What to do instead.

    `signs` are the traits of a call that follows it. A fix that comes `first` is a step before the call, such as an
    install, which is its `command`. `swap` is a pattern and its replacement, where the fix only exchanges a command's
    leading words.
    """

    text: str = ""
    signs: tuple[str, ...] = ()
    first: bool = False
    swap: tuple[str, str] | None = None
    command: str = ""

    @property
    def key(self) -> str:
        return key_of("fix", *self.signs)[:12]


class Definition(NamedTuple):
    """What is known of a lesson at one time.

    kind       "missing" and "known" come from the table of known faults, as does "settled", whose trigger and fix need
               no learning, and "unsure", which is a lesson only once a fix has been seen.
               "rule" is a lint rule that keeps being broken, and "learned" is any other error.
               "added" is the user's own, and "proposed" awaits the user's approval.
    intent     What the failing call was doing, such as "git push". `purpose` is "tests", "build", "lint" or "types".
    signature  The error, without what varies.
    trigger    The traits of a call that will fail, `unless` it also has all of those. `cue` is a word in such a call.
    hint       The fix that is known everywhere, or the user's own.
    """

    id: str
    scope: str
    kind: LessonKind
    title: str
    intent: str = ""
    purpose: str = ""
    signature: str = ""
    trigger: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    cue: str = ""
    hint: Fix = Fix()


def lesson_id(scope: str, *signature: str) -> str:
    """A lesson's id, from its scope and signature. The number is the version of how signatures are made."""
    return key_of("lesson", 1, scope, *signature)[:12]


def is_chore(lesson: Definition) -> bool:
    """Whether a lesson is about how an agent handles its edit and read tools, which a project's owner cannot change."""
    return lesson.scope.startswith("agent:") and lesson.kind in ("known", "learned")


def fails_subject(id: str, scope: str) -> Subject:
    return Subject(SOURCE, f"lesson:{id}:fails", scope)


def fix_subject(id: str, scope: str) -> Subject:
    return Subject(SOURCE, f"lesson:{id}:fix", scope)


def family_of(intent: str) -> str:
    """What lessons of one intent share. Those that a person stated have none."""
    return intent and key_of("family", intent)[:12]


def fix_text(fix: Fix) -> dict[str, Any]:
    """A fix as an event's text."""
    fields = {
        "fix": fix.text,
        "signs": "\n".join(fix.signs),
        "first": fix.first,
        "swap": fix.swap,
        "command": fix.command,
    }
    return {name: value for name, value in fields.items() if value}


def fix_from(text: Mapping[str, Any]) -> Fix:
    swap = (text["swap"][0], text["swap"][1]) if "swap" in text else None
    words = text.get("fix", "")
    if words.endswith(" …`") and not words.split()[-2].startswith("-"):  # Once this stood for the files to check.
        words = words.removesuffix(" …`") + "`"
    return Fix(words, tuple(text.get("signs", "").splitlines()), "first" in text, swap, text.get("command", ""))


def definition_event(cause: str, lesson: Definition, at: float) -> Event:
    data = {"kind": lesson.kind, "purpose": lesson.purpose, "family": family_of(lesson.intent)}
    text = {"title": lesson.title, "intent": lesson.intent, "signature": lesson.signature, "cue": lesson.cue}
    text |= {"found by": lesson.cue if lesson.trigger else ""}
    text |= {"trigger": "\n".join(lesson.trigger), "unless": "\n".join(lesson.unless)}
    text = {name: value for name, value in text.items() if value} | fix_text(lesson.hint)
    return Event(key_of(cause, lesson.id, "defined"), "lesson.defined", at, lesson.scope, data, text, lesson.id)


def definition_from(id: str, scope: str, data: Mapping[str, Any], text: Mapping[str, Any]) -> Definition:
    title, intent, signature, cue = (text.get(name, "") for name in ("title", "intent", "signature", "cue"))
    trigger, unless = (tuple(text.get(name, "").splitlines()) for name in ("trigger", "unless"))
    return Definition(
        id, scope, data["kind"], title, intent, data["purpose"], signature, trigger, unless, cue, fix_from(text)
    )
