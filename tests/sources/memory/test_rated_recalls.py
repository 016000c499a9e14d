import pytest

from eidos.sources.memory.owner import owner_of
from eidos.sources.memory.rated_recalls import packed, rated_since, unpacked
from eidos.sources.memory.signals import Signals
from eidos.store.queries.memory_feedback import last_feedback


def test_a_recall_that_was_logged_with_fewer_signals_still_reads():
    signals = Signals(*[0.5] * len(Signals._fields))
    (shown,) = unpacked({"memories": "a", "signals": packed([((0, 0.25, 0.5, 0.75, 1), signals[:-1])])}).values()
    assert [*shown.dimensions, *shown.signals] == pytest.approx([0, 0.25, 0.5, 0.75, 1, *signals[:-1], 0], abs=0.002)


def test_a_rating_that_an_earlier_cycle_used_is_left_out_of_a_later_one(memory, store):
    first, second, _ = (memory.remember(f"deploy step {n}") for n in range(3))
    recall, owner = memory.recall("deploy"), owner_of(store, "builder")
    memory.feedback(recall.id, {first.id: "positive"})
    since = last_feedback(owner.store, owner.scope)
    memory.feedback(recall.id, {second.id: "negative"})
    (trial,) = rated_since(owner, since)
    assert (trial.ratings, sorted(one.rating for one in trial.shown)) == (1, [-1, 0])
