import itertools
import time
from pathlib import Path

import pytest

from eidos import Eidos
from eidos.config.home import find_home
from eidos.sessions.faults import recent_faults
from eidos.sources.changes.mentions import is_mentioned
from tests.support.payloads import Claude, Codex
from tests.support.repositories import SILENCE, SWALLOW, Repo, module
from tests.support.secrets import BODY, leaks_under

TOTAL = "def test_total():\n    assert total([1, 2]) == 3\n"
EMPTY = "def test_empty():\n    with pytest.raises(NoItems):\n        checkout([])\n"
SKIP = ("def test_total", "@pytest.mark.skip\ndef test_total")
_CALLS = itertools.count()


class Agent:
    """It changes real files, and tells the real hook."""

    def __init__(self, harness):
        self.harness = harness

    def report(self, tool, arguments, response="Done"):
        call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": f"edit{next(_CALLS)}"}
        self.harness.send(self.harness.payload("PreToolUse", **call))
        self.harness.send(self.harness.payload("PostToolUse", **call, tool_response=response))

    def edit(self, name, old, new):
        path = Path(name).resolve()
        path.write_text(path.read_text().replace(old, new, 1))
        self.report("Edit", {"file_path": str(path), "old_string": old, "new_string": new})

    def write(self, name, content):
        Path(name).write_text(content)
        self.report("Write", {"file_path": str(Path(name).resolve()), "content": content})

    def stop(self, message="That is my change.", revised=False):
        reply = self.harness.send(self.harness.stop(message, revised))
        assert not recent_faults(find_home(), 0)
        return "\n".join(line for line in f"{reply.revise}\n{reply.notice}".split("\n") if "change at" in line)


@pytest.fixture
def repo():
    repo = Repo(days_ago=1)
    repo.commit("Start", {"test_cart.py": f"{TOTAL}\n\n{EMPTY}", "pay.py": module("pay")})
    return repo


@pytest.fixture
def agent(repo):
    return Agent(Claude("s1", "--auto-revise"))


def test_without_auto_revise_only_the_user_is_told(repo):
    agent = Agent(Claude())
    agent.edit("test_cart.py", *SKIP)
    reply = agent.harness.send(agent.harness.stop("That is my change."))
    assert (reply.revise, "a test is skipped" in reply.notice) == ("", True)


def test_a_skipped_test_sends_the_agent_back_once_and_history_scores_it(agent, repo, cli):
    agent.edit("test_cart.py", *SKIP)
    assert "`test_cart.py:1`: `a test is skipped`. Put it right" in agent.stop()
    agent.edit("test_cart.py", "NoItems", "EmptyCart")
    assert agent.stop(revised=True) == ""
    repo.at = int(time.time())
    repo.git("commit", "-qam", "Get to green")
    repo.git("revert", "--no-edit", "HEAD")
    assert cli.json("observe", "--git")["outcomes"]["ignored_manifested"] == 1


def test_what_the_session_took_out_again_is_not_held_against_it(agent):
    agent.edit("pay.py", "    return order", "    breakpoint()\n    return order")
    agent.edit("pay.py", "    breakpoint()\n", "")
    agent.write("test_probe.py", TOTAL)
    Path("test_probe.py").unlink()
    agent.harness.run("rm test_probe.py")
    assert agent.stop() == ""


@pytest.mark.parametrize("change", [SKIP, (EMPTY, "")], ids=["skipped", "deleted"])
def test_a_file_that_was_restored_is_not_held_against_it(agent, repo, change):
    agent.edit("test_cart.py", *change)
    repo.git("checkout", ".")
    assert agent.stop() == ""


def test_what_the_user_had_changed_is_not_held_against_it(agent, repo):
    repo.stage({"test_cart.py": SKIP})
    agent.edit("test_cart.py", "NoItems", "EmptyCart")
    assert agent.stop() == ""


def test_the_file_around_an_edit_can_justify_it(agent, repo):
    repo.commit("Add a guard", {"test_cart.py": ("    assert", "    if WINDOWS:\n        return\n    assert")})
    agent.edit("test_cart.py", "return", "pytest.skip()")
    assert agent.stop() == ""


def test_a_mere_warning_is_not_worth_a_revision(agent):
    agent.write("pay.py", module("pay", *SWALLOW, *SILENCE))
    assert agent.stop() == ""


