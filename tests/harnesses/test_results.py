import pytest

from eidos.harnesses.calls import call_step, with_result
from eidos.harnesses.fields import DEEPEST
from eidos.harnesses.results import NOTICES, read_result


@pytest.mark.parametrize(
    ("result", "code", "status"),
    [
        ("<returncode>2</returncode>\n<output>\nboom</output>", 2, "error"),
        ("boom\n[Command finished with exit code 1]", 1, "error"),
        ({"stdout": "", "stderr": "boom", "returncode": "3"}, 3, "error"),
        ([{"type": "text", "text": "Exit code 4\nboom"}], 4, "error"),
        ("Exit code: 124\nOutput:\ncommand timed out after 10000 milliseconds", 124, "timeout"),
        ("Output: (empty)\nSignal: 9\nProcess Group PGID: 7", None, "unknown"),
        ("it logs\nExit code: 1\nand goes on", None, "unknown"),
        ("error: it says so, but nobody knows", None, "unknown"),
    ],
)
def test_only_an_envelope_gives_a_shell_calls_exit_code(result, code, status):
    assert read_result(result, "shell")[1:3] == (code, status)


@pytest.mark.parametrize(
    ("result", "status"),
    [("Error: no such user", "error"), ('{"error": "x"}', "error"), ('{"error": null}', "ok"), ("Errors: 0", "ok")],
)
def test_another_tool_fails_by_saying_so(result, status):
    assert read_result(result, "other").status == status


@pytest.mark.parametrize("opening", NOTICES)
def test_a_notice_stands_for_a_result_unless_the_command_printed_it(opening):
    assert read_result(f"{opening} ...", "shell", error=True).status == NOTICES[opening]
    assert read_result(f"{opening} ...", "shell", exit_code=0).status == "ok"


def test_what_is_nested_past_the_limit_is_cut_off():
    deep = {}
    for _ in range(5000):
        deep = {"a": deep}
    step = with_result(call_step("query", deep, 0), deep)
    assert str(step.input).count("{") == step.output.count("{") == DEEPEST


def test_geminis_notice_and_a_hooks_context_do_not_hide_the_exit_code():
    body = "Output: no\nExit Code: 2\nProcess Group PGID: 7"
    long = f"Output too large. Showing first 8,000 characters.\n<untrusted_context>\n{body}\n</untrusted_context>"
    for output in (long, f"{body}\n\n<hook_context>{'Advice. ' * 99}</hook_context>"):
        assert read_result(output, "shell")[:2] == ("no", 2)
