import pytest
from hypothesis import given
from hypothesis import strategies as st

from eidos.config.judge import CHECK_KINDS
from eidos.evidence.runners.formats import BREAKDOWNS, FORMATS
from eidos.evidence.runners.summaries import _matches, breakdown_of, summary_of, without_colour
from eidos.evidence.runners.tools import TOOLS, tool_of


def test_every_format_reads_its_own_example():
    for one in (*FORMATS, *BREAKDOWNS):
        assert _matches(f"before\n  {one.example}\r\nafter", [one], {one.cue}), one.example
    for one in FORMATS:
        assert all(summary_of(one.example, kind).result == one.says for kind in one.kinds if one.says), one.example
    assert {breakdown_of(one.example).result for one in BREAKDOWNS} == {"errored"}


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("== 1 failed, 20 passed, 2 skipped in 0.21s ==", ("failed", 20, 1, 2)),
        ("Ran 9 tests in 0.1s\n\nFAILED (failures=1, errors=2)", ("failed", 6, 3, 0)),
        ("Ran 0 tests in 0.000s\n\nOK", ("empty", 0, 0, 0)),
        ("Tests:  2 failed, 8 passed, 10 total", ("failed", 8, 2, 0)),
        ("  12 passing (40ms)\n  2 failing", ("failed", 12, 2, 0)),
        ("test result: ok. 5 passed; 0 failed; 1 ignored\ntest result: ok. 2 passed; 0 failed", ("passed", 7, 0, 1)),
        ("[INFO] Tests run: 9, Failures: 0, Errors: 0, Skipped: 1\n[INFO] BUILD SUCCESS", ("passed", 8, 0, 1)),
        ("9 examples, 1 failure, 2 pending", ("failed", 6, 1, 2)),
        ("Failed!  - Failed: 1, Passed: 7, Skipped: 0, Total: 8", ("failed", 7, 1, 0)),
        ("3 failed, 10 passed", ("failed", 10, 3, 0)),
    ],
)
def test_counts_are_read(output, expected):
    summary = summary_of(output, "tests")
    assert (summary.result, summary.passed, summary.failed, summary.skipped) == expected


def test_every_tool_is_recognised_by_its_name():
    assert [name for name, tool in TOOLS.items() if tool_of(name.split()) != tool] == []


_PIECES = [word for one in FORMATS for word in one.example.split(" ")] + ["\n", "\x1b[31m", "9" * 5000, "\ud800", "٣"]


@given(st.lists(st.sampled_from(_PIECES), max_size=60), st.sampled_from(CHECK_KINDS))
def test_any_output_gives_a_bounded_summary_or_none(pieces, kind):
    output = without_colour(" ".join(pieces))
    for summary in filter(None, (summary_of(output, kind), breakdown_of(output))):
        assert len(summary.line) <= 600
        assert summary.result != "passed" or not summary.failed
