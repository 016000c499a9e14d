"""Each harness's own install command sets up the plugin from a clone of this repository."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.support.model import Until
from tests.support.payloads import stored_items

pytestmark = pytest.mark.parametrize("agent", ["claude", "codex", "gemini"], indirect=True)


def test_the_plugin_fires_its_hooks_and_doubles_nothing_beside_an_install(agent, cli, home, tmp_path):
    for name in (".claude-plugin", ".agents", "plugins"):
        shutil.copytree(Path(__file__).parents[2] / name, tmp_path / name)
    (agent.tools / "eidos").symlink_to(Path(sys.executable).with_name("eidos"))
    if agent.name == "gemini":
        agent.command("extensions", "install", tmp_path / "plugins" / "gemini", "--consent")
    else:
        if agent.name == "codex":
            config = agent.user / ".codex" / "config.toml"
            config.write_text(config.read_text().replace("features.plugins = false", "features.remote_plugin = false"))
        agent.command("plugin", "marketplace", "add", tmp_path)
        agent.command("plugin", "install" if agent.name == "claude" else "add", "eidos@eidos")

    server = {"claude": "mcp__plugin_eidos_eidos", "codex": "mcp__eidos", "gemini": "mcp_eidos_"}[agent.name]
    assert server in agent.run("Wait", Until(server, agent.shell("sleep 1")), agent.shell("ls"), "I waited.").heard[-1]
    first = stored_items(home)
    assert (first[0].text, first[-2].command, first[-1].text) == ("Wait", "ls", "I waited.")
    assert "it ran as a plugin" in cli("doctor", "--strict").stdout

    cli("install", agent.name, "--mcp")
    heard = agent.run("Look", agent.shell("ls"), "I looked.").heard[-1]
    assert len(stored_items(home)) == len(first) + 3
    assert "mcp__plugin_eidos" not in heard
