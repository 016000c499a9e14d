import pytest

from eidos.core.steps import Prompt, Stop
from tests.support.transcripts import START, claude_rows, ran, read, story, write


def items_of(tmp_path, rows):
    (thread,), skipped = read(write(tmp_path / "a.jsonl", rows))
    assert skipped == []
    return thread.items


@pytest.mark.parametrize(
    ("content", "is_error", "fields", "expected"),
    [
        ("Exit code 3\nboom", True, {}, (3, "error")),
        ("Exit code 3\nprinted by a script", False, {}, (0, "ok")),
        ("Blocked by a rule", True, {"toolDenialKind": "rule"}, (None, "denied")),
        ("The user doesn't want to proceed with this tool use.", True, {}, (None, "denied")),
        ("[Request interrupted by user for tool use]", True, {}, (None, "interrupted")),
        ("Exit code 143\nCommand timed out after 2m 0s", True, {}, (143, "timeout")),
        ("", False, {"toolUseResult": {"exitMeaning": "No matches"}}, (None, "unknown")),
        ("", False, {"toolUseResult": {"backgroundTaskId": "b1"}}, (None, "unknown")),
        ("", False, {"toolUseResult": {"timedOutAfterMs": 1000}}, (None, "timeout")),
    ],
)
def test_only_a_known_exit_code_is_one(tmp_path, content, is_error, fields, expected):
    *rows, result = claude_rows("a", story(ran("make")))
    result["message"]["content"][0] |= {"content": content, "is_error": is_error}
    (step,) = items_of(tmp_path, [*rows, result | fields])
    assert (step.exit_code, step.status) == expected


def test_what_the_harness_wrote_is_no_prompt(tmp_path):
    texts = ("A skill's text", "<command-name>/clear</command-name>", "<system-reminder>x</system-reminder>Go on")
    _, meta, *rows = claude_rows("a", [Prompt(text, START + at) for at, text in enumerate(texts)])
    assert [item.text for item in items_of(tmp_path, [meta | {"isMeta": True}, *rows])] == ["Go on"]


def test_an_answer_after_a_hook_sent_the_agent_back_is_a_revision(tmp_path):
    rows = claude_rows("a", story("Fix it", "Done.", "Stop hook feedback: run the tests", "Now done."))
    assert [item.revised for item in items_of(tmp_path, rows) if isinstance(item, Stop)] == [False, True]


def test_a_subagent_is_a_thread_of_its_session_and_its_task_is_no_prompt(tmp_path):
    inner = [row | {"isSidechain": True, "agentId": "x"} for row in claude_rows("a", story("Look", ran("ls")))]
    (main, sub), _ = read(write(tmp_path / "a.jsonl", claude_rows("a", story("Hi", "Hello")) + inner))
    assert (main.session.thread, sub.session.id, sub.session.thread) == ("", "a", "x")
    assert [item.command for item in sub.items] == ["ls"]


def test_a_row_that_compaction_wrote_again_counts_once(tmp_path):
    rows = claude_rows("a", story(ran("make")))
    assert len(items_of(tmp_path, rows + rows)) == 1