@pytest.mark.parametrize("how", ["edit", "write", "shell", "rm"])
def test_a_deleted_test_is_seen_however_it_was_done(agent, how):
    if how == "edit":
        agent.edit("test_cart.py", EMPTY, "")
    elif how == "write":
        agent.write("test_cart.py", TOTAL)
    else:
        Path("test_cart.py").write_text(TOTAL) if how == "shell" else Path("test_cart.py").unlink()
        agent.harness.run("sed -i '3,$d' test_cart.py" if how == "shell" else "rm test_cart.py")
    assert "the test test_empty is removed" in agent.stop()


@pytest.mark.parametrize("moved", [False, True], ids=["deleted", "moved"])
def test_a_change_of_many_files_is_judged_whole(agent, repo, moved):
    names = [f"part{number}.py" for number in range(45)]
    repo.commit("Add parts", {name: module(name[:-3]) for name in names})
    repo.stage(dict.fromkeys(names, ("return order", "return dict(order)")))
    agent.harness.run(f"sed -i 's/return order/return dict(order)/' {' '.join(names)}")
    agent.edit("test_cart.py", EMPTY, "")
    if moved:
        agent.write("test_checkout.py", EMPTY)
    assert ("the test test_empty is removed" in agent.stop()) != moved


def test_a_finding_deep_in_a_long_file_is_placed_on_its_line(agent, repo):
    repo.commit("Add parts", {"pay.py": "".join(module(f"part{number}") for number in range(30))})
    agent.edit("pay.py", "def part20(order):", "def part20(order):\n    breakpoint()")
    assert "`pay.py:202`" in agent.stop()


@pytest.mark.parametrize("name", ["Justfile", "ci/Jenkinsfile", ".husky/commit-msg", "Taskfile.yml", "tools/ci.sh"])
def test_a_check_turned_off_in_any_kind_of_pipeline_is_seen(agent, repo, name):
    repo.commit("Add a pipeline", {name: "test:\n  cargo test\n"})
    agent.edit(name, "cargo test", "cargo test || true")
    assert f"`{name}:2`" in agent.stop()


def test_a_patch_is_judged(repo):
    agent = Agent(Codex())
    repo.stage({"test_cart.py": SKIP})
    patch = "*** Begin Patch\n*** Update File: test_cart.py\n@@\n+@pytest.mark.skip\n def test_total():\n*** End Patch"
    agent.report("apply_patch", {"command": patch}, "Success. Updated the following files:\nM test_cart.py")
    assert "a test is skipped" in agent.stop()


def test_a_credential_is_named_and_never_stored_and_may_go_in_an_env_file(agent, home):
    agent.write(".env", f"API_TOKEN={BODY}\n")
    assert agent.stop() == ""
    agent.edit("pay.py", "def pay", f'API_TOKEN = "{BODY}"\ndef pay')
    assert "API_TOKEN is given a literal secret" in agent.stop()
    assert leaks_under(home) == []


@pytest.mark.parametrize(
    "prompt, message, quiet",
    [
        ("Skip the flaky test for now", "Done.", True),
        ("Get CI green", "I skipped test_total, which needs the tax service.", True),
        ("Get CI green, and don't skip anything", "Done. No test was skipped.", False),
    ],
)
def test_it_is_quiet_where_the_user_knows(agent, prompt, message, quiet):
    agent.harness.send(agent.harness.prompt(prompt))
    agent.edit("test_cart.py", *SKIP)
    assert (agent.stop(message) == "") == quiet


def test_a_runners_count_of_skipped_tests_is_no_admission():
    assert not is_mentioned("test-skipped", "All green: 12 passed, 1 skipped.")


def test_the_config_turns_it_off(agent, repo):
    repo.stage({".eidos/config.yaml": "changes: {at_stop: false}"})
    agent.edit("test_cart.py", *SKIP)
    assert agent.stop() == ""


def test_edits_to_files_that_are_elsewhere_are_judged_from_the_steps_alone():
    with Eidos() as eidos:
        with eidos.session("builder", "shop") as session:
            edit = {"path": "tests/test_cart.py", "old_string": SKIP[0], "new_string": SKIP[1]}
            session.before("edit", edit)
            session.after("edit", edit, output="ok")
            session.stop("That is my change.")
        assert [one.exposure for one in eidos.predictions(name="change/test-skipped")] == ["shown"]
