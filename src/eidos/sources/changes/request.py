"""A change that someone asks to have judged: a diff, what is staged, or a range of commits."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.config.files import decode, name_of, read_bytes
from eidos.config.project import nearest, project_id
from eidos.core.errors import BadInput
from eidos.core.text import counted
from eidos.evidence.diffs import LARGEST, Diff, read_diff
from eidos.sources.changes.anchors import Anchors, Base
from eidos.sources.changes.authors import author_records, run_by_agent, signed_by_agent
from eidos.sources.changes.findings import concern_of
from eidos.sources.changes.git import Repository
from eidos.sources.changes.history.blame import Landing, LineOrigins
from eidos.sources.changes.hotspots import Hotspots
from eidos.sources.changes.judges.formats import read_judge
from eidos.sources.changes.judges.placement import Targets
from eidos.sources.changes.paths import role_of
from eidos.sources.changes.patterns import OFTEN_FIXED, find_flags
from eidos.sources.changes.recording import JudgedAt, recorded
from eidos.sources.changes.risk.estimate import estimate
from eidos.sources.changes.risk.file_history import FileHistory
from eidos.sources.changes.risk.model import RiskModel, stored_model
from eidos.sources.changes.risk.signs import bears_on_risk, changed_files
from eidos.sources.changes.settings import ChangeSettings
from eidos.sources.changes.verdict import ChangeVerdict
from eidos.sources.changes.weights import base_rates
from eidos.store.log import Store

_RECENT_COMMITS = 200
_MOST_PATHS = 100


class ChangeRequest(NamedTuple):
    """A diff to judge. `base` is the commit that it builds on, and `at` the time of its last commit, where known."""

    diff: Diff
    folder: str
    repository: Repository | None = None
    base: str = ""
    committed: bool = False
    at: float | None = None
    by_agent: bool = False


class _Past(NamedTuple):
    """What the commits before a change show about its files."""

    files: FileHistory
    origins: LineOrigins
    hotspots: Hotspots


def from_file(path: str, folder: str) -> ChangeRequest:
    diff = read_diff(decode(read_bytes(path, LARGEST)), name_of(path))
    try:
        repository = Repository(folder) if nearest(folder, ".git") else None
    except BadInput:
        repository = None  # A diff stands alone. History only adds to it.
    if repository is None:
        return ChangeRequest(diff, folder)
    return ChangeRequest(diff, folder, repository, repository.find("HEAD"), repository.holds(diff))


def from_index(folder: str) -> ChangeRequest:
    repository = Repository(folder)
    return ChangeRequest(repository.staged(), folder, repository, repository.find("HEAD"), by_agent=run_by_agent())


def from_revisions(revisions: str, folder: str) -> ChangeRequest:
    repository = Repository(folder)
    diff, base, tip = repository.between(revisions)
    by_agent = any(signed_by_agent(*commit) for commit in repository.messages(base, tip))
    return ChangeRequest(diff, folder, repository, base, at=repository.time_of(tip), by_agent=by_agent)


def judge_request(
    store: Store, settings: ChangeSettings, request: ChangeRequest, judges: Sequence[str] = (), task: str = ""
) -> tuple[ChangeVerdict, Anchors]:
    """Judge a change and record its findings. `task` picks its verdicts from the other `judges`' files."""
    diff, repository, project = settings.included(request.diff), request.repository, project_id(request.folder)
    flags, notes = list(find_flags(diff, settings.patterns)), _gaps(request, diff)
    past, now = _Past(FileHistory(), LineOrigins(), Hotspots()), store.clock()
    with_history = bool(request.base) and not request.committed
    if repository and with_history:
        try:
            _read_past(repository, request.base, diff, past)
        except BadInput as error:
            notes, with_history = [*notes, f"the files' history was not read: {error}"], False
    flags += past.hotspots.flags(diff) if OFTEN_FIXED in settings.patterns else ()
    for path in judges:
        theirs, left_out = read_judge(path, Targets(diff), repository.root if repository else request.folder, task)
        flags, notes = flags + (theirs if diff else []), notes + left_out
    with store.reading():
        rates, model = base_rates(store, project), stored_model(store, project) or RiskModel(ChangeSettings().horizon)
    base = Base(request.base, repository.time_of(request.base) if repository else now, request.committed)
    anchors, made = Anchors(diff), request.at or now
    findings = recorded(store, anchors, flags, JudgedAt(project, now, base, rates, by_agent=request.by_agent))
    files = changed_files(diff, past.files, past.origins, made)
    risk = estimate(model, files, concern_of(findings), with_history, made, rates.change)
    subjects = {(one.flag.judge, one.flag.pattern): one.flag.subject(project) for one in findings}
    with store.reading():
        records = {pattern: author_records(store, subject) for pattern, subject in subjects.items()}
    shown, quiet = ([one for one in findings if one.weight.quiet == kind] for kind in (False, True))
    return ChangeVerdict(anchors.id, shown, quiet, risk, records, notes), anchors


def _read_past(repository: Repository, base: str, diff: Diff, past: _Past) -> None:
    """Take in the latest commits to the files that a change modifies, source files first."""
    paths = [file.old_path for file in diff if file.status == "modified" and bears_on_risk(file.path)]
    paths = sorted(
        (path for path in paths if not path.startswith(("/", "../"))), key=lambda one: role_of(one) != "code"
    )
    for commit in repository.commits(base, _RECENT_COMMITS, paths[:_MOST_PATHS]) if paths else ():
        past.files.take(commit)
        past.origins.take(commit, Landing(commit.at, 0))
        past.hotspots.take(commit)


def _gaps(request: ChangeRequest, diff: Diff) -> list[str]:
    notes = [] if request.diff else ["the change is empty"]
    if excluded := len(request.diff) - len(diff):
        notes.append(f"{counted(excluded, 'file')} excluded by the config")
    if binary := sum(file.binary for file in diff):
        notes.append(f"{counted(binary, 'binary file')} not judged")
    if request.repository and request.repository.shallow:
        notes.append("the clone is shallow, so fixes from before its first commit are not counted")
    return notes
