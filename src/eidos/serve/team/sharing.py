"""What may leave this machine. Raw steps are not in the log, so no choice can send them."""

import os
from collections.abc import Collection, Mapping
from typing import NamedTuple

from eidos.config.project import normalise_remote, project_id, project_name
from eidos.config.settings import Config, Section
from eidos.core.errors import BadInput
from eidos.core.events import EVERYWHERE, Event, key_of
from eidos.sources.forecast.subjects import subject_of
from eidos.store.log import Store
from eidos.store.queries.events import event_scopes
from eidos.store.queries.sharing import scope_of_lesson, subject_of_prediction

KINDS = ("lessons", "rules", "records", "judgments", "weights", "memories", "evidence")
USUAL = KINDS[:5]
FORGETS = "forgets"


class SharedPart(NamedTuple):
    """The kind that an event is shared under, and how much of its text goes with it.

    `words` are the fields of an event's text that leave with its kind; None is all. The rest are evidence.
    """

    kind: str
    words: tuple[str, ...] | None = None


# By an event's type, or else its family up to the first dot.
_PARTS: Mapping[str, SharedPart] = {
    "entry.change-rates": SharedPart("weights"),
    "entry.forecast": SharedPart("weights"),
    "entry.lesson": SharedPart("lessons"),
    "entry.memory_profile": SharedPart("weights"),
    "entry.rule": SharedPart("rules", ("pattern", "replacement")),
    "episode": SharedPart("memories"),
    "feedback": SharedPart("memories"),
    "forget": SharedPart(FORGETS),
    "lesson": SharedPart("lessons"),
    "lesson.fixed": SharedPart("lessons", ("fix", "signs", "first", "swap", "command")),
    "lesson.met": SharedPart("lessons", ()),
    "memory": SharedPart("memories"),
    "reflection": SharedPart("memories"),
}
_ANY_OTHER = SharedPart("records", ())


class Sharing(NamedTuple):
    """The kinds and projects that a sync sends. With no `projects`, every scope is shared."""

    kinds: tuple[str, ...] = USUAL
    projects: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return key_of(sorted(self.kinds), sorted(self.projects))[:16]

    def outgoing(self, store: Store, event: Event) -> Event | None:
        """An event as it may leave, if it may. A forget always does, and holds nothing but an id."""
        kind, words = part_of(store, event)
        if kind == FORGETS:
            return event
        if kind not in self.kinds or (self.projects and not self._covers(_scope_of(store, event))):
            return None
        if not event.text or words is None or "evidence" in self.kinds:
            return event
        return event._replace(text={name: event.text[name] for name in words if name in event.text} or None)

    def unknown_in(self, store: Store) -> list[str]:
        """The projects that no event belongs to, which may be typing mistakes."""
        if not self.projects:
            return []
        with store.reading():
            scopes = event_scopes(store)
        return [name for name in self.projects if not any(map(Sharing(projects=(name,))._covers, scopes))]

    def _covers(self, scope: str) -> bool:
        return scope in self.projects or (scope != EVERYWHERE and project_name(scope).lower() in self.projects)


def part_of(store: Store, event: Event) -> SharedPart:
    """The kind of shared data that an event is, and which of its texts go with it.

    An outcome goes with its prediction. What the loop observed may quote a step, and so is evidence.
    """
    if event.type == "prediction":
        return SharedPart(_kind_of(event.data.get("source")), ("outcome",))
    if event.type == "outcome" and (found := subject_of_prediction(store, str(event.data.get("prediction")))):
        source, name, moment = found
        is_plain = (source, name) == subject_of("")[:2] or moment is None
        return SharedPart(_kind_of(source), ("observed",) if is_plain else ())
    return _PARTS.get(event.type) or _PARTS.get(event.type.partition(".")[0], _ANY_OTHER)


def read_sharing(config: Config, kinds: Collection[str] = (), projects: Collection[str] = ()) -> Sharing:
    """The options, or else the user's config. A project's config comes with a clone, and has no say in this."""
    section = Section("sync", (config.user_file, config.user.get("sync"))).only(("share", "projects"))
    named = [kind.strip().lower() for given in kinds or section.texts("share", USUAL) for kind in given.split(",")]
    for kind in named:
        if kind not in KINDS:
            problem = f"cannot be {kind[:40]!r}; choose from {', '.join(KINDS)}"
            raise BadInput(f"--share {problem}") if kinds else section.error("share", problem)
    if not projects and section.get("projects") == []:
        raise section.error("projects", "is empty; name a project, or leave it out to share all")
    scopes = [_scope_named(name) for name in projects or section.texts("projects")]
    return Sharing(tuple(kind for kind in KINDS if kind in named), tuple(scopes))


def _kind_of(source: object) -> str:
    return "judgments" if source == "judge" else "records"


def _scope_named(name: str) -> str:
    if name.startswith("agent:"):
        return name
    if os.path.isdir(folder := os.path.expanduser(name)):
        return project_id(folder)
    return normalise_remote(name) or (name if os.path.isabs(name) else name.lower())


def _scope_of(store: Store, event: Event) -> str:
    """An event's scope. The user's choice on a lesson is filed under no project, so it takes the lesson's."""
    return scope_of_lesson(store, event.about) if event.type == "entry.lesson" else event.scope
