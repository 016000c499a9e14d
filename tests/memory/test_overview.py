from eidos.memory.overview import agents, describe, list_notes, look_up, profiles_of, weights_over_time
from tests.support.memories import memory_of, rate_recalls
from tests.support.stores import events_of


def test_each_agent_and_domain_is_summed_up(memory, store):
    memory_of(store, "tester").remember("Only a note.")
    rate_recalls(memory, 10)
    memory.sleep()
    rate_recalls(memory_of(store, domain="review"), 2)
    assert agents(store) == ["builder", "tester"]
    own, review = describe(profiles_of(store, "builder"))
    counts = [[one[name] for name in ("domain", "memories", "feedback", "waiting", "cycles")] for one in (own, review)]
    assert counts == [[None, 10, 120, 20, 1], ["review", 10, 20, 20, 0]]
    assert [own["weights"]] == [change.weights for change in weights_over_time(store, "builder")] == [memory.weights]
    assert weights_over_time(store, "builder", "review") == []
    assert [note.text for note in list_notes(store, "tester")] == ["Only a note."]


def test_a_look_up_sees_nothing_written_later_and_records_nothing(memory, store, clock):
    early, at = memory.remember("Staging needs the VPN."), clock()
    memory.remember("Staging is down.")
    before = events_of(store)
    assert [one.id for one in look_up(store, "builder", "staging", at)] == [early.id]
    assert events_of(store) == before
