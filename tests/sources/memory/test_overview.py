from eidos.sources.memory.overview import agents, describe, list_notes, profiles_of
from tests.support.memories import memory_of, rate_recalls


def test_each_agent_and_domain_is_summed_up(memory, store):
    memory_of(store, "tester").remember("Only a note.")
    rate_recalls(memory, 10)
    memory.sleep()
    rate_recalls(memory_of(store, domain="review"), 2)
    assert agents(store) == ["builder", "tester"]
    own, review = describe(profiles_of(store, "builder"))
    counts = [[one[name] for name in ("domain", "memories", "feedback", "waiting", "cycles")] for one in (own, review)]
    assert counts == [[None, 10, 120, 20, 1], ["review", 10, 20, 20, 0]]
    assert [own["weights"]] == [change.weights for change in memory.weight_history()] == [memory.weights]
    assert memory_of(store, domain="review").weight_history() == []
    assert [note.text for note in list_notes(store, "tester")] == ["Only a note."]
