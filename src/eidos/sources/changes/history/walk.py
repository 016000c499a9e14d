"""One pass over a mainline, in order. It settles predictions, and in a replay it makes them too.

A commit is judged with what was known before it: no later commit, and no outcome observed after its time.
"""

from collections import deque

from eidos.core.events import key_of
from eidos.core.predictions import Outcome, Prediction
from eidos.evidence.diffs import Diff, size_of
from eidos.sources.changes.anchors import Anchor, Anchors, Base
from eidos.sources.changes.authors import signed_by_agent
from eidos.sources.changes.commits import Commit
from eidos.sources.changes.findings import ChangeFinding, concern_of
from eidos.sources.changes.history.base_rates import RateCounter
from eidos.sources.changes.history.blame import Landing, LineOrigins, Watch, watchable
from eidos.sources.changes.history.outcomes import outcome_of, settle
from eidos.sources.changes.history.unmerged import Unmerged
from eidos.sources.changes.hotspots import Hotspots
from eidos.sources.changes.patterns import OFTEN_FIXED, find_flags
from eidos.sources.changes.recording import JudgedAt, record, to_record, weighed
from eidos.sources.changes.risk.file_history import FileHistory
from eidos.sources.changes.risk.model import RiskModel
from eidos.sources.changes.risk.signs import changed_files, read_signs
from eidos.sources.changes.settings import ChangeSettings
from eidos.store.log import Store


