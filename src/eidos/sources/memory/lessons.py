"""Lessons in the shape of memories, so that they are recalled and reflected on alike. They are read, never copied."""

from eidos.core.lessons import ADVISED
from eidos.sources.memory.entities import entities_of
from eidos.sources.memory.owner import PREFIX, Owner
from eidos.store.lessons.catalog import Lesson, list_lessons
from eidos.store.projections.memory import Stored, fingerprint
from eidos.store.queries.memory import lesson_span, lessons_changed
from eidos.store.terms import terms_of

LESSON = "lesson"  # in place of a memory's state


def lessons_as_memories(owner: Owner) -> tuple[list[Stored], dict[str, int]]:
    """The lessons in force, and how many sessions met each."""
    store, key = owner.store, ("memory lessons", owner.scope, owner.project)
    checked, found = store.cache.get(key, (0, None))
    changed, last = lessons_changed(store, checked)
    if found is None or changed:
        lessons = [one for one in list_lessons(store, owner.project) if one.state in ADVISED and _applies(one, owner)]
        found = [_as_memory(owner, one) for one in lessons], {one.id: max(one.sessions, 1) for one in lessons}
    store.cache[key] = last, found
    memories, sightings = found
    return memories, sightings


def _applies(lesson: Lesson, owner: Owner) -> bool:
    """Whether a lesson is for this owner. Another agent's is, only within a project that both work in."""
    return owner.project is not None or lesson.project == owner.scope or not lesson.project.startswith(PREFIX)


def _as_memory(owner: Owner, lesson: Lesson) -> Stored:
    first, last = lesson_span(owner.store, lesson.id)
    text = f"{lesson.title.rstrip('.')}. {lesson.fix}" if lesson.fix else lesson.title
    return Stored(
        id=lesson.id,
        scope=owner.scope,
        text=text,
        thread=None,
        created_at=first,
        position=0,
        written_at=last,
        expires_at=None,
        state=LESSON,
        revisions=0,
        fingerprint=fingerprint(owner.scope, text, None),
        terms=" ".join(terms_of(text)),
        entities="\n".join(entities_of(text)),
    )
