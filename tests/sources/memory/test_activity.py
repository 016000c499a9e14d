from tests.support.memories import rate_recalls


def test_a_sleep_that_is_due_runs_at_the_next_write_and_not_at_a_recall(memory, clock):
    rate_recalls(memory, 10)
    memory.remember("Not due yet.")
    clock.skip(1)
    memory.recall("deploy")
    assert memory.weight_history() == []
    memory.remember("Due now.")
    assert [change.reason for change in memory.weight_history()] == ["adapted"]
