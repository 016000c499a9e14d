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


@pytest.mark.parametrize("example", [example for *_, example in errors.ECHOES])
def test_a_line_that_only_echoes_a_failure_is_never_its_cause(example):
    assert errors.error_line(f"{example}\nerror: the key has expired") == "error: the key has expired"
    assert errors.is_echo(example)


@pytest.mark.parametrize("example", [example for *_, example in errors.WORK])
def test_each_form_of_ordinary_work_is_recognised(example):
    assert errors.is_work(example)


@pytest.mark.parametrize(
    "output",
    [
        "error: failed to get `serde`\n\nCaused by:\n  the proxy is down\n",
        'Exception in thread "main" a.StartException: no start\n\tat a.B.c(B.java:3)\nCaused by: the proxy is down',
        "FAILURE: Build failed.\n\n* What went wrong:\nCould not configure ':app'.\n> the proxy is down\n\n* Try:",
    ],
)
def test_a_root_cause_is_preferred_to_the_failure_that_it_led_to(output):
    assert errors.error_line(output) == "the proxy is down"
