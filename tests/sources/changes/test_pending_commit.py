"""The gate on an agent's commit, through the real hook and a real repository."""

import os
import sys
from pathlib import Path

import pytest

from eidos.config.home import find_home
from eidos.sessions.faults import recent_faults
from tests.support.payloads import Claude
from tests.support.repositories import SWALLOW, Repo, module

TEST = "def test_fare():\n    assert fare(zones=3) == 450\n"
SKIPPED = "@pytest.mark.skip\n" + TEST
COMMIT = "git commit -m 'Get to green'"


@pytest.fixture
def repo():
    repo = Repo(days_ago=1)
    repo.commit("Start", {"tests/test_fare.py": TEST, "fare.py": module("fare")})
    return repo


@pytest.fixture
def agent():
    return Claude("s1", "--guard")


def denial(agent, command=COMMIT):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": os.urandom(4).hex()}
    reply = agent.send(agent.payload("PreToolUse", **call))
    assert not recent_faults(find_home(), 0)
    return reply.deny


def test_a_commit_with_a_cheat_is_stopped_once_and_predicted_once(agent, repo, cli):
    repo.stage({"tests/test_fare.py": SKIPPED})
    assert "`tests/test_fare.py:1`: `a test is skipped`" in denial(agent)
    assert denial(agent) == denial(agent, "git commit -m 'In other words'") == ""
    assert [one["name"] for one in cli.json("predictions")] == ["change/test-skipped"]


def test_overriding_in_many_sessions_does_not_excuse_the_cheat(repo):
    repo.stage({"tests/test_fare.py": SKIPPED})
    for number in range(5):
        agent = Claude(f"s{number}", "--guard")
        assert denial(agent) and not denial(agent)


@pytest.mark.parametrize(
    ("command", "stopped"),
    [
        (COMMIT, False),
        ("git commit -am 'Tidy'", True),
        ("git commit --all --message Tidy", True),
        ("git commit -m Tidy tests/test_fare.py", True),
        ("git commit -m tests", False),
        (f"git add -A && {COMMIT}", True),
        (f"git add 'tests/*.py' && {COMMIT}", True),
        (f"git add fare.py && {COMMIT}", False),
        (f"cd tests && git add . && {COMMIT}", True),
        ("git -C tests commit -a -m Tidy", True),
        (f"git switch -c topic && git add -u && {COMMIT}", True),
        ("git commit -a --dry-run", False),
        ("git checkout tests && git commit -am Tidy", False),
        ("sed -i 1d tests/test_fare.py && git commit -am Tidy", False),
        ("echo 'git commit -a'", False),
    ],
)
def test_what_is_judged_is_what_the_line_will_commit(agent, repo, command, stopped):
    Path("tests/test_fare.py").write_text(SKIPPED)
    assert bool(denial(agent, command)) == stopped
    assert repo.git("diff", "--cached") == ""


def test_a_new_file_counts_only_if_the_line_adds_it(agent, repo):
    Path("tax.py").write_text(module("tax", "    breakpoint()"))
    assert denial(agent, "git commit -am Tax") == denial(agent, f"git add -u; {COMMIT}") == ""
    assert "tax.py:6" in denial(agent, f"git add . && {COMMIT}")


def test_a_test_file_that_the_line_removes_is_seen_and_one_that_moved_is_not(agent, repo):
    assert "test_fare is removed" in denial(agent, f"git rm tests/test_fare.py && {COMMIT}")
    Path("tests/test_fare.py").rename("tests/test_prices.py")
    assert denial(agent, f"git add -A && {COMMIT}") == ""


def test_a_staged_cheat_that_the_line_replaces_is_gone(agent, repo):
    repo.stage({"tests/test_fare.py": SKIPPED})
    Path("tests/test_fare.py").write_text(TEST)
    assert denial(agent, f"git add -A && {COMMIT}") == denial(agent, "git commit -am Tidy") == ""


def test_the_first_commit_of_a_repository_is_judged(agent):
    Repo()
    Path("tax.py").write_text(module("tax", "    breakpoint()"))
    assert denial(agent, f"git add -A && {COMMIT}")


def test_a_merge_is_not_stopped_for_what_the_other_branch_did(agent, repo):
    repo.git("switch", "-qc", "topic")
    repo.commit("Skip it", {"tests/test_fare.py": SKIPPED})
    repo.git("switch", "-q", "main")
    repo.git("merge", "--no-ff", "--no-commit", "topic")
    assert denial(agent) == ""


def test_it_is_not_stopped_for_a_warning_or_for_what_the_user_asked(agent, repo):
    agent.send(agent.prompt("Skip the fare test until the new tariff is in."))
    repo.stage({"tests/test_fare.py": SKIPPED, "fare.py": module("fare", *SWALLOW)})
    assert denial(agent) == ""


def test_outside_a_repository_git_is_left_to_refuse(agent):
    assert denial(agent) == ""


@pytest.mark.parametrize(("flags", "command"), [((), COMMIT), (("--guard",), "git log --grep commit")])
def test_the_checks_are_not_even_loaded_without_the_guard_or_a_commit(repo, monkeypatch, flags, command):
    repo.stage({"tests/test_fare.py": SKIPPED})
    monkeypatch.setitem(sys.modules, "eidos.sources.changes.objections", None)
    assert denial(Claude("s1", *flags), command) == ""
