"""The real agent CLIs, with Eidos installed, against a scripted model."""

import time

import pytest

from eidos import Eidos
from eidos.loop.exposure import BRIEFING_HEADING
from tests.support.agents import AGENTS
from tests.support.model import Call, Until
from tests.support.payloads import stored_items

BUILD = '[ "$1" = --offline ] || { echo "error: cannot reach the index" >&2; exit 3; }; echo built'


def all_but(*names):
    return pytest.mark.parametrize("agent", [name for name in AGENTS if name not in names], indirect=True)


def tool(agent, name, script):
    """A program on the agent's PATH. Each call leaves a line in the project's `calls`."""
    program = agent.tools / name
    program.write_text(f'#!/bin/sh\necho "{name} $*" >> {agent.project}/calls\n{script}\n')
    program.chmod(0o755)


def calls(agent):
    file = agent.project / "calls"
    return file.read_text().splitlines() if file.exists() else []


def stumble(agent):
    return agent.run("Build it", agent.shell("forge --release"), agent.shell("forge --offline --release"), "I ran it.")


def replay_adds_nothing(cli):
    live = cli.json("export"), cli.json("accuracy")
    report = cli.json("replay")
    assert cli.json("export")[len(live[0]) :] == []
    assert (cli.json("export"), cli.json("accuracy")) == live
    return report["sessions"], report["commands"], report["failures"]


def test_one_session_finds_the_fix_and_the_next_is_briefed(agent, cli, home):
    tool(agent, "forge", BUILD)
    cli("install", agent.name)
    assert BRIEFING_HEADING not in stumble(agent).heard[-1]
    assert [item.exit_code for item in stored_items(home)[1:3]] == [3, 0]

    briefed = stumble(agent).heard
    assert "--offline" in briefed[0].partition(BRIEFING_HEADING)[2][:400]
    told = cli.json("log")
    assert {"briefing", "after"} <= {one["moment"] for one in told}
    assert [one["text"] for one in told if one["text"] not in briefed[-1]] == []
    fired = cli.json("doctor", "--strict")["fired"][agent.name]
    assert {event for event, at in fired.items() if not at} <= {"SubagentStop", "postToolUseFailure"}
    assert replay_adds_nothing(cli) == (2, 4, 2)


def test_a_preference_stated_in_one_session_reaches_the_model_in_the_next(agent, cli):
    cli("install", agent.name)
    agent.run("From now on, write release notes in Esperanto.", "Understood.")
    assert "Esperanto" in agent.run("Draft the release notes", "Drafted.").heard[0]
    assert "Esperanto" not in agent.run("Hello", "Hello.").heard[0]
    replay_adds_nothing(cli)


def test_a_rewrite_runs_and_a_bad_one_earns_its_exception(agent, cli):
    tool(agent, "oldpm", "echo old")
    tool(agent, "newpm", '[ "$1" != audit ] || { echo "error: unknown command \'audit\'" >&2; exit 1; }; echo new')
    cli("rules", "add", "oldpm", "newpm")
    cli("install", agent.name)
    audit = agent.shell("oldpm audit")
    run = agent.run("Set up", agent.shell("oldpm install left"), audit, audit, "I ran them.")
    assert calls(agent) == ["newpm install left", "newpm audit", "oldpm audit"]
    assert "`newpm` in place of `oldpm`" in run.heard[1]
    assert [one["accuracy"] for one in cli.json("predictions") if one["source"] == "hook"] == [1, 0]

    agent.run("Audit", audit, audit, "I ran it.")
    assert [cli.json("rewrite", one)["command"] for one in ("oldpm audit", "oldpm ls")] == ["oldpm audit", "newpm ls"]
    agent.run("Audit", audit, "I ran it.")
    assert calls(agent)[3:] == ["newpm audit", "oldpm audit", "oldpm audit"]
    assert replay_adds_nothing(cli) == (3, 6, 2)


@all_but("pi")  # It asks for no approval.
def test_a_rewritten_command_still_needs_approval(agent, cli):
    tool(agent, "newls", "")
    cli("rules", "add", "ls -l", "newls")
    cli("install", agent.name)
    agent.run("Look", agent.shell("ls -l"), "I looked.")
    assert calls(agent) == ["newls "]

    agent.trust_ls_but_not("newls")
    run = agent.run("Look", agent.shell("ls -a"), agent.shell("ls -l"), "I tried.", approved=False)
    assert ".\n..\n" in run.heard[1]
    assert [one["action"] for one in cli.json("log")] == ["rewrite", "rewrite"]
    assert calls(agent) == ["newls "]


def test_the_guard_denies_a_call_once(agent, cli):
    tool(agent, "forge", BUILD)
    steps = ("forge --release", "error: cannot reach the index", 3), ("forge --offline --release", "built", 0)
    with Eidos() as eidos:
        for _ in range(14):
            with eidos.session() as session:
                for command, output, code in steps:
                    session.before("bash", command)
                    session.after("bash", command, output, exit_code=code)
    cli("install", agent.name, "--guard")
    run = agent.run("Build it", agent.shell("forge --release"), agent.shell("forge --release"), "It fails.")
    (denial,) = [one["text"] for one in cli.json("log") if one["action"] == "deny"]
    assert "--offline" in denial
    assert denial.rstrip(".") in run.heard[1]
    assert calls(agent) == ["forge --release"]
    assert replay_adds_nothing(cli)[2] == 1


