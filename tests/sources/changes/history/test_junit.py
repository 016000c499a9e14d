import subprocess
import sys

import pytest

from tests.support.repositories import Repo

PAY = "def total(order):\n    return order.price  # type: ignore\n"
SHIP = "def send(order):\n    return order  # type: ignore\n"
TESTS = "import pay, ship\n\ndef test_checkout():\n    pay.total(1)\n\ndef test_send():\n    ship.send(1)\n"


@pytest.fixture
def change(cli):
    """The id of a judged change with a finding in each of two files, and a model's objection to all of it."""
    Repo().stage({"pay.py": PAY, "ship.py": SHIP, "test_shop.py": TESTS})
    return cli.json("judge", "--staged", "--with", "-", stdin='{"model": "m", "verdict": "improve"}')["id"]


def report(name="test_checkout", trace="pay.py:2: AttributeError", tag="failure"):
    return f'<testsuite><testcase name="{name}" classname="test_pay"><{tag}>{trace}</{tag}></testcase></testsuite>'


def borne_out(cli, text, *id):
    settled = cli.json("observe", *id, "--junit", "-", stdin=text)["predictions"]
    assert all(one["accuracy"] == 1 for one in settled)
    return sorted(one["evidence"].get("path") or one["name"] for one in settled)


def test_a_failure_from_the_real_pytest_settles_the_finding_at_its_line_once(cli, change):
    subprocess.run([sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--junitxml=r.xml"], capture_output=True)
    first, again = (cli.json("observe", "--junit", "r.xml") for _ in range(2))
    assert (first["tests"], first["failures"]) == (2, 1)
    assert [(one["evidence"]["path"], one["accuracy"]) for one in first["predictions"]] == [("pay.py", 1)]
    assert again["predictions"] == []


@pytest.mark.parametrize(
    ("text", "settled"),
    [
        (report(tag="error"), ["pay.py"]),
        (report(trace='\x1b[31m  File "C:\\shop\\pay.py", line 2, in total'), ["pay.py"]),
        (report("test_total[empty]", "assert 1 == 2"), ["pay.py"]),
        (report(trace="pay.py:90: KeyError"), []),
        (report(trace="repay.py:2: KeyError"), []),
        (report(tag="skipped"), []),
    ],
    ids=["an error", "a Windows frame", "the test's name", "far away", "another file", "skipped"],
)
def test_a_failure_must_point_at_the_finding(cli, change, text, settled):
    assert borne_out(cli, text) == settled


def test_a_finding_that_was_followed_is_not_borne_out(cli, change):
    Repo().stage({"pay.py": ("  # type: ignore", "")})
    assert borne_out(cli, report()) == []


def test_a_verdict_on_the_whole_change_is_settled_only_where_the_change_is_named(cli, change):
    assert borne_out(cli, report(trace="")) == []
    assert borne_out(cli, report(trace=""), change) == ["objection"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<testsuite>", "not valid XML"),
        ("<html/>", "not a JUnit report"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><a/>', "entities"),
    ],
)
def test_a_report_that_cannot_be_used_names_the_cause(cli, text, cause):
    assert cause in cli("observe", "--junit", "-", stdin=text, status=2).output


def test_an_unknown_change_is_bad_input(cli, change):
    assert "no judged change" in cli("observe", "nope", "--junit", "-", stdin=report(), status=2).output


@pytest.mark.parametrize(
    ("attempts", "settled"),
    [(("failure", ""), []), (("", "failure"), ["pay.py"]), (("failure", "skipped"), ["pay.py"])],
)
def test_a_test_that_is_listed_for_each_attempt_has_failed_unless_the_last_passed(cli, change, attempts, settled):
    results = (f"<{tag}>pay.py:2: boom</{tag}>" if tag else "" for tag in attempts)
    cases = "".join(f'<testcase classname="shop" name="TestCheckout">{result}</testcase>' for result in results)
    assert borne_out(cli, f"<testsuites><testsuite>{cases}</testsuite></testsuites>") == settled


def test_an_error_of_a_whole_suite_counts_as_a_failure(cli, change):
    assert borne_out(cli, '<testsuite name="shop"><error>at ship.py:2</error></testsuite>') == ["ship.py"]
