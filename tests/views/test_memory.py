from eidos.sources.memory.sleep import sleepers
from eidos.views.memory import describe, list_notes, memory_count, profiles_of
from tests.support.memories import Clock, memory_of, rate_recalls


def test_each_agent_and_domain_is_summed_up(store):
    store.clock = Clock()
    memory = memory_of(store)
    memory_of(store, "tester").remember("Only a note.")
    rate_recalls(memory, 10)
    memory.sleep()
    rate_recalls(memory_of(store, domain="review"), 2)
    assert [one.agent for one in sleepers(store)] == ["builder", "tester"]
    own, review = describe(profiles_of(store, "builder"))
    counts = [[one[name] for name in ("domain", "memories", "feedback", "waiting", "cycles")] for one in (own, review)]
    assert counts == [[None, 10, 120, 20, 1], ["review", 10, 20, 20, 0]]
    assert [own["weights"]] == [change.weights for change in memory.weight_history()] == [memory.weights]
    assert memory_of(store, domain="review").weight_history() == []
    assert [note.text for note in list_notes(store, "tester")] == ["Only a note."]


def test_an_expired_note_is_not_counted_even_before_a_sleep(store):
    store.clock = Clock()
    memory = memory_of(store)
    memory.remember("The freeze lasts a day.", expires_at=store.clock() + 86_400)
    memory.remember("Staging needs the VPN.")
    assert memory_count(store, "builder") == 2
    store.clock.skip(2)
    assert memory_count(store, "builder") == 1
