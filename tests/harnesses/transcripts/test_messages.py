from eidos.harnesses.transcripts.messages import items_of


def asking(*ids):
    calls = [{"id": id, "function": {"name": "lookup", "arguments": {"n": n}}} for n, id in enumerate(ids)]
    return {"role": "assistant", "content": "Let me look.", "tool_calls": calls}


def answers(*ids):
    return [{"role": "tool", "tool_call_id": id, "content": f"answer {n}"} for n, id in enumerate(ids)]


def pairs(messages):
    return [(step.input["n"], step.output) for step in items_of(messages)]


def test_results_find_their_calls_by_id():
    assert pairs([asking("a", "b"), *answers("b", "a")]) == [(1, "answer 0"), (0, "answer 1")]


def test_results_go_by_order_where_ids_are_missing_or_repeat():
    for id in ("", "same"):
        assert pairs([asking(id, id), *answers(id, id)]) == [(0, "answer 0"), (1, "answer 1")]


def test_words_on_the_way_to_a_call_are_no_answer():
    assert items_of([{"role": "system", "content": "Be brief"}, asking("a")]) == []
