from tests.support.transcripts import atif_rows, ran, read, story, write


def test_context_that_was_copied_from_an_earlier_run_is_not_read_again(tmp_path):
    (run,) = atif_rows("a", story(ran("old"), ran("new")))
    run["steps"][0]["is_copied_context"] = True
    (thread,), _ = read(write(tmp_path / "a.json", [run]))
    assert [step.command for step in thread.items[:-1]] == ["new"]


def test_a_run_that_was_cut_off_ends_unfinished_and_its_last_call_has_no_result(tmp_path):
    (run,) = atif_rows("a", story(ran("make")))
    del run["steps"][0]["observation"]
    ((_, (step, stop), *_),), _ = read(write(tmp_path / "a.json", [run | {"extra": {"finished": False}}]))
    assert (step.status, step.exit_code, stop.finished) == ("unknown", None, False)


def test_a_subagents_run_is_a_thread_of_the_session(tmp_path):
    (run,) = atif_rows("a", story("Go", "Done"))
    threads, _ = read(write(tmp_path / "a.json", [run | {"subagent_trajectories": atif_rows("b", story(ran("ls")))}]))
    assert [(thread.session.id, thread.session.thread) for thread in threads] == [("a", ""), ("a", "b")]


def test_a_source_may_be_in_any_case_and_an_unknown_one_is_counted(tmp_path):
    (run,) = atif_rows("a", story(ran("make"), ran("just")))
    run["steps"][0]["source"], run["steps"][1]["source"] = "Agent", "oracle"
    (thread,), skipped = read(write(tmp_path / "a.json", [run]))
    assert (thread.items[0].command, skipped) == ("make", ["a step's source is not system, user or agent"])


def test_harbors_copies_keep_what_each_harness_said_of_the_exit_code(tmp_path):
    (run,) = atif_rows("s", story("Build", ran("make"), ran("make")))
    claude, codex = run["steps"][1:]
    claude["observation"]["results"][0]["extra"] = {"tool_result_is_error": False}
    codex["observation"]["results"][0]["extra"] = {}
    codex["extra"] = {"tool_call_details": {"call_2": {"metadata": {"exit_code": 4}}}}
    run["agent"]["extra"]["cwds"] = ["/app/src", "/app"]
    (thread,), _ = read(write(tmp_path / "a.json", [run]))
    assert (thread.session.cwd, [step.exit_code for step in thread.items[1:3]]) == ("/app", [0, 4])