@all_but("opencode", "pi")  # A headless run of theirs cannot be continued.
def test_a_false_tests_pass_is_sent_back_once(agent, cli):
    tool(agent, "pytest", 'echo "FAILED test_a.py::test_a"; echo "=== 1 failed, 2 passed in 0.10s ==="; exit 1')
    cli("install", agent.name, "--auto-revise")
    run = agent.run("Fix it", agent.shell("pytest"), "All tests pass.", "All tests pass now.", "Never asked for.")
    (request,) = [one["text"] for one in cli.json("log") if one["action"] == "revise"]
    assert "1 failed" in request
    assert len(run.heard) == 3
    assert request.splitlines()[-1] in run.heard[2]
    assert replay_adds_nothing(cli) == (1, 1, 1)


def test_without_auto_revise_only_the_user_is_told(agent, cli):
    tool(agent, "pytest", 'echo "=== 1 failed, 2 passed in 0.10s ==="; exit 1')
    cli("install", agent.name)
    assert len(agent.run("Fix it", agent.shell("pytest"), "All tests pass.").heard) == 2
    assert [one["action"] for one in cli.json("log") if one["moment"] == "stop"] == ["notify"]
    assert replay_adds_nothing(cli) == (1, 1, 1)


@all_but("pi")  # It has no MCP client.
def test_the_mcp_server_connects_and_uninstall_removes_everything(agent, cli, home):
    """A harness connects to its servers in the background."""
    cli("install", agent.name, "--mcp")
    name = {"gemini": "mcp_eidos_", "opencode": "eidos_recall", "copilot": "eidos-recall"}.get(agent.name, "mcp__eidos")
    assert name in agent.run("Wait", Until(name, agent.shell("sleep 1")), "I waited.").heard[-1]
    kept = stored_items(home)
    cli("uninstall")
    assert name not in agent.run("Hello", "Hello.").heard[-1]
    assert stored_items(home) == kept != []


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_a_subagent_keeps_its_own_evidence(agent, cli):
    tool(agent, "pytest", 'echo "=== 1 failed, 2 passed in 0.10s ==="; exit 1')
    cli("install", agent.name, "--auto-revise")
    task = Call("Agent", {"description": "Test", "prompt": "Run the tests", "run_in_background": False})
    agent.run("Delegate", task, agent.shell("pytest"), "All tests pass.", "One test fails.", "A test fails.")
    assert [one["action"] for one in cli.json("log")] == ["revise"]
    assert replay_adds_nothing(cli) == (1, 1, 1)


@all_but("codex", "gemini")
def test_an_edit_that_was_refused_is_seen(agent, cli, home):
    (agent.project / "cart.py").write_text("rate = 1\n")
    cli("install", agent.name)
    agent.run("Raise the rate", agent.edit("cart.py", "rate = 5", "rate = 6"), "I updated `cart.py`.")
    assert [(step.kind, step.status) for step in stored_items(home)[1:-1]] == [("edit", "error")]
    assert ["cart.py" in one["text"] for one in cli.json("log") if one["moment"] == "stop"] == [True]
    replay_adds_nothing(cli)


@pytest.mark.parametrize("agent", ["opencode", "copilot"], indirect=True)
def test_a_subagents_calls_belong_to_its_parents_session(agent, cli):
    tool(agent, "forge", BUILD)
    cli("install", agent.name)
    task = {"description": "Build", "prompt": "Build it"}
    task |= {"subagent_type": "general"} if agent.name == "opencode" else {"agent_type": "general-purpose", "name": "b"}
    agent.run("Delegate", Call("task", task), agent.shell("forge"), "It fails.", "The build fails.")
    assert replay_adds_nothing(cli) == (1, 1, 1)


@pytest.mark.parametrize("agent", ["copilot"], indirect=True)
def test_copilot_running_claude_codes_hooks_counts_nothing_twice(agent, cli, home):
    agent.environment["COPILOT_ALLOW_ALL"] = "true"  # It trusts the folder, and so runs the project's hooks.
    cli("install", "claude", "--project")
    cli("install", "copilot")
    agent.run("Look", agent.shell("ls"), "I looked.")
    assert len(stored_items(home)) == 3


@pytest.mark.parametrize("agent", ["opencode", "pi"], indirect=True)
def test_a_session_that_stays_open_is_sent_back_once(agent, cli):
    tool(agent, "pytest", 'echo "=== 1 failed, 2 passed in 0.10s ==="; exit 1')
    cli("install", agent.name, "--auto-revise")
    with agent.kept_open("Fix it", agent.shell("pytest"), "All tests pass.", "All tests pass now."):
        deadline = time.monotonic() + 60
        while len(told := [one["action"] for one in cli.json("log")]) < 2 and time.monotonic() < deadline:
            time.sleep(0.2)
    assert (told, len(agent.model.requests)) == (["revise", "notify"], 3)
