"""Replaying a repository's mainline, and observing what it says about findings."""

from collections.abc import Callable

from eidos.config.project import project_id
from eidos.core.confidence import ENOUGH
from eidos.core.text import counted
from eidos.core.times import DAY
from eidos.sources.changes.git import Repository
from eidos.sources.changes.history.outcomes import count_fates
from eidos.sources.changes.history.scoreboard import HistoryReport, compare, pattern_rows
from eidos.sources.changes.history.unmerged import Unmerged
from eidos.sources.changes.history.walk import Walk
from eidos.sources.changes.recording import LIFETIME
from eidos.sources.changes.risk.model import RiskModel, keep_model, stored_model
from eidos.sources.changes.settings import ChangeSettings
from eidos.sources.changes.weights import base_rates, base_rates_event
from eidos.store.log import Store
from eidos.store.queries.changes import change_predictions

_LOOK_BACK = 90 * DAY  # Before the oldest finding: for the base rates, and for a change that was judged once merged.


def walk_mainline(
    store: Store,
    settings: ChangeSettings,
    repository: Repository,
    branch: str,
    replay_since: float | None,
    progress: Callable[[int, int], object],
) -> HistoryReport:
    """Settle findings and teach the risk model from the mainline.

    With `replay_since`, also judge each commit from that time on. The model then starts anew, so as not to know the
    future.
    """
    project, branch, replaying = project_id(repository.root), branch or repository.mainline(), replay_since is not None
    tip = repository.find(branch) if branch == "HEAD" else repository.resolve(branch)
    awaited, model = change_predictions(store, project), RiskModel(settings.horizon)
    if replay_since is None:
        awaited = [one for one in awaited if one.observer is None or one.created_at > store.clock() - LIFETIME]
        oldest = min((one.details["since"] for one in awaited), default=store.clock())
        with store.reading():
            stored = stored_model(store, project)
        model = stored if stored and stored.horizon == settings.horizon else model._replace(until=oldest)
        replay_since = min(oldest, model.until) - _LOOK_BACK
    ids, shallow = set(repository.ids_since(tip, replay_since) if tip else ()), repository.shallow
    awaited = [one for one in awaited if one.details["since"] >= replay_since or one.exposure != "replay"]
    walk, total, too_large = Walk(store, project, settings, Unmerged(awaited, ids), model), len(ids), 0
    for done, commit in enumerate(repository.commits(tip, total) if total else (), 1):
        # A shallow clone shows its first commit as if it had added every file.
        walk.take(commit._replace(diff=[]) if shallow and not commit.parents else commit, replaying)
        too_large += not commit.whole
        progress(done, total)
    walk.finish()
    with store.writing():
        if len(walk.rates) >= ENOUGH and walk.rates.current != base_rates(store, project):
            store.append(base_rates_event(project, walk.rates.current, store.clock()))
        keep_model(store, project, walk.model)
        rates = base_rates(store, project)
    young = sum(store.clock() - landing.at <= settings.horizon for landing in walk.landings)
    gaps = {
        "the repository has no commits yet": not tip,
        "the clone is shallow; for its whole history, run: git fetch --unshallow": shallow,
        f"{counted(too_large, 'commit')} too large to read": too_large,
        f"{counted(young, 'commit')} still within the horizon, where an issue may yet show": young and replaying,
    }
    predictions = change_predictions(store, project)
    return HistoryReport(
        *(branch, len(walk.landings), settings.horizon / DAY, walk.settled, rates, count_fates(predictions)),
        pattern_rows(store, predictions, rates),
        [note for note, applies in gaps.items() if applies],
        compare(walk.landings) if replaying else None,
    )
