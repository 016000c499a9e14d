"""Reading files onto the timeline. A file that has not changed is not read again."""

import math
import os
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from eidos.config.project import project_id, project_name
from eidos.core.events import key_of
from eidos.core.steps import Session, Step
from eidos.core.text import ends, redact
from eidos.harnesses.transcripts.threads import Thread
from eidos.sessions.replay.files import SUFFIXES, Problem, Transcript, given_name
from eidos.sessions.replay.finding import Candidate
from eidos.sessions.replay.holdings import Holdings
from eidos.sessions.replay.timeline import Timeline, in_order
from eidos.store.log import Store

READER_VERSION = 1  # Raise it when a reader learns something, so that unchanged files are read again.
AT_REST_AFTER = 600.0
LONGEST_OUTPUT = 100_000
_UNDATED_FROM = 946_684_800.0  # the start of the year 2000
_UNDATED_APART = 600.0


class Selection(NamedTuple):
    """Which sessions to replay, and the real `outcomes` of those for which they are known."""

    project: str = ""
    since: float = 0.0
    outcomes: Mapping[str, bool] = {}

    def outcome(self, id: str) -> bool | None:
        return self.outcomes.get(id.lower(), self.outcomes.get(given_name(id).lower()))

    def unmatched(self, ids: Iterable[str]) -> list[str]:
        """The sessions that have an outcome and are none of these."""
        names = {name.lower() for id in ids for name in (id, given_name(id))}
        return [name for name in self.outcomes if name not in names]


class Intake:
    """`stamps` are to be saved once the timeline has been replayed, and no sooner."""

    def __init__(self, store: Store, selection: Selection, timeline: Timeline) -> None:
        self._store, self._selection, self._timeline = store, selection, timeline
        self._project_of = cache(project_id)
        wanted = selection.project
        self._wanted = project_id(os.path.abspath(wanted)) if os.path.isdir(wanted) else wanted.rstrip("/\\")
        self.holdings = Holdings()
        self.files: dict[tuple[str, str], str] = {}  # where each session that is on the timeline came from
        self.stamps: dict[str, Mapping[str, Any]] = {}

    def take(self, file: Candidate) -> None:
        try:
            status = os.stat(file.path)
        except OSError as error:
            self.holdings.problems.append(Problem(file.path, f"it cannot be read: {error.strerror}", 1, 0))
            return
        at_rest = self._store.clock() - status.st_mtime > AT_REST_AFTER or not os.path.isfile(file.path)
        name = f"replay.file.{key_of(os.path.realpath(file.path))}"
        facts = status.st_size, status.st_mtime_ns, status.st_ino, at_rest, file.named
        stamp = key_of(READER_VERSION, *facts, self._wanted, self._selection.since)
        with self._store.reading():
            known = self._store.local(name)
        if not known or known["stamp"] != stamp or not self._outcomes(known).items() <= known["outcomes"].items():
            known = self._read(file, at_rest, status.st_mtime).pack()
            if known["transcripts"] and os.path.isfile(file.path):
                self.stamps[name] = {**known, "stamp": stamp, "outcomes": self._outcomes(known)}
        self.holdings.include(known, file.path)

    def _outcomes(self, packed: Mapping[str, Any]) -> dict[str, bool]:
        return {id: known for _, id, _ in packed["sessions"] if (known := self._selection.outcome(id)) is not None}

    def _read(self, file: Candidate, at_rest: bool, modified: float) -> Holdings:
        held, transcript = (
            Holdings(),
            Transcript(file.path, math.inf if at_rest else self._store.clock() - AT_REST_AFTER),
        )
        for session, items in transcript:
            session = Session(*map(redact, session._replace(project=self._project(session, file))))
            times = [item.at for item in items if item.at]
            if self._is_wanted(session.project) and max(times, default=modified) >= self._selection.since:
                items = [_bounded(item) if isinstance(item, Step) else item for item in items]
                thread = Thread(session, in_order(items, times[0] if times else self._slot(session)))
                held.count(thread)
                self.files[session.harness, session.id] = file.path
                self._timeline.add(thread, self._first_met(session))
        held.transcripts = transcript.recognised
        if transcript.recognised:
            held.problems = transcript.problems
        elif file.named or (transcript.problems and _promises_json(file.path)):
            cause = transcript.problems[0].cause if transcript.problems and _promises_json(file.path) else ""
            empty = os.path.isfile(file.path) and not os.path.getsize(file.path)
            cause = cause or ("it is empty" if empty else "it is in no transcript format that Eidos knows")
            held.problems = [Problem(file.path, cause, 1, 0)]
        return held

    def _project(self, session: Session, file: Candidate) -> str:
        if session.cwd:
            return self._project_of(session.cwd)
        return session.project or self._wanted or self._project_of(os.path.abspath(file.folder))

    def _is_wanted(self, project: str) -> bool:
        return not self._wanted or self._wanted.lower() in (project.lower(), project_name(project).lower())

    def _first_met(self, session: Session) -> float:
        with self._store.reading():
            where = "id = ? AND harness = ?"
            row = self._store.db.execute(
                f"SELECT started_at FROM sessions WHERE {where}", (session.id, session.harness)
            )
            return float((row.fetchone() or [math.inf])[0])

    def _slot(self, session: Session) -> float:
        """Undated sessions follow one another in the order in which this store first met them."""
        name = f"replay.slot.{key_of(session.harness, session.id)}"
        with self._store.writing():
            if (slot := self._store.local(name)) is None:
                slot = self._store.local("replay.slots", 0)
                self._store.set_local(name, slot)
                self._store.set_local("replay.slots", slot + 1)
        return _UNDATED_FROM + int(slot) * _UNDATED_APART


def _bounded(step: Step) -> Step:
    return step if len(step.output) <= LONGEST_OUTPUT else step._replace(output=ends(step.output, LONGEST_OUTPUT))


def _promises_json(path: str) -> bool:
    return path.lower().removesuffix(".gz").endswith(SUFFIXES) or os.path.isdir(path)
