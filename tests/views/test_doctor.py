import json
import os
import sys

import pytest

from eidos.harnesses.registry import harness_named
from tests.harnesses.install.test_setup import hooks_file
from tests.support.payloads import Claude


@pytest.fixture(autouse=True)
def no_harness_on_path(monkeypatch):
    monkeypatch.setenv("PATH", "")


def findings(cli, check):
    return [
        (one["status"], one["detail"], one["hint"]) for one in cli.json("doctor")["findings"] if one["check"] == check
    ]


def test_it_shows_whether_each_hook_really_fires(cli):
    hooks_file("claude")
    assert findings(cli, "claude") == [("warning", "not installed", "Run: eidos install claude")]
    cli("install", "claude")
    assert [(status, detail[:12]) for status, detail, _ in findings(cli, "claude")] == [
        ("ok", "installed in"),
        ("warning", "no hook has "),
    ]
    Claude().run("ls")
    report = cli.json("doctor", "--strict")
    assert [event for event, at in report["fired"]["claude"].items() if at] == ["PreToolUse", "PostToolUse"]
    assert {one["status"] for one in report["findings"]} == {"ok"}


def test_it_says_that_codex_waits_for_the_user(cli):
    cli("install", "codex")
    assert "/hooks" in findings(cli, "codex")[-1][2]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text.replace("eidos", "gone/eidos"), "which is gone"),
        (lambda text: text.replace('"Stop"', '"Notification"'), "has no hook for Stop"),
        (lambda text: json.dumps({**json.loads(text), "disableAllHooks": True}), "turns all hooks off"),
        (lambda text: text[:-9], "cannot parse"),
    ],
)
def test_it_names_what_keeps_the_hooks_from_running(cli, change, cause):
    cli("install", "claude")
    hooks_file("claude").write_text(change(hooks_file("claude").read_text()))
    assert cause in cli("doctor", "--strict", status=1).stdout


def test_it_says_when_eidos_is_turned_off(cli, monkeypatch):
    monkeypatch.setenv("EIDOS_DISABLE", "1")
    assert "EIDOS_DISABLE" in findings(cli, "switch")[0][1]


def test_embeddings_without_their_extra_are_a_problem(cli, monkeypatch):
    monkeypatch.setenv("EIDOS_EMBEDDINGS", "true")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.delitem(sys.modules, "eidos.sources.memory.embeddings", raising=False)
    assert "needs the 'embeddings' extra" in cli("doctor", "--strict", status=1).output


def test_the_settings_file_with_the_last_word_decides_whether_hooks_are_off(cli, tmp_path, monkeypatch):
    cli("install", "claude")
    shared = hooks_file("claude", os.getcwd())
    shared.write_text('{"disableAllHooks": true}')
    shared.with_name("settings.local.json").write_text('{"disableAllHooks": false}')
    cli("doctor", "--strict")
    monkeypatch.setitem(harness_named("claude").managed_settings, sys.platform, [str(tmp_path / "*.json")])
    (tmp_path / "policy.json").write_text('{"allowManagedHooksOnly": true}')
    detail = f"{tmp_path / 'policy.json'} turns all hooks off with allowManagedHooksOnly"
    assert ("problem", detail, "Ask your administrator to allow them.") in findings(cli, "claude")
