"""A recall of files: a prediction that the turn opens one of them, shown once such recalls have proved useful."""

import math
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from eidos.config.project import checkout_of
from eidos.core.events import key_of
from eidos.core.moments import Moment
from eidos.core.predictions import OfferedAdvice, Proposal, Subject
from eidos.core.text import quoted
from eidos.core.times import DAY
from eidos.loop.scene import Scene
from eidos.sources.memory.files.episodes import MOST_RECALLED, NAME, SOURCE, branch_of, episodes_id, file_id
from eidos.sources.memory.files.index import EpisodeIndex, index_at
from eidos.sources.memory.files.ranking import has_grounds, rank_files, read_prompt
from eidos.sources.memory.owner import DEFAULT_AGENT, Owner
from eidos.sources.memory.profiles import Profile, profile_in_force
from eidos.sources.memory.rated_recalls import packed
from eidos.sources.memory.scratch import MemoryNotes, is_present, mark_of
from eidos.sources.memory.signals import FileSignals
from eidos.store.queries.episodes import FileRecord, file_record
from eidos.store.queries.memory_feedback import PROFILE

LATEST_RECALLS = 100
UNSEEN_SHARE = 0.1  # of live sessions, so that the record goes on once recalls are shown
_FEWEST_RECALLS, _Z = 10, 1.64
_RATED = 10  # The runners-up are rated too: learning needs files that should have ranked higher.


def beats_the_usual(record: FileRecord) -> bool:
    """Whether recalls have named a right file more often than the most touched files did, by a one-sided sign test."""
    losses = record.wins - (record.hits - record.usual)
    return record.n >= _FEWEST_RECALLS and record.wins - losses > _Z * math.sqrt(record.wins + losses)


def recall_files(scene: Scene, moment: Moment, notes: MemoryNotes) -> Iterator[Proposal]:
    """Predict the files of the turn that begins, and note what is needed to rate them."""
    store, session = scene.store, scene.session
    index = index_at(store, session.project, moment.at)
    if not index.episodes:
        return
    profile = _profile(scene)
    query = scene.ahead(read_prompt, moment)
    query = query._replace(branch=branch_of(scene, query.branch))
    coefficients = profile.reranker.coefficients[-len(FileSignals._fields) :]
    ranked = rank_files(index, query, moment.at, coefficients, profile.weights)
    eligible = (one for one in ranked if _is_eligible(scene, notes, one.path))
    files = list(islice(eligible, MOST_RECALLED if notes.touched else _RATED))
    if not files:
        return
    notes.rated = [one.path for one in files]
    if not notes.touched:
        usual = (path for path in index.most_touched if index.files[path].name not in moment.text)
        notes.usual = list(islice((path for path in usual if _is_eligible(scene, notes, path)), MOST_RECALLED))
        notes.signals = packed((one.dimensions, one.signals) for one in files)
    record = file_record(store, session.project, moment.at, LATEST_RECALLS)
    offered = files[:MOST_RECALLED] if _may_show(scene, record) else []
    worth = [one.path for one in offered if mark_of(one.path) not in notes.touched and has_grounds(one)]
    notes.told_files += worth
    yield Proposal(
        Subject(SOURCE, NAME, session.project),
        "the turn opens one of the recalled files",
        advice=_advice(index, worth) if worth else None,
        about=episodes_id(session),
        evidence={"paths": notes.rated[:MOST_RECALLED]},
        base_rate=round((record.usual + 1) / (record.n + 3), 3),
        lifetime=DAY,
    )


def _may_show(scene: Scene, record: FileRecord) -> bool:
    sampled = int(key_of("unseen files", scene.session.id)[:8], 16) < UNSEEN_SHARE * 16**8
    return is_present(scene) and not sampled and beats_the_usual(record)


def _is_eligible(scene: Scene, notes: MemoryNotes, path: str) -> bool:
    """Whether a file was neither told nor forgotten, and still exists. The disk says nothing about a past moment."""
    if path in notes.told_files or scene.store.forgotten(file_id(scene.session.project, path)):
        return False
    return not is_present(scene) or os.path.isfile(os.path.join(checkout_of(scene.session.cwd), path))


def _advice(index: EpisodeIndex, paths: Sequence[str]) -> OfferedAdvice:
    text = f"- Earlier work of this kind was in: {', '.join(quoted(path, 200) for path in paths)}."
    checks = Counter(check for path in paths for one in index.files[path].episodes for check in one.checks)
    check = max(checks, key=checks.__getitem__, default="")
    return OfferedAdvice("tell", text + (check and f" A check that passed there: {quoted(check)}."))


def _profile(scene: Scene) -> Profile:
    """The learned profile, unless it has learned from ratings that came after this moment."""
    store = scene.store
    if ("entries", PROFILE) not in store.cache:  # The projection drops this key when a profile changes.
        store.cache["entries", PROFILE] = profile_in_force(Owner(store, DEFAULT_AGENT), store.clock())
    profile: Profile = store.cache["entries", PROFILE]
    return profile if profile.since <= scene.now else Profile()
