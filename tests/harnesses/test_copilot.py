"""A stop's answer comes from a transcript that is written after the hook has started."""

from types import SimpleNamespace

import pytest

from eidos.harnesses import copilot
from tests.support.transcripts import write

STAMP = 1_700_000_000_123
PROMPT = {"type": "user.message", "data": {"content": "Fix it"}}
EARLIER = {"type": "assistant.message", "data": {"content": "Hello."}}
ANSWER = {"type": "assistant.message", "data": {"content": "All tests pass."}}
OWN_ROW = {"type": "hook.start", "data": {"input": {"timestamp": STAMP}}}


@pytest.mark.parametrize(
    ("at_first", "lag", "at_last", "answer", "wait"),
    [
        ([EARLIER], 0.1, [EARLIER, PROMPT, ANSWER, OWN_ROW], "All tests pass.", 0.1),
        (None, 0.1, [PROMPT, ANSWER, OWN_ROW], "All tests pass.", 0.1),
        ([PROMPT], 2.0, [PROMPT, ANSWER, OWN_ROW], "All tests pass.", 2.0),
        ([PROMPT], 0.1, [PROMPT, ANSWER], "All tests pass.", 0.6),
        ([PROMPT], 0.1, [PROMPT, OWN_ROW], "", 0.1),
        ([PROMPT], 60.0, [PROMPT, ANSWER, OWN_ROW], "", 3.0),
    ],
    ids=["an earlier answer", "no file yet", "a busy machine", "no row for hooks", "no answer", "never written"],
)
def test_a_stop_waits_for_its_answer(tmp_path, monkeypatch, at_first, lag, at_last, answer, wait):
    file, slept = tmp_path / "events.jsonl", []
    if at_first:
        write(file, at_first)

    def sleep(seconds):
        slept.append(seconds)
        if sum(slept) >= lag:
            write(file, at_last)

    monkeypatch.setattr(copilot, "time", SimpleNamespace(sleep=sleep, monotonic=lambda: sum(slept)))
    stop = copilot.HARNESS.item("stop", {"transcriptPath": str(file), "timestamp": STAMP}, 1.0)
    assert (stop.text, sum(slept)) == (answer, pytest.approx(wait, abs=0.03))