class Walk:
    """A pass over a repository's commits, in order.

    `model` goes on learning from the commits after its `until`, each once its horizon has passed.
    """

    def __init__(
        self, store: Store, project: str, settings: ChangeSettings, unmerged: Unmerged, model: RiskModel
    ) -> None:
        self._store, self._project, self._settings = store, project, settings
        self._unmerged, self._blame, self._hotspots = unmerged, LineOrigins(), Hotspots()
        self._files, self._learned_until, self.model = FileHistory(), model.until, model
        self._young: deque[Landing] = deque()
        self._by_name: dict[str, Landing] = {}
        self._watches: dict[str, Watch] = {}
        self._now, self._at = store.clock(), 0.0
        self.landings: list[Landing] = []
        self.rates = RateCounter()
        self.settled = 0

    def take(self, commit: Commit, judge: bool) -> None:
        # Time only moves on, and a date in the future is a wrong clock.
        self._at = max(self._at, commit.at) if commit.at <= self._now else self._at or self._now
        self._mature(self._at)
        commit = commit._replace(at=self._at, diff=self._settings.included(commit.diff))
        landing, anchors = Landing(self._at, size_of(commit.diff)), Anchors(commit.diff)
        self._find_issues(commit)
        # A revert restores what was there, which was judged when it first came.
        assess = bool(commit.diff) and not commit.is_revert and (judge or self._at > self._learned_until)
        files = changed_files(commit.diff, self._files, self._blame, self._at) if assess else []
        self._blame.take(commit, landing)
        watched = self._receive(commit, anchors, landing)
        if assess:
            findings, occasion = self._findings(commit)
            landing.signs = read_signs(files, concern_of(findings))
            if judge:
                landing.risk = self.model.probability(landing.signs)
                self._record(findings, occasion, anchors, landing, watched)
        self._hotspots.take(commit)
        self._files.take(commit)
        self._add_control(commit, landing)
        self._by_name |= dict.fromkeys((commit.id[:7], commit.title, _content(commit.diff, "+")), landing)
        self._young.append(landing)
        self.landings.append(landing)

    def finish(self) -> None:
        self._mature(self._now)
        for landing in self._young:
            for watch in landing.watches:
                self._settle(watch, False, landing.at)

    def _find_issues(self, commit: Commit) -> None:
        names = [*commit.reverted, _content(commit.diff, "-")] if commit.is_revert else []
        reverted = next(filter(None, map(self._by_name.get, filter(None, names))), None)
        suspects: list[Landing | Watch] = [reverted, *reverted.watches] if reverted else []
        if commit.is_fix and not reverted:
            suspects += self._blame.suspects(commit)
        issue = f"{'reverted' if commit.is_revert else 'fixed'} by {commit.id[:12]}"
        for suspect in suspects:
            landing = suspect.landing if isinstance(suspect, Watch) else suspect
            if suspect.issue or self._at - landing.at > self._settings.horizon:
                continue
            suspect.issue = issue
            for watch in [suspect] if isinstance(suspect, Watch) else [one for one in landing.watches if one.whole]:
                watch.issue = issue
                self._settle(watch, False, self._at)

    def _receive(self, commit: Commit, anchors: Anchors, landing: Landing) -> set[tuple[str, object]]:
        """Watch the earlier findings that this commit brings in. One line counts once for each pattern."""
        watched: dict[tuple[str, object], Prediction] = {}
        for prediction, anchor, followed in self._unmerged.arrivals(commit, anchors):
            line = (
                anchor if anchor and not followed else (prediction.details.get("mark"), prediction.evidence.get("path"))
            )
            if (first := watched.setdefault((prediction.subject.id, line), prediction)) is prediction:
                self._watch(Watch(landing, prediction, anchor is None, followed), anchor)
            else:
                self._watches.pop(prediction.key, None)
                settle(self._store, Outcome(prediction, None, f"the same finding as {first.id}"), landing.at)
        return set(watched)

    def _findings(self, commit: Commit) -> tuple[list[ChangeFinding], JudgedAt]:
        flags = list(find_flags(commit.diff, self._settings.patterns))
        flags += self._hotspots.flags(commit.diff) if OFTEN_FIXED in self._settings.patterns else ()
        base, by_agent = Base("".join(commit.parents[:1]), commit.at), signed_by_agent(commit.author, commit.message)
        occasion = JudgedAt(self._project, commit.at, base, self.rates.current, "replay", by_agent)
        return weighed(self._store, flags, occasion) if flags else [], occasion

    def _record(
        self,
        findings: list[ChangeFinding],
        occasion: JudgedAt,
        anchors: Anchors,
        landing: Landing,
        watched: set[tuple[str, object]],
    ) -> None:
        """Store and watch a commit's findings, but for those that were predicted before it was merged."""
        for finding in to_record(findings):
            anchor = anchors.of(finding.flag)
            line = anchor or (None, finding.flag.path)
            if (finding.flag.subject(self._project).id, line) not in watched:
                with self._store.writing():
                    prediction = record(self._store, finding, anchors, occasion)
                if prediction and prediction.key not in self._watches:
                    self._watch(Watch(landing, prediction, anchor is None), anchor)

    def _watch(self, watch: Watch, anchor: Anchor | None) -> None:
        watch.landing.watches.append(watch)
        if watch.prediction:
            self._watches[watch.prediction.key] = watch
        if anchor:
            self._blame.watch(anchor.path, anchor.row, watch)

    def _add_control(self, commit: Commit, landing: Landing) -> None:
        """Watch one random line of a commit as a finding's would be, to measure the base rate."""
        files = filter(watchable, commit.diff)
        if rows := [(file.path, row) for file in files for row in file.changed() if row.text.strip()]:
            self._watch(control := Watch(landing, None), None)
            self._blame.watch(*rows[int(key_of(len(self.landings), len(rows)), 16) % len(rows)], control)

    def _mature(self, now: float) -> None:
        while self._young and now - self._young[0].at > self._settings.horizon:
            landing = self._young.popleft()
            self.rates.count(landing)
            if landing.signs:
                self.model = self.model.after(landing.signs, bool(landing.issue), landing.at)
            for watch in landing.watches:
                self._settle(watch, True, landing.at + self._settings.horizon)

    def _settle(self, watch: Watch, matured: bool, at: float) -> None:
        prediction = watch.prediction
        if prediction and self._watches.get(prediction.key) is watch:
            outcome = outcome_of(prediction, watch, matured)
            self.settled += bool(outcome and settle(self._store, outcome, at))


def _content(diff: Diff, sign: str) -> str:
    """A hash of a change's lines. With the other sign, it is the hash of the change that this one undoes."""
    rows = sorted((row.sign == sign, row.text.strip()) for file in diff for row in file.changed())
    return key_of(*rows) if rows else ""
