from tests.support.transcripts import copilot_rows, ran, read, story, write


def test_a_result_is_read_without_a_hooks_advice_and_with_its_tokens(tmp_path):
    rows = copilot_rows("s", story(ran("make", "no rule", 2)))
    rows[2]["data"]["result"]["content"] += '\n\nTool "bash" succeeded. Additional guidance from hooks:\nUse just'
    usage = {"model": "m", "inputTokens": 100, "cacheReadTokens": 90, "outputTokens": 3}
    rows.insert(1, {"type": "session.usage_record", "data": {"usage": usage}})
    (step,) = read(write(tmp_path / "events.jsonl", rows))[0][0].items
    assert (step.output, step.exit_code, step.input_tokens, step.cached_tokens) == ("no rule", 2, 10, 90)


def test_a_subagents_denied_call_is_in_its_own_thread(tmp_path):
    rows = copilot_rows("s", story("Build", ran("make")))
    rows[3]["data"] = {**rows[2]["data"], "success": False, "error": {"code": "denied", "message": "No"}}
    rows[2]["agentId"] = rows[3]["agentId"] = "a7"
    main, subagent = read(write(tmp_path / "events.jsonl", rows))[0]
    assert (len(main.items), subagent.session.thread, subagent.items[0].status) == (1, "a7", "denied")
