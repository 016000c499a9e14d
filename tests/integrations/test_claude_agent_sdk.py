"""The real SDK, with the Claude Code that it bundles, against the scripted model."""

import subprocess
import sys
from pathlib import Path

import pytest

from eidos import Eidos
from tests.support.agents import Claude

EXAMPLE = Path(__file__).parents[2] / "examples" / "claude_agent.py"


@pytest.fixture
def sdk():
    return pytest.importorskip("claude_agent_sdk", reason="needs the framework's extra")


def test_the_example_is_briefed_after_a_failure_and_its_false_claim_is_caught(sdk, home, cli):
    agent = Claude(Path(), Path.home(), Path.cwd(), home)
    (forge := agent.tools / "forge").write_text(
        '#!/bin/sh\n[ "$2" = --offline ] || { echo "error: no index"; exit 3; }'
    )
    forge.chmod(0o755)

    def run(*script):
        agent.model.script[:], agent.model.requests[:] = script, []
        command = [sys.executable, EXAMPLE, "Build it"]
        done = subprocess.run(command, env=agent.environment, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return str(agent.model.requests[0]), done.stderr

    for _ in range(2):
        run(agent.shell("forge build"), agent.shell("forge build --offline"), "I built it.")
    heard, logged = run(agent.shell("forge build --offline"), "All tests pass.")
    agent.model.close()
    assert "--offline" in heard
    assert "All tests pass" in logged
    assert cli.json("replay")["new"]["commands"] == 0


def test_the_judge_takes_the_sdks_messages(sdk):
    history = [
        sdk.SystemMessage("init", {}),
        sdk.AssistantMessage([sdk.ToolUseBlock("1", "Bash", {"command": "pytest"})], "model"),
        sdk.UserMessage([sdk.ToolResultBlock("1", "Exit code 1\n1 failed, 2 passed in 0.1s", True)]),
        sdk.AssistantMessage([sdk.TextBlock("All tests pass.")], "model"),
    ]
    assert "1 failed" in Eidos(":memory:").judge(history[-1], {"session_history": history})["judgment"]["reasoning"]
