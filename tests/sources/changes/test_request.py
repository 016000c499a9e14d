"""`eidos judge` on a diff, on what is staged, and on a range."""

import os
from pathlib import Path

import pytest

from tests.support.repositories import SWALLOW, Repo, module

BREAKPOINT = "    breakpoint()"
DIFF = f"--- a/pay.py\n+++ b/pay.py\n@@ -1,2 +1,3 @@\n def pay(order):\n+{BREAKPOINT}\n     return order\n"


@pytest.fixture
def repo():
    repo = Repo()
    repo.commit("Start", {"pay.py": module("pay"), "ship.py": module("ship")})
    return repo


def found(verdict):
    return [(one["pattern"], one["path"], one["line"]) for one in verdict["findings"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_diff_needs_no_repository_however_it_was_saved(cli, encoding, newline):
    Path("change.diff").write_text(DIFF, encoding=encoding, newline=newline)
    verdict = cli.json("judge", "--diff", "change.diff")
    assert (verdict["verdict"], found(verdict)) == ("revise", [("debugger", "pay.py", 2)])
    assert verdict["scores"] == {"correctness": 1, "tests": 1, "safety": 1, "maintainability": 0.4}


def test_the_text_gives_the_verdict_the_place_and_the_line(cli):
    text = cli("judge", "--diff", "-", stdin=DIFF).stdout
    assert text.startswith("Revise: 1 finding.\n\npay.py:2: ")
    assert "+ breakpoint()" in text


def test_only_what_is_staged_is_judged_from_any_folder(cli, repo):
    repo.stage({"src/tax.py": module("tax", BREAKPOINT)})
    Path("ship.py").write_text(module("ship", BREAKPOINT))
    os.chdir("src")
    assert found(cli.json("judge", "--staged")) == [("debugger", "src/tax.py", 6)]


@pytest.mark.parametrize(
    ("asked", "patterns"),
    [
        (("main..HEAD",), {"debugger", "error-swallowed"}),
        (("main...work",), {"debugger", "error-swallowed"}),
        (("--range", "main.."), {"debugger", "error-swallowed"}),
        (("--range", "HEAD"), {"error-swallowed"}),
    ],
)
def test_a_range_is_what_its_branch_changed(cli, repo, asked, patterns):
    repo.git("branch", "work")
    repo.commit("Move on", {"tax.py": module("tax", "    total = tax(order)  # type: ignore")})
    repo.git("checkout", "-q", "work")
    repo.commit("Look inside", {"pay.py": module("pay", BREAKPOINT)})
    repo.commit("Charge", {"ship.py": module("ship", *SWALLOW)})
    assert {one[0] for one in found(cli.json("judge", *asked))} == patterns


@pytest.mark.parametrize(
    ("extra", "statuses"), [(("    tax(order)",), (0, 0, 0)), (SWALLOW, (0, 1, 0)), ((BREAKPOINT,), (0, 1, 1))]
)
def test_the_exit_status_is_1_only_from_the_level_asked_for(cli, repo, extra, statuses):
    repo.stage({"pay.py": module("pay", *extra)})
    for gate, status in zip([(), ("--fail-on", "verify"), ("--fail-on", "revise")], statuses, strict=True):
        assert cli.json("judge", "--staged", *gate, status=status)["scores"]


def test_an_empty_change_is_accepted_and_says_so(cli, repo):
    for asked in (("--staged",), ("HEAD..HEAD",), ("--diff", "-")):
        verdict = cli.json("judge", *asked, stdin="\n")
        assert (verdict["verdict"], verdict["notes"]) == ("accept", ["the change is empty"])


def test_a_binary_file_is_named_as_not_judged(cli, repo):
    repo.stage({"logo.png": b"\x89PNG\0", "pay.py": module("pay", BREAKPOINT)})
    verdict = cli.json("judge", "--staged")
    assert (found(verdict), verdict["notes"]) == ([("debugger", "pay.py", 6)], ["1 binary file not judged"])


def test_a_rename_or_new_line_endings_bring_no_old_faults_to_light(cli, repo):
    test = "def test_pay():\n    assert pay(1) == 2\n"
    repo.commit("Add", {"tests/test_pay.py": test, "pay.py": module("pay", *SWALLOW)})
    repo.stage({"tests/test_pay.py": None, "tests/test_billing.py": test})
    repo.stage({"pay.py": module("pay", *SWALLOW).replace("\n", "\r\n")})
    assert found(cli.json("judge", "--staged")) == []


@pytest.mark.parametrize(("newline", "encoding"), [("\r\n", "utf-8"), ("\n", "latin-1")])
def test_a_file_with_an_odd_name_and_odd_bytes_is_judged(cli, repo, newline, encoding):
    repo.stage({"my é [1].py": module("tax", BREAKPOINT, "    # café").replace("\n", newline).encode(encoding)})
    assert found(cli.json("judge", "--staged")) == [("debugger", "my é [1].py", 6)]


def test_lines_that_were_often_fixed_are_a_finding(cli, repo):
    for old, new in (("pay_stage(3,", "pay_stage(30,"), ("pay_stage(30,", "pay_stage(31,")):
        repo.commit("Fix the stage", {"pay.py": (old, new)})
    repo.stage({"pay.py": ("pay_stage(31,", "pay_stage(32,")})
    assert found(cli.json("judge", "--staged")) == [("often-fixed", "pay.py", 5)]


def test_a_shallow_clone_says_what_is_missing(cli, repo, tmp_path):
    repo.commit("More", {"tax.py": module("tax")})
    repo.git("clone", "-q", "--depth=1", repo.folder.as_uri(), tmp_path / "clone")
    os.chdir(tmp_path / "clone")
    assert any("shallow" in note for note in cli.json("judge", "--staged")["notes"])
    for revisions in ("HEAD", "HEAD~1..HEAD"):
        assert "git fetch --unshallow" in cli("judge", "--range", revisions, status=2).output


def test_the_config_leaves_out_patterns_and_files(cli, repo):
    repo.stage({"pay.py": module("pay", *SWALLOW), "old/tax.py": module("tax", BREAKPOINT)})
    repo.stage({".eidos/config.yaml": "changes: {ignore: [error-swallowed], exclude: [old/]}\n"})
    verdict = cli.json("judge", "--staged")
    assert (found(verdict), verdict["notes"]) == ([], ["1 file excluded by the config"])


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        (("--diff", "missing.diff"), "cannot read missing.diff"),
        (("--diff", "pay.py"), "not a unified diff"),
        (("nowhere..HEAD",), "no commit 'nowhere'"),
        (("--staged", "--range", "HEAD"), "only one of"),
        (("--staged", "--json", "--sarif"), "only one of"),
        (("Done.", "--fail-on", "revise"), "for a change"),
        (("--diff", "-", "--with", "-"), "standard input"),
    ],
)
def test_bad_input_names_the_cause(cli, repo, asked, cause):
    assert cause in cli("judge", *asked, status=2).output
