"""Which lessons a failed call met, among those that are stored and those that it brings."""

from eidos.core.lessons import SUSPECTED, Definition, lesson_id
from eidos.evidence.faults import ESCALATED, NETWORK, SANDBOX
from eidos.sources.lessons import known_faults
from eidos.sources.lessons.diagnosis import Diagnosis, FailedCall
from eidos.store.log import Store
from eidos.store.queries import lessons as stored

_MOST_FAULTS = 6


def faults_of(store: Store, call: FailedCall, at: float) -> dict[str, Diagnosis]:
    """A call's faults, by the id of each one's lesson. Ordinary work, such as a red test, has none."""
    failure = call.failure
    if any(one.fault == NETWORK for one in failure.symptoms) and _is_sandboxed(store, call, at):
        symptoms = tuple(one._replace(fault=SANDBOX) if one.fault == NETWORK else one for one in failure.symptoms)
        call.failure = failure._replace(symptoms=symptoms)
    found = [_as_stored(store, call, one, at) for one in known_faults.diagnoses(call)]
    if not found and (failure.line or call.step.status == "timeout"):
        from eidos.sources.lessons import other_errors

        found = [_as_stored(store, call, one, at) for one in other_errors.diagnoses(call)]
    return {one.lesson.id: one for one in (found or _known_suspect(store, call, at))[:_MOST_FAULTS]}


def _is_sandboxed(store: Store, call: FailedCall, at: float) -> bool:
    """Whether the call ran in a sandbox that escalation has been seen to lift."""
    sandbox = lesson_id(call.project, f"{SANDBOX} ")
    return not call.operations[0].has(ESCALATED) and bool(stored.marks_of(store, sandbox, "fixed", at, 1))


def _known_suspect(store: Store, call: FailedCall, at: float) -> list[Diagnosis]:
    """Diagnose a red check as a fault, if its error has turned out to be one before."""
    if (operation := call.red_check()) is None:
        return []
    if not any(
        one.signature.startswith(SUSPECTED) for one in stored.relatives(store, call.project, operation.intent, at)
    ):
        return []
    from eidos.sources.lessons import other_errors

    suspect = other_errors.suspect(call)
    return [suspect] if suspect and stored.version_of(store, suspect.lesson.id, at) else []


def _as_stored(store: Store, call: FailedCall, found: Diagnosis, at: float) -> Diagnosis:
    """A diagnosis under the id of the stored lesson that is about the same fault, if there is one.

    That may be an earlier release's, one of a project that was since joined to this one, or a near duplicate.
    """
    lesson = found.lesson
    if stored.version_of(store, lesson.id, at):
        return found
    plain = lesson.kind in ("missing", "settled", "rule")
    relatives = [] if plain else stored.relatives(store, lesson.scope, lesson.intent, at)
    former = [found.formerly] if found.formerly else []
    if lesson.kind != "learned" and any(one.kind == "learned" for one in relatives):
        from eidos.sources.lessons import other_errors

        guesses = other_errors.learned(call, found.operation, found.line), other_errors.suspect(call)
        former += [one.lesson.signature for one in guesses if one]
    ids = [lesson_id(lesson.scope, signature) for signature in former]
    joined = sorted(old for old, new in store.joined_projects.items() if new == lesson.scope)
    ids += [lesson_id(old, lesson.signature) for old in joined]
    ids += [other.id for other in relatives if _is_duplicate(lesson, other)]
    chosen = (id for id in ids if store.forgotten(id) or stored.choices_on(store, id).at)  # as by a mute or an edit
    id = next(chosen, "") or next((id for id in ids if stored.version_of(store, id, at)), lesson.id)
    return found._replace(lesson=lesson._replace(id=id))


def _is_duplicate(lesson: Definition, other: Definition) -> bool:
    """Whether a new error differs from a known one in one word, or is of a check that is run by other means here.

    Neither holds where the call itself named the cause, as with two tables that do not exist.
    """
    if lesson.kind != "learned" or other.kind != "learned" or lesson.trigger:
        return False
    ours, theirs = lesson.signature.split(), other.signature.split()
    if len(ours) == len(theirs) >= 8 and sum(map(str.__ne__, ours, theirs)) == 1:
        return True
    return (
        bool(lesson.purpose and other.unless)
        and other.unless[0][:5] == "does "
        and other.unless[0][5:] != lesson.intent
    )
