"""Reading files onto the schedule. A file that has not changed is not read again."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from eidos.config.files import MEGABYTE
from eidos.config.project import project_id, project_name
from eidos.core.events import key_of
from eidos.core.steps import Session
from eidos.core.text import redact
from eidos.harnesses.transcripts.streams import COMPRESSED_SUFFIXES
from eidos.sessions.replay.contents import FileReport, FileToRead, PackedThread, read_file, stream_file
from eidos.sessions.replay.files import Problem, given_name
from eidos.sessions.replay.finding import Candidate
from eidos.sessions.replay.holdings import Holdings
from eidos.sessions.replay.schedule import Schedule
from eidos.sessions.replay.workers import Workers
from eidos.store.log import Store
from eidos.store.queries.sessions import session_by_id

READER_VERSION = 2  # Raise it when a reader learns something, so that unchanged files are read again.
AT_REST_AFTER = 600.0
LARGEST_FOR_A_WORKER = 32 * MEGABYTE  # A worker holds all of a file's threads at once.
_USUAL_COMPRESSION = 6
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


class _ChangedFile(NamedTuple):
    """A file that must be read. `size` is a guess at its JSON, and None for a pipe, which no worker can read."""

    job: FileToRead
    size: int | None
    modified: float
    stamp_name: str
    stamp: str

    @property
    def suits_a_worker(self) -> bool:
        return self.size is not None and self.size <= LARGEST_FOR_A_WORKER


class Intake:
    """Puts the wanted threads of some files on a schedule.

    `stamps` say that the files need not be read again. Save them once the schedule has been replayed, and no sooner.
    """

    def __init__(self, store: Store, selection: Selection, schedule: Schedule) -> None:
        self._store, self._selection, self._schedule = store, selection, schedule
        self._project_of = cache(project_id)
        wanted = selection.project
        self._wanted = project_id(os.path.abspath(wanted)) if os.path.isdir(wanted) else wanted.rstrip("/\\")
        self.holdings = Holdings()
        self.files: dict[tuple[str, str], str] = {}  # where each session that is on the schedule came from
        self.stamps: dict[str, Mapping[str, Any]] = {}

    def take(self, files: Sequence[Candidate], workers: Workers, progress: Callable[[int, int], None]) -> None:
        with self._store.reading():
            changed = [found for file in files if (found := self._if_changed(file))]
        workers.start_for(sum(file.size or 0 for file in changed))
        read = workers.map(read_file, ((file.job, file.size or 0) for file in changed if file.suits_a_worker))
        for done, file in enumerate(changed):
            progress(done, len(changed))
            packed = self._shelve(file, next(read) if file.suits_a_worker else stream_file(file.job)).pack()
            if packed["transcripts"] and file.size is not None:
                self.stamps[file.stamp_name] = {**packed, "stamp": file.stamp, "outcomes": self._outcomes(packed)}
            self.holdings.include(packed, file.job.file.path)
        self.holdings.problems.sort(key=lambda problem: problem.file)

    def _if_changed(self, file: Candidate) -> _ChangedFile | None:
        """None for a file that need not be read, after counting what it held the last time."""
        try:
            status = os.stat(file.path)
        except OSError as error:
            self.holdings.problems.append(Problem(file.path, f"it cannot be read: {error.strerror}", 1, 0))
            return None
        if file.path.endswith(".db") and os.path.isfile(log := f"{file.path}-wal") and os.path.getsize(log):
            status = os.stat(log)  # A database that is in use grows there.
        now, regular = self._store.clock(), os.path.isfile(file.path)
        at_rest = now - status.st_mtime > AT_REST_AFTER or not regular
        name = f"replay.file.{key_of(os.path.realpath(file.path))}"
        state = status.st_size, status.st_mtime_ns, status.st_ino, at_rest, file.named
        stamp = key_of(READER_VERSION, *state, self._wanted, self._selection.since)
        known = self._store.local(name)
        if known and known["stamp"] == stamp and self._outcomes(known).items() <= known["outcomes"].items():
            self.holdings.include(known, file.path)
            return None
        size = status.st_size * (_USUAL_COMPRESSION if file.path.lower().endswith(COMPRESSED_SUFFIXES) else 1)
        shared = (
            regular and not file.path.endswith(".db") and not file.path.startswith(("/dev/", "/proc/"))
        )  # /dev/stdin is another file to a worker.
        job = FileToRead(file, math.inf if at_rest else now - AT_REST_AFTER)
        return _ChangedFile(job, size if shared else None, status.st_mtime, name, stamp)

    def _outcomes(self, packed: Mapping[str, Any]) -> dict[str, bool]:
        return {id: known for _, id, _ in packed["sessions"] if (known := self._selection.outcome(id)) is not None}

    def _shelve(self, file: _ChangedFile, contents: Iterable[PackedThread | FileReport]) -> Holdings:
        held, candidate = Holdings(), file.job.file
        for part in contents:
            if isinstance(part, FileReport):
                held.transcripts, held.problems = part
                continue
            session = Session(*map(redact, part.session._replace(project=self._project(part.session, candidate))))
            last_active = part.end if part.start else file.modified
            if self._is_wanted(session.project) and last_active >= self._selection.since:
                slot = 0.0 if part.start else self._slot(session)
                thread = part._replace(session=session, start=part.start + slot, end=part.end + slot)
                held.count(thread)
                self.files[session.harness, session.id] = candidate.path
                self._schedule.add(thread, self._first_met(session))
        return held

    def _project(self, session: Session, file: Candidate) -> str:
        if session.cwd:
            return self._project_of(session.cwd)
        return session.project or self._wanted or self._project_of(os.path.abspath(file.folder))

    def _is_wanted(self, project: str) -> bool:
        return not self._wanted or self._wanted.lower() in (project.lower(), project_name(project).lower())

    def _first_met(self, session: Session) -> float:
        with self._store.reading():
            known = session_by_id(self._store, session.id, session.harness)
        return known.started_at if known else math.inf

    def _slot(self, session: Session) -> float:
        """The time at which an undated session starts. They follow one another in the order they were first read."""
        name = f"replay.slot.{key_of(session.harness, session.id)}"
        with self._store.writing():
            if (slot := self._store.local(name)) is None:
                slot = self._store.local("replay.slots", 0)
                self._store.set_local(name, slot)
                self._store.set_local("replay.slots", slot + 1)
        return _UNDATED_FROM + int(slot) * _UNDATED_APART
