"""A user's plain correction becomes a lesson that waits for their approval."""

from collections.abc import Iterator

from eidos.core.events import Event, key_of
from eidos.core.moments import Moment
from eidos.core.text import quoted, redact
from eidos.evidence.corrections import correction_in
from eidos.loop.scene import Scene


def events(scene: Scene, moment: Moment) -> Iterator[Event]:
    if (correction := correction_in(moment.text)) is None:
        return
    from eidos.core.lessons import Definition, definition_event, lesson_id
    from eidos.sources.lessons.stated import stated_fix, stated_trigger
    from eidos.store.queries import lessons as stored

    right, wrong, project = redact(correction.right), redact(correction.wrong), scene.session.project
    id = lesson_id(project, "correction", right.lower(), wrong.lower())
    if stored.version_of(scene.store, id, moment.at) is None:
        trigger, cue = stated_trigger(wrong)
        title, fix = f"The user does not want {quoted(wrong)} here", stated_fix(f"Use {quoted(right)}")
        lesson = Definition(id, project, "proposed", title, trigger=trigger, cue=cue, hint=fix)
        yield definition_event(moment.key, lesson, moment.at)
    data, text = {"session": scene.session.id}, {"error": correction.sentence}
    yield Event(key_of(moment.key, id, "met"), "lesson.met", moment.at, project, data, text, id)
