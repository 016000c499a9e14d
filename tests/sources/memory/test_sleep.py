from tests.support.memories import memory_of, rate_recalls, recalled


def test_adaptation_waits_for_the_hundredth_rating_and_uses_each_once(memory):
    rate_recalls(memory, 9)
    recall = memory.recall("deploy")
    memory.feedback(recall.id, {one.id: "neutral" for one in recall.results[:9]})
    assert memory.sleep().adapted == []
    memory.feedback(recall.id, {recall.results[9].id: "neutral"})
    assert [len(memory.sleep().adapted) for _ in range(2)] == [1, 0]


def test_duplicates_merge_into_the_latest_and_near_misses_stay(memory):
    for text in ("The limit is 10 a second.", "the  limit is 10 a second", "The limit is 100 a second."):
        memory.remember(text)
    assert [memory.sleep().merged for _ in range(2)] == [1, 0]
    assert [note.state for note in memory.notes()] == ["active", "active", "merged"]


def test_a_merge_keeps_what_feedback_taught_about_the_earlier_copy(memory):
    first = memory.remember("Connect to the VPN first.")
    memory.feedback(memory.recall("staging hangs").id, {first.id: "positive"})
    latest = memory.remember(first.text)
    assert memory.sleep().merged == 1
    (result,) = memory.recall("staging hangs").results
    assert (result.id, result.contributions["frequency"]) == (latest.id, 0.2 * (2 / 5))


def test_a_short_reply_in_another_thread_is_no_duplicate(memory):
    for thread in ("one", "two"):
        memory.remember("Yes, do.", thread=thread)
    assert memory.sleep().merged == 0


def test_a_passing_copy_does_not_take_a_lasting_note_with_it(memory, clock):
    memory.remember("Staging needs the VPN.")
    memory.remember("Staging needs the VPN.", expires_at="2025-03-02")
    assert memory.sleep().merged == 1
    clock.skip(2)
    assert recalled(memory, "staging") == ["Staging needs the VPN."]


def test_a_stale_note_is_archived_ranks_lower_and_returns_when_it_helps(memory):
    old = memory.remember("The build is slow.", created_at="2023-01-01")
    new = memory.remember("The build is fast.")
    assert memory.sleep().archived == 1
    recall = memory.recall("build")
    assert [one.id for one in recall.results] == [new.id, old.id]
    memory.feedback(recall.id, {old.id: "positive"})
    assert memory.sleep().archived == 0
    assert {note.state for note in memory.notes()} == {"active"}


def test_an_old_note_that_much_rests_on_is_not_archived(memory):
    for n in range(4):
        memory.remember(f"Rule {n} is in setup.cfg, tox.ini and the CI file.", created_at="2023-01-01")
        memory.remember(f"Rule {n} is in setup.cfg, tox.ini and the CI file.", created_at="2023-01-02")
    memory.remember("Something new.")
    assert memory.sleep().archived == 0


def test_a_memory_that_is_merely_not_in_use_stays_whole(store, clock):
    memory = memory_of(store, archive_after_days=1)
    memory.remember("The build is slow.")
    clock.skip(900)
    assert memory.sleep().archived == 0


def test_letter_case_tells_options_and_paths_apart(memory):
    for text in ("Run git branch -d old", "Run git branch -D old", "Edit src/App.ts now", "Edit src/app.ts now"):
        memory.remember(text)
    assert memory.sleep().merged == 0
