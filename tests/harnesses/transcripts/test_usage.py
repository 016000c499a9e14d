"""Each response's tokens count once, on a step or a stop."""

from eidos.core.steps import Prompt
from tests.support.transcripts import VERSIONS, atif_rows, claude_rows, codex_rows, ran, read, story, write

ITEMS = story("Build it", ran("make"), "Built.")


def usage_in(rows, tmp_path):
    (thread,), _ = read(write(tmp_path / "a.jsonl", rows))
    spent = [item for item in thread.items if not isinstance(item, Prompt)]
    return [(item.model, item.input_tokens, item.cached_tokens, item.output_tokens) for item in spent]


def test_claude_repeats_a_responses_usage_in_each_of_its_rows(tmp_path):
    rows = claude_rows("a", ITEMS)
    rows.insert(2, {**rows[2], "uuid": "words", "message": {"content": "I will build.", "stop_reason": "tool_use"}})
    for place, id, output in ((2, "m1", 4), (3, "m1", 30), (5, "m2", 7)):
        usage = {"input_tokens": 2, "cache_creation_input_tokens": 8, "cache_read_input_tokens": 500}
        rows[place]["message"] |= {"id": id, "model": f"model-{id}", "usage": {**usage, "output_tokens": output}}
    assert usage_in(rows, tmp_path) == [("model-m1", 10, 500, 30), ("model-m2", 10, 500, 7)]


def test_codex_tells_of_a_response_in_two_ways_and_again(tmp_path):
    rows, usage = codex_rows("a", ITEMS), {"input_tokens": 100, "cached_input_tokens": 60, "output_tokens": 9}

    def told(id, total):
        info = {"total_token_usage": {"total_tokens": total}, "last_token_usage": usage}
        count = {"type": "event_msg", "payload": {"type": "token_count", "info": info}}
        record = {"type": "token_usage_record", "payload": {"response_id": id, "model": "m", "usage": usage}}
        return [count, record, count, record]

    assert usage_in([*rows[:3], *told("r1", 109), *rows[3:], *told("r2", 218)], tmp_path) == [("m", 40, 60, 9)] * 2


def test_gemini_counts_thoughts_as_output(tmp_path):
    rows = VERSIONS["gemini"].rows("a", ITEMS)
    tokens = {"input": 100, "cached": 60, "output": 5, "thoughts": 4, "tool": 1}
    rows = [row | {"model": "m", "tokens": tokens} if row.get("type") == "gemini" else row for row in rows]
    assert usage_in(rows, tmp_path) == [("m", 41, 60, 9)] * 2


def test_a_trajectorys_prompt_tokens_hold_the_cached_ones(tmp_path):
    (run,) = atif_rows("a", ITEMS)
    run["steps"][1] |= {
        "model_name": "m",
        "metrics": {"prompt_tokens": 100, "cached_tokens": 60, "completion_tokens": 9},
    }
    assert usage_in([run], tmp_path) == [("m", 40, 60, 9), ("m", 0, 0, 0)]
