import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harnesses.install.test_setup import hooks_file, needs_sh
from tests.support import payloads

ROOT = Path(__file__).parents[3]


def test_the_plugins_in_the_repository_are_current():
    files = runpy.run_path(str(ROOT / "scripts" / "plugins.py"))["files"]()
    stale = [path for path, content in files.items() if (ROOT / path).read_text("utf-8") != content]
    assert stale == [], "run: python scripts/plugins.py"


@needs_sh
def test_a_plugin_says_once_that_eidos_is_missing():
    def run(moment):
        command, environment = ["sh", ROOT / "plugins/claude/run.sh", moment], {**os.environ, "PATH": os.defpath}
        return subprocess.run(command, input="{}", env=environment, capture_output=True, text=True, check=True).stdout

    assert run("hook") == ""
    assert "pipx install" in json.loads(run("start"))["systemMessage"]
    assert run("start") == ""


@pytest.mark.parametrize("name", ["claude", "codex", "gemini"])
def test_a_plugin_is_idle_beside_an_install_that_works(name, cli, home, monkeypatch):
    harness = payloads.HARNESSES[name]()
    monkeypatch.setenv("EIDOS_PLUGIN", name)
    harness.send(harness.prompt("Alone"))
    cli("install", name)
    harness.send(harness.prompt("Beside"))
    hooks_file(name).write_text(hooks_file(name).read_text().replace(Path(sys.executable).parent.as_posix(), "/gone"))
    harness.send(harness.prompt("Moved"))
    assert [item.text for item in payloads.stored_items(home)] == ["Alone", "Moved"]


@pytest.mark.parametrize(
    ("name", "file", "content", "is_on"),
    [
        ("claude", ".claude/settings.json", '{"enabledPlugins": {"eidos@eidos": true}}', True),
        ("claude", ".claude/settings.json", '{"enabledPlugins": {"eidos@eidos": false, "other@x": true}}', False),
        ("claude", ".claude/settings.json", '{"enabledPlugins": []}', False),
        ("codex", ".codex/config.toml", '[plugins."eidos@eidos"]\nenabled = true\n', True),
        ("codex", ".codex/config.toml", '[plugins."eidos@eidos"]\nenabled = false\n', False),
        ("gemini", ".gemini/extensions/eidos/gemini-extension.json", '{"name": "eidos"}', True),
    ],
)
def test_doctor_and_uninstall_know_of_a_plugin_that_has_not_run_yet(cli, name, file, content, is_on):
    path = Path.home() / file
    path.parent.mkdir(parents=True)
    path.write_text(content)
    assert f"{name}: {'installed as a plugin' if is_on else 'not installed'}" in cli("doctor").stdout
    assert (f"The plugin remains. To remove it: {name} " in cli("uninstall", name).stdout) == is_on
    assert path.read_text() == content
