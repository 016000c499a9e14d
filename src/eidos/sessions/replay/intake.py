"""Reading files onto the schedule. A file that has not changed is not read again."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from eidos.config.project import own_project_id, project_name
from eidos.core.events import key_of
from eidos.core.steps import Session
from eidos.core.text import redact
from eidos.sessions.replay.contents import FileReport, PackedThread, read_files, stream_file
from eidos.sessions.replay.files import Problem, given_name
from eidos.sessions.replay.finding import Candidate
from eidos.sessions.replay.holdings import Holdings
from eidos.sessions.replay.projects import ProjectFinder
from eidos.sessions.replay.schedule import Schedule, ShelvedThread
from eidos.sessions.replay.stamps import StampedFile, stamped
from eidos.sessions.replay.workers import Workers
from eidos.store.log import Store
from eidos.store.queries.sessions import session_by_id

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


class _ReadFile(NamedTuple):
    file: StampedFile
    threads: list[ShelvedThread]
    report: FileReport


class Intake:
    """Puts the wanted threads of some files on a schedule.

    `stamps` say that the files need not be read again. Save them once the schedule has been replayed, and no sooner.
    """

    def __init__(self, store: Store, selection: Selection, schedule: Schedule) -> None:
        self._store, self._selection, self._schedule = store, selection, schedule
        self._projects = ProjectFinder(store)
        wanted = selection.project
        self._wanted = own_project_id(os.path.abspath(wanted)) if os.path.isdir(wanted) else wanted.rstrip("/\\")
        self._wanted_projects: set[str] = set()
        self.holdings = Holdings()
        self.files: dict[tuple[str, str], str] = {}  # where each session that is on the schedule came from
        self.rewards: dict[str, bool] = {}  # the outcomes that lay beside the files, as a selection holds them
        self.stamps: dict[str, Mapping[str, Any]] = {}

    def take(self, files: Sequence[Candidate], workers: Workers, progress: Callable[[int, int], None]) -> None:
        with self._store.reading():
            found = [file for candidate in files if (file := self._stamped(candidate))]
        self._find_wanted()
        read = self._read([file for file in found if not file.held], workers, progress)
        # A session that went on needs its other files too, which hold its past and its subagents' work.
        grown = {(one.thread.session.harness, redact(one.thread.session.id)) for file in read for one in file.threads}
        unchanged = {file.name: file for file in found if file.held}
        related = [file for file in unchanged.values() if grown & _sessions_in(file)]
        read += self._read([unchanged.pop(file.name) for file in related], workers, progress)
        self._projects.join()
        self._find_wanted()
        for file in unchanged.values():
            self.holdings.include(file.held or {}, file.job.file.path, self._projects.joined)
        threads = [one.thread for file in read for one in file.threads]
        mains = {thread.session[:2]: thread for thread in reversed(threads) if not thread.session.thread}
        for one in read:
            self._add(one, mains)
        self.holdings.problems.sort(key=lambda problem: problem.file)

    def _stamped(self, candidate: Candidate) -> StampedFile | None:
        """Look up whether a file has changed.

        None for a file that cannot be read. One with an outcome that it has not been given counts as changed.
        """
        joined = self._wanted and sorted(self._projects.joined.items())
        try:
            file = stamped(self._store, candidate, self._wanted, self._selection.since, joined)
        except OSError as error:
            self.holdings.problems.append(Problem(candidate.path, f"it cannot be read: {error.strerror}", 1, 0))
            return None
        is_told = file.held and self._outcomes(file.held).items() <= file.held["outcomes"].items()
        return file if is_told else file._replace(held=None)

    def _outcomes(self, packed: Mapping[str, Any]) -> dict[str, bool]:
        return {id: known for _, id, _ in packed["sessions"] if (known := self._selection.outcome(id)) is not None}

    def _read(
        self, files: list[StampedFile], workers: Workers, progress: Callable[[int, int], None]
    ) -> list[_ReadFile]:
        workers.start_for(sum(file.size for file in files))
        jobs = ((file.job, file.size) for file in files if file.suits_a_worker)
        from_workers = filter(None, workers.map(read_files, jobs))
        read = []
        for done, file in enumerate(files):
            progress(done, len(files))
            threads: list[ShelvedThread] = []
            for part in next(from_workers) if file.suits_a_worker else stream_file(file.job):
                if isinstance(part, FileReport):
                    read.append(_ReadFile(file, threads, part))
                elif self._may_be_wanted(part, file):
                    threads.append(self._schedule.set_aside(part._replace(clues=None)))
        return read

    def _may_be_wanted(self, thread: PackedThread, file: StampedFile) -> bool:
        """Note a thread's clues, and say whether to keep it until its project is known."""
        folder = thread.session.cwd
        if thread.clues and not thread.session.thread:
            self._projects.note(folder, thread.repository, thread.clues)
        if (thread.end if thread.start else file.modified) < self._selection.since:
            return False
        certain = self._wanted and folder and not thread.session.thread and self._projects.certain(folder)
        return not certain or self._is_wanted(certain)

    def _add(self, read: _ReadFile, mains: Mapping[tuple[str, str], PackedThread]) -> None:
        """Schedule a file's wanted threads. A subagent belongs to its parent's project, wherever it worked."""
        file, held = read.file, Holdings()
        held.transcripts, held.problems = read.report
        for shelved in read.threads:
            thread = shelved.thread
            placed = mains.get(thread.session[:2], thread) if thread.session.thread else thread
            session = Session(*map(redact, thread.session._replace(project=self._project(placed, file.job.file))))
            if self._is_wanted(session.project):
                slot = 0.0 if thread.start else self._slot(session)
                thread = thread._replace(session=session, start=thread.start + slot, end=thread.end + slot)
                held.count(thread)
                if file.reward is not None:
                    self.rewards[session.id.lower()] = file.reward
                self.files[session.harness, session.id] = file.job.file.path
                self._schedule.add(shelved._replace(thread=thread), self._first_met(session))
        packed = held.pack()
        if held.transcripts and file.name:
            self.stamps[file.name] = {**packed, "stamp": file.stamp, "outcomes": self._outcomes(packed)}
        self.holdings.include(packed, file.job.file.path, self._projects.joined)

    def _project(self, thread: PackedThread, file: Candidate) -> str:
        if thread.session.cwd:
            return self._projects.of(thread.session.cwd, thread.repository)
        named = thread.session.project or self._wanted
        return self._projects.joined.get(named, named) or self._projects.of(os.path.abspath(file.folder))

    def _find_wanted(self) -> None:
        """Find the projects that were asked for by the id or the name of one that was joined to them."""
        self._wanted_projects = {into for old, into in self._projects.joined.items() if self._is_called_for(old)}

    def _is_wanted(self, project: str) -> bool:
        return not self._wanted or project in self._wanted_projects or self._is_called_for(project)

    def _is_called_for(self, project: str) -> bool:
        return self._wanted.lower() in (project.lower(), project_name(project).lower())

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


def _sessions_in(file: StampedFile) -> set[tuple[str, str]]:
    return {(harness, id) for harness, id, _ in (file.held or {}).get("sessions", ())}
