"""A change that someone asks to have judged: a diff, what is staged, or a range of commits."""

from collections.abc import Sequence
from typing import NamedTuple

from eidos.config.files import decode, name_of, read_bytes
from eidos.config.project import nearest, project_id
from eidos.core.errors import BadInput
from eidos.core.text import counted
from eidos.evidence.diffs import LARGEST, Diff, read_diff
from eidos.sources.changes.anchors import Anchors, Base
from eidos.sources.changes.git import Repository
from eidos.sources.changes.hotspots import Hotspots
from eidos.sources.changes.judges.formats import read_judge
from eidos.sources.changes.judges.placement import Targets
from eidos.sources.changes.paths import role_of
from eidos.sources.changes.patterns import OFTEN_FIXED, Flag, find_flags
from eidos.sources.changes.recording import Occasion, judge_change
from eidos.sources.changes.settings import ChangeSettings
from eidos.sources.changes.verdict import ChangeVerdict
from eidos.sources.changes.weights import base_rates
from eidos.store.log import Store

_RECENT_COMMITS = 200
_MOST_PATHS = 100


class ChangeRequest(NamedTuple):
    """A diff to judge. `base` is the commit that it builds on, where there is one."""

    diff: Diff
    folder: str
    repository: Repository | None = None
    base: str = ""
    committed: bool = False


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
    return ChangeRequest(repository.staged(), folder, repository, repository.find("HEAD"))


def from_revisions(revisions: str, folder: str) -> ChangeRequest:
    repository = Repository(folder)
    diff, base = repository.between(revisions)
    return ChangeRequest(diff, folder, repository, base)


def judge_request(
    store: Store, settings: ChangeSettings, request: ChangeRequest, judges: Sequence[str] = (), task: str = ""
) -> tuple[ChangeVerdict, Anchors]:
    """Judge a change and record its findings. `task` picks its verdicts from the other `judges`' files."""
    diff, repository, project = settings.included(request.diff), request.repository, project_id(request.folder)
    flags, notes = list(find_flags(diff, settings.patterns)), _gaps(request, diff)
    if repository and request.base and not request.committed and OFTEN_FIXED in settings.patterns:
        try:
            flags += _often_fixed(repository, request.base, diff)
        except BadInput as error:
            notes.append(f"often-fixed lines were not looked for: {error}")
    for path in judges:
        theirs, left_out = read_judge(path, Targets(diff), repository.root if repository else request.folder, task)
        flags, notes = flags + (theirs if diff else []), notes + left_out
    with store.reading():
        rates = base_rates(store, project)
    base = Base(request.base, repository.time_of(request.base) if repository else store.clock(), request.committed)
    anchors = Anchors(diff)
    verdict = judge_change(store, anchors, flags, Occasion(project, store.clock(), base, rates))
    return verdict._replace(notes=notes), anchors


def _often_fixed(repository: Repository, base: str, diff: Diff) -> list[Flag]:
    paths = [file.old_path for file in diff if file.status == "modified" and role_of(file.path) == "code"]
    paths = [path for path in paths if not path.startswith(("/", "../"))][:_MOST_PATHS]
    hotspots = Hotspots()
    for commit in repository.commits(base, _RECENT_COMMITS, paths) if paths else ():
        hotspots.take(commit)
    return list(hotspots.flags(diff))


def _gaps(request: ChangeRequest, diff: Diff) -> list[str]:
    notes = [] if request.diff else ["the change is empty"]
    if excluded := len(request.diff) - len(diff):
        notes.append(f"{counted(excluded, 'file')} excluded by the config")
    if binary := sum(file.binary for file in diff):
        notes.append(f"{counted(binary, 'binary file')} not judged")
    if request.repository and request.repository.shallow:
        notes.append("the clone is shallow, so fixes from before its first commit are not counted")
    return notes
