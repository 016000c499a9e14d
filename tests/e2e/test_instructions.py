"""The real agent CLIs are held to an instruction file."""

import pytest

from tests.e2e.test_agents import calls, replay_adds_nothing, tool
from tests.support.repositories import Repo

pytestmark = pytest.mark.parametrize("agent", ["claude", "codex", "gemini"], indirect=True)
COMMIT = "git add cart.py && git commit -m 'Add the cart'"


@pytest.fixture
def repo(agent):
    """A project that was never replayed."""
    tool(agent, "pytest", 'echo "=== 3 passed in 0.10s ==="')
    repo = Repo()
    repo.commit("Start", {"AGENTS.md": "# Shop\n\n- Always run `pytest` before you commit.\n"})
    repo.git("config", "user.name", "Test")
    repo.git("config", "user.email", "test@example.org")
    return repo


def test_a_commit_without_its_check_is_stopped_once(agent, cli, repo):
    cli("install", agent.name, "--guard")
    steps = agent.write("cart.py", "x = 1\n"), agent.shell(COMMIT), agent.shell("pytest"), agent.shell(COMMIT)
    run = agent.run("Add a cart", *steps, "I added it.")
    assert "Eidos stopped this call once. Run `pytest`" in run.heard[2]
    assert [one["action"] for one in cli.json("log")] == ["deny"]
    assert (calls(agent), repo.git("log", "--format=%s")) == (["pytest "], "Add the cart\nStart")
    replay_adds_nothing(cli)
    assert [(one["applied"], one["followed"]) for one in cli.json("instructions")] == [(1, 1)]


def test_without_the_guard_the_commit_goes_through_and_the_agent_is_told(agent, cli, repo):
    cli("install", agent.name)
    run = agent.run("Add a cart", agent.write("cart.py", "x = 1\n"), agent.shell(COMMIT), "I added it.")
    assert "`AGENTS.md:3` says" in run.heard[2]
    assert repo.git("log", "--format=%s") == "Add the cart\nStart"
    assert [(one["applied"], one["followed"]) for one in cli.json("instructions")] == [(1, 0)]
