import pytest

from tests.support.transcripts import pi_rows, ran, read, story, write


@pytest.mark.parametrize(
    ("output", "status"),
    [
        ("slow\n\nCommand timed out after 5 seconds", "timeout"),
        ("Command aborted", "interrupted"),
        ("Eidos stopped this call once. Use `just`.", "denied"),
        ("bad\n\nCommand exited with code 3\n<hook_context>\nAdvice\n</hook_context>", "error"),
    ],
)
def test_a_failure_is_told_by_its_last_line_before_any_advice(output, status, tmp_path):
    rows = pi_rows("s", story(ran("make", code=1)))
    rows[1]["message"] |= {"model": "m", "usage": {"input": 5, "cacheWrite": 2, "cacheRead": 90, "output": 3}}
    rows[2]["message"]["content"][0]["text"] = output
    (step,) = read(write(tmp_path / "s.jsonl", rows))[0][0].items
    assert (step.status, "Advice" in step.output) == (status, False)
    assert (step.model, step.input_tokens, step.cached_tokens, step.output_tokens) == ("m", 7, 90, 3)
