"""Learning what in a call brings a fault on.

The trigger is the most specific set of traits that the failing calls share (Mitchell's Find-S, with room for a stray
call). It is narrowed to what the error or the fix points at, where they do.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from eidos.core.lessons import Definition, Fix
from eidos.evidence.shell.commands import program_name
from eidos.sources.lessons.cues import cue_of
from eidos.sources.lessons.operations import Operation

SIGHTINGS = 10
_SHARED_BY = 0.8


def triggered(lesson: Definition, operations: Sequence[Operation]) -> Operation | None:
    """The first operation that the lesson says will fail."""
    if not lesson.trigger:
        return None
    for operation in operations:
        if operation.has_all(lesson.trigger) and not (lesson.unless and operation.has_all(lesson.unless)):
            return operation
    return None


@lru_cache(maxsize=1024)
def needed_words(trigger: tuple[str, ...]) -> frozenset[str]:
    """Words that a command must hold to have a trigger's subcommands and options, which spares parsing most."""
    subcommands = (word for trait in trigger if trait.startswith("does ") for word in trait.split()[2:])
    options = (trait[7:] for trait in trigger if trait.startswith("option "))
    return frozenset(cue_of(word) for word in (*subcommands, *options) if word != "script")


def generalised(lesson: Definition, blamed: Sequence[str]) -> Definition:
    """The lesson with its trigger cut down to the traits that a new sighting's error also blames."""
    shared = tuple(trait for trait in lesson.trigger if trait in blamed)
    return lesson._replace(trigger=shared or tuple(blamed))


def induced(lesson: Definition, sightings: Sequence[tuple[str, Sequence[str]]], fix: Fix) -> Definition:
    """The lesson with a trigger made of what its failing calls have in common.

    It is drawn from recent sightings, each a session and its traits, and from the best fix.
    """
    by_session = dict(reversed(sightings))
    counts = Counter(trait for traits in by_session.values() for trait in traits)
    shared = sorted(trait for trait, count in counts.items() if count >= _SHARED_BY * len(by_session))
    intent = [trait for trait in shared if trait.startswith("does ")]
    if not intent:
        return lesson._replace(trigger=())
    if any(trait.startswith("fields ") for trait in shared):
        shared = [trait for trait in shared if not trait.startswith("has ")]
    if len(by_session) > 1:
        particulars = [trait for trait in shared if trait not in intent]
        says_nothing = intent[0].endswith(" script") and set(particulars) <= {"via PATH", "option -c"}
        if not says_nothing:
            return lesson._replace(trigger=(*intent, *particulars))
        return lesson._replace(trigger=tuple(trait for trait in lesson.trigger if trait.startswith("runs ")))
    if not fix.signs or fix.first or intent[0].endswith(" script"):
        return lesson._replace(trigger=())
    return lesson._replace(trigger=(*intent, *(sign[3:] for sign in fix.signs if sign.startswith("no "))))


def exempting(lesson: Definition, fix: Fix) -> Definition:
    """A call that already follows the fix is not expected to fail."""
    if fix.swap and not lesson.trigger and lesson.intent.endswith(" script"):  # The interpreter is what is wrong.
        lesson = lesson._replace(trigger=(f"runs {program_name(fix.swap[0].split()[-1])}",))
    within_the_call = not fix.first or fix.signs[0].startswith("calls ") if fix.signs else False
    return lesson._replace(unless=fix.signs if within_the_call and lesson.kind != "settled" else ())
