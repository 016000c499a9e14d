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
