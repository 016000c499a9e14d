import pytest

from eidos.evidence import errors


def test_a_signature_keeps_only_what_does_not_vary():
    one = errors.signature("error: cannot open '/tmp/a1/x.db' (job 8f3c, line 12)")
    assert one == errors.signature("error: cannot open '/srv/y.db' (job 77aa, line 9001)")
    assert one != errors.signature("error: cannot lock '/srv/y.db' (job 77aa, line 9001)")


@pytest.mark.parametrize(
    ("output", "line"),
    [
        ("ERROR: usage: tool [options]\ntool: error: no such flag", "tool: error: no such flag"),
        ("warning: old\nfatal: bad revision x\nmake: *** [all] Error 1", "fatal: bad revision x"),
        ("a\nb\nc\nd\ne\nall is not lost", ""),
    ],
)
def test_the_error_line_is_the_one_that_names_a_cause(output, line):
    assert errors.error_line(output) == line


def test_a_checks_cause_is_neither_its_banner_nor_its_count():
    output = "___ ERROR at setup of test_a ___\nE   fixture 'db' was not found\n=== 1 error in 0.1s ==="
    assert errors.cause_line(output) == "fixture 'db' was not found"
