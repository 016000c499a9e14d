from itertools import product

from benchmarks.simulated_agent import driven_by
from eidos.sources.memory.estimators import METHODS
from eidos.sources.memory.settings import MemorySettings
from tests.support.memories import rate_recalls


def test_every_setting_is_replayed_and_learning_faster_wins_where_there_is_something_to_learn(simulated):
    agent = simulated.twin(MemorySettings(learning_rate=0))
    agent.work(driven_by("recency"), recalls=80)
    weights, rows = agent.memory.weights, agent.memory.compare()
    assert {row[:3] for row in rows} == set(product(METHODS, (0.005, 0.01, 0.05), (50, 100, 200)))
    assert all(row.low <= row.gain <= row.high for row in rows)
    assert rows[0].learning_rate == 0.05 and rows[0].low > 0
    assert agent.memory.weights == weights


def test_a_recall_is_scored_before_it_is_learned_from(memory):
    rate_recalls(memory, 10)
    rows = memory.compare()
    assert {row.gain for row in rows} == {0}
    assert {row.threshold for row in rows if row.weights["stability"] > 0.2} == {50, 100}


def test_one_rated_recall_is_too_little_to_compare(memory):
    rate_recalls(memory, 1)
    assert memory.compare() == []
