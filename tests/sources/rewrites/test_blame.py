import pytest

from eidos.sources.rewrites.blame import SIGNS, find_blame, narrowest_exception
from eidos.sources.rewrites.rules import Rule

BUN = Rule("npm install", "bun install", "*")


@pytest.mark.parametrize("sign", SIGNS, ids=lambda sign: sign.example)
def test_each_sign_blames_its_example(sign):
    rule = Rule("old", f"{sign.program or 'bun'}", "*")
    assert find_blame(rule, ["audit", "--offline"], f"working\n\x1b[31m{sign.example}\r\n", 1).cause == sign.cause


@pytest.mark.parametrize(
    ("output", "exit_code", "exception"),
    [
        ("error: unknown flag --offline", 1, "npm install --offline"),
        ("bun: unrecognized option '--omit=dev'", 2, "npm install --omit"),
        ("bash: Zeile 12: bun: Kommando nicht gefunden.", 127, "npm install"),
        ("error: workspaces are not supported by bun", 1, "npm install"),
    ],
)
def test_the_exception_is_as_narrow_as_the_output_allows(output, exit_code, exception):
    assert find_blame(BUN, ["left-pad", "--omit=dev", "--offline"], output, exit_code).exception == exception


def test_a_module_that_the_replacement_needs_can_be_missing():
    rule = Rule("pytest", "python3 -m pytest", "*")
    assert find_blame(rule, [], "/usr/bin/python3: No module named pytest", 1).cause == "missing"
    assert find_blame(rule, [], "ModuleNotFoundError: No module named 'shop'", 1) is None


@pytest.mark.parametrize(
    "output",
    [
        "",
        "1 fail\n12 pass",
        "FAILED test_unsupported_modes --offline",
        "error: GET left-pad - 404",
        "sh: 1: tsc: not found",
        "bash: debun: command not found",
        "error: unknown option --other",
        "tsc: unknown option --offline",
        "usage: tool.py [-h]\nerror: unrecognized arguments: --offline",
        'error: unknown option --offline\nerror: script "build" exited with code 1',
        "warn: bun does not support nested overrides\nerror: no network",
        "TypeError: unsupported operand in bundle.js",
    ],
)
def test_other_failures_are_not_the_rewrites(output):
    assert find_blame(BUN, ["--offline"], output, 1) is None


def test_an_exception_of_unknown_cause_holds_only_plain_words():
    assert narrowest_exception(BUN, ["sharp", "zod", "--omit=dev"]) == "npm install sharp --omit"
    assert narrowest_exception(BUN, ["$(cat list)", "-D"]) == "npm install -D"
