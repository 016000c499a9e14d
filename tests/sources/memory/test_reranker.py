import random

from eidos.sources.memory.rated_recalls import RatedRecall, Recalled
from eidos.sources.memory.reranker import Reranker, agreement, learn
from eidos.sources.memory.signals import PRIOR, Signals
from eidos.sources.memory.weights import DEFAULTS
from tests.support.memories import recalled


def trials(seed, helps):
    chance = random.Random(seed)
    for _ in range(150):
        shown = [Signals(*(chance.random() for _ in Signals._fields)) for _ in range(6)]
        yield RatedRecall([Recalled((0,) * 5, one, 1 if helps(one, chance) else -1) for one in shown], len(shown))


def test_a_signal_that_the_defaults_underrate_is_learned_and_ranks_new_recalls_better():
    def helps(signals, _):
        return signals.phrase > 0.6

    learned = learn(Reranker(), DEFAULTS, trials(0, helps))
    ours, defaults = (
        sum(agreement(one, coefficients, DEFAULTS) or 0 for one in trials(1, helps))
        for coefficients in (learned.coefficients, PRIOR)
    )
    assert ours > 1.3 * defaults


def test_what_is_learned_from_random_feedback_is_not_used():
    learned = learn(Reranker(), DEFAULTS, trials(0, lambda _, chance: chance.random() < 0.3))
    assert learned.means != PRIOR
    assert learned.coefficients == PRIOR


def test_an_agent_that_prefers_short_notes_gets_them_first_for_new_queries(memory):
    for n in range(51):
        memory.remember(f"{n} is fine")
        memory.remember(f"{n} is fine by nearly all accounts, so {n} stays")
    assert recalled(memory, "0")[0].endswith("stays")
    for n in range(1, 51):
        recall = memory.recall(str(n))
        ratings = {one.id: "positive" if one.text.endswith("fine") else "negative" for one in recall.results}
        memory.feedback(recall.id, ratings)
    assert "reranker" in memory.sleep().adapted[0].explanation
    assert recalled(memory, "0")[0].endswith("fine")
