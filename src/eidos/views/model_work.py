"""Each session's counts, split among the models that worked in it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from copy import copy

from eidos.store.log import Store
from eidos.store.queries import compare as stored
from eidos.store.queries.compare import Occurrence, Stint
from eidos.store.queries.sessions import StoredSession
from eidos.views.claims import flagged_claims

UNKNOWN = "unknown"


class SessionCounts:
    """What one model, or all of them, did in one session. `tokens` are those written, and `lost` went on `repeats`."""

    def __init__(self) -> None:
        self.claimed = self.flagged = False
        self.calls = self.tokens = self.repeats = self.lost = 0
        self.instructions: dict[str, tuple[int, int]] = {}  # By id, how often each was followed and applied.

    @property
    def followed(self) -> int:
        return sum(followed for followed, _ in self.instructions.values())

    @property
    def applied(self) -> int:
        return sum(applied for _, applied in self.instructions.values())

    def held_to(self, instructions: Collection[str]) -> "SessionCounts":
        """A copy that counts only these instructions."""
        narrowed = copy(self)
        narrowed.instructions = {id: counts for id, counts in self.instructions.items() if id in instructions}
        return narrowed


def work_in(store: Store, sessions: Sequence[StoredSession], by_model: bool) -> dict[tuple[str, str], SessionCounts]:
    """The work under each session's id and a model's name, which is "" unless `by_model`.

    A claim or a failure goes to the model that was at work in its thread at its time. Instructions are counted by
    session, so they go to a model only if it ran all of that session's commands and edits.
    """
    stints, named = stored.stints_by_session(store), {one.id: one.model for one in sessions}
    work: dict[tuple[str, str], SessionCounts] = defaultdict(SessionCounts)

    def of(session: str, model: str) -> SessionCounts:
        return (
            work[session, (model or named[session] or UNKNOWN) if by_model else ""]
            if session in named
            else SessionCounts()
        )

    def during(one: Occurrence) -> SessionCounts:
        thread = stints.get(one.session, {}).get(one.thread, ())
        return of(one.session, next((it.model for it in reversed(thread) if it.start <= one.at), ""))

    for session in named:
        for stint in _all(stints.get(session, {})) or [Stint("", 0, 0, 0, 0)]:
            of(session, stint.model).calls += stint.calls
            of(session, stint.model).tokens += stint.tokens
    for stop in stored.claiming_stops(store):
        during(stop).claimed = True
    for flag in flagged_claims(store, named):
        flagged = during(Occurrence(flag.session, flag.thread, flag.at))
        flagged.claimed, flagged.flagged = True, flagged.flagged or flag.severity == "serious"
    for failure in stored.repeated_failures(store):
        if failure.thread in stints.get(failure.session, {}):  # Else the calls that it is one of are not known.
            during(failure).repeats += 1
            during(failure).lost += failure.tokens
    for session, instruction, followed, applied in stored.adherence_by_session(store):
        acting = {one.model for one in _all(stints.get(session, {})) if one.acts}
        if len(acting) < 2 or not by_model:
            of(session, next(iter(acting), "")).instructions[instruction] = followed, applied
    return work


def _all(threads: Mapping[str, Sequence[Stint]]) -> list[Stint]:
    return [one for thread in threads.values() for one in thread]
