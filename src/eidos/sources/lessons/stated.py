"""Lessons that a person stated: the triggers and fixes in their words, and corrections as proposed lessons."""

from collections.abc import Iterator

from eidos.core.events import Event, key_of
from eidos.core.lessons import Definition, Fix, definition_event, lesson_id
from eidos.core.moments import Moment
from eidos.core.steps import Step
from eidos.core.text import quoted, redact
from eidos.evidence.corrections import Correction
from eidos.evidence.facts import Facts
from eidos.loop.scene import Scene
from eidos.sources.lessons.cues import cue_of
from eidos.sources.lessons.shell_operations import ShellOperation, main_operation, operations_of
from eidos.store.queries import lessons as stored


def stated_trigger(command: str) -> tuple[tuple[str, ...], str]:
    """The traits of any command that starts like this one, and its cue."""
    operations = operations_of(Facts(Step("", "", "shell", {}, 0.0, command)))
    operation = main_operation(operations) if operations else None
    if not isinstance(operation, ShellOperation) or not operation.name:
        return (), ""
    named = " " in operation.intent and not operation.is_script
    particulars = sorted(trait for trait in operation.traits if trait.startswith(("option ", "word ", "with ")))
    first = f"does {operation.intent}" if named else f"runs {operation.name}"
    return (first, *particulars), cue_of(operation.intent if named else operation.name)


def stated_fix(text: str) -> Fix:
    """Build a fix from the user's words. Where a fix holds a command in backticks, calls can be seen to follow it."""
    trigger = stated_trigger(text.split("`")[1])[0] if text.count("`") >= 2 else ()
    return Fix(text, tuple(trait for trait in trigger if not trait.startswith("word ")))


def proposal_events(scene: Scene, moment: Moment, correction: Correction) -> Iterator[Event]:
    """Record a user's correction as a lesson that waits for their approval."""
    right, wrong, project = redact(correction.right), redact(correction.wrong), scene.session.project
    id = lesson_id(project, "correction", right.lower(), wrong.lower())
    if stored.version_of(scene.store, id, moment.at) is None:
        trigger, cue = stated_trigger(wrong)
        title, fix = f"The user does not want {quoted(wrong)} here", stated_fix(f"Use {quoted(right)}")
        lesson = Definition(id, project, "proposed", title, trigger=trigger, cue=cue, hint=fix)
        yield definition_event(moment.key, lesson, moment.at)
    data, text = {"session": scene.session.id}, {"error": correction.sentence}
    yield Event(key_of(moment.key, id, "met"), "lesson.met", moment.at, project, data, text, id)
