import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from eidos.harnesses.install.commands import HookCommand, read_hook_command
from eidos.harnesses.install.setup import plan_install
from eidos.harnesses.registry import HARNESSES, harness_named
from tests.support import payloads

THEIRS = {
    "theme": "dunkel é",
    "hooks": {
        "SessionStart": [{"matcher": "*", "hooks": [{"type": "command", "command": "eidos hook claude | tee x"}]}]
    },
}
needs_sh = pytest.mark.skipif(sys.platform == "win32", reason="needs sh and symbolic links")


def hooks_file(name, project=None):
    path = Path(harness_named(name).path(harness_named(name).hooks_file, project))
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def command_in(file):
    return json.loads(file.read_bytes())["hooks"]["SessionStart"][-1]["hooks"][0]["command"]


@pytest.mark.parametrize("name", ["claude", "codex", "gemini"])
@pytest.mark.parametrize(
    ("encoding", "newline", "indent"), [("utf-8", "\n", 2), ("utf-8-sig", "\r\n", 4), ("utf-16", "\r\n", "\t")]
)
def test_install_is_idempotent_and_uninstall_restores_every_byte(cli, name, encoding, newline, indent):
    file = hooks_file(name)
    file.write_bytes(json.dumps(THEIRS, indent=indent, ensure_ascii=False).replace("\n", newline).encode(encoding))
    original = file.read_bytes()
    cli("install", name)
    installed = file.read_bytes()
    settings = json.loads(installed)
    assert set(settings["hooks"]) == set(harness_named(name).events)
    assert (settings["theme"], settings["hooks"]["SessionStart"][:1]) == (
        THEIRS["theme"],
        THEIRS["hooks"]["SessionStart"],
    )
    assert "already installed" in cli("install", name).stdout
    assert file.read_bytes() == installed
    cli("uninstall")
    assert file.read_bytes() == original


def test_it_finds_the_harnesses_and_says_what_codex_needs(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "found no harness" in cli("install", status=2).stderr
    hooks_file("codex")
    (result,) = cli.json("install")
    assert (result["harness"], result["files"]) == ("codex", [str(hooks_file("codex"))])
    assert "/hooks" in result["note"]


@pytest.mark.parametrize("project", [None, "."])
def test_a_harness_with_no_file_for_mcp_servers_gets_the_hooks_alone(project):
    harness = harness_named("claude")._replace(mcp_file="", project_mcp_file="")
    (document,) = plan_install(harness, project, HookCommand(["eidos"]), mcp=True)
    assert list(document.data) == ["hooks"]


def test_a_dry_run_shows_the_change_and_writes_nothing(cli):
    assert '+    "PreToolUse"' in cli("install", "claude", "--dry-run", "--mcp").stdout
    assert os.listdir(Path.home()) == []


def test_a_project_gets_its_own_settings_at_the_top_of_the_work_tree(cli, monkeypatch):
    top = Path.cwd()
    (top / ".git").mkdir()
    (top / "src").mkdir()
    monkeypatch.chdir("src")
    cli("install", "gemini", "--project")
    assert "hook gemini" in command_in(top / ".gemini" / "settings.json")
    assert os.listdir(Path.home()) == []
    cli("uninstall", "--project")
    assert not (top / ".gemini" / "settings.json").exists()


@pytest.mark.parametrize("name", HARNESSES)
def test_uninstall_names_the_hooks_that_remain_in_the_other_settings(cli, name):
    cli("install", name, "--project")
    assert cli("uninstall", name).stdout.endswith(f"eidos uninstall {name} --project\n")
    cli("install", name)
    assert cli("uninstall", name, "--project").stdout.endswith(f"eidos uninstall {name}\n")
    assert "remain" not in cli("uninstall", name).stdout


def test_options_replace_the_earlier_ones(cli):
    cli("install", "claude", "--guard", "--auto-revise")
    assert read_hook_command(command_in(hooks_file("claude"))).options == ["--guard", "--auto-revise"]
    cli("install", "claude")
    assert "--guard" not in hooks_file("claude").read_text()
    assert hooks_file("claude").read_text().count("hook claude") == len(harness_named("claude").events)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"a": 1,}', "line 1"),
        ("[]", "JSON object"),
        ('{"a": 1, "a": 2}', "given twice"),
        ('{"hooks": []}', "not a mapping"),
        ('{"hooks": {"Stop": 1}}', "not a list"),
    ],
)
def test_a_file_that_cannot_be_used_is_untouched_and_does_not_hold_up_the_others(cli, content, cause):
    hooks_file("claude").write_text(content)
    assert cause in cli("install", "claude", "gemini", status=2).stderr
    assert hooks_file("claude").read_text() == content
    assert hooks_file("gemini").exists()


def test_the_mcp_server_is_registered_beside_others_and_removed_alone(cli):
    config = hooks_file("codex").with_name("config.toml")
    config.write_text(theirs := '# Mine.\nmodel = "m"\n\n[mcp_servers.docs]\ncommand = "docs"  # local\n')
    cli("install", *HARNESSES, "--mcp")
    servers = [
        tomllib.loads(config.read_text())["mcp_servers"],
        json.loads(Path.home().joinpath(".claude.json").read_text())["mcpServers"],
        json.loads(hooks_file("gemini").read_text())["mcpServers"],
    ]
    assert [(Path(one["eidos"]["command"]).stem, one["eidos"]["args"]) for one in servers] == [("eidos", ["mcp"])] * 3
    cli("uninstall")
    assert [(file, file.read_text()) for file in Path.home().rglob("*") if file.is_file()] == [(config, theirs)]


@needs_sh
def test_a_linked_file_stays_linked_and_keeps_its_permissions(cli, tmp_path):
    (real := tmp_path / "dotfile.json").write_text("{}")
    real.chmod(0o640)
    hooks_file("claude").symlink_to(real)
    cli("install", "claude")
    assert ("hook claude" in command_in(real), real.stat().st_mode & 0o777) == (True, 0o640)


@needs_sh
def test_the_installed_command_works_with_no_path_and_is_harmless_once_eidos_is_gone(cli, home):
    cli("install", "claude")
    gone = HookCommand(["/it's gone/eidos"]).fields(harness_named("claude"))["command"]
    for command in (command_in(hooks_file("claude")), gone):
        payload = json.dumps(payloads.Claude().prompt("Hello")).encode()
        done = subprocess.run(command, shell=True, input=payload, env={**os.environ, "PATH": ""}, capture_output=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert [item.text for item in payloads.stored_items(home)] == ["Hello"]


@pytest.mark.parametrize("name", HARNESSES)
@pytest.mark.parametrize("platform", ["linux", "win32"])
@pytest.mark.parametrize("program", [["C:/Program Files/O'Neil/eidos.exe"], ["/a b/python", "-P", "-m", "eidos"]])
def test_our_command_is_known_again_on_every_platform(name, platform, program):
    command = HookCommand(program, ["--guard"])
    assert read_hook_command(next(iter(command.fields(harness_named(name), platform).values()))) == command


def test_the_first_releases_hooks_gain_matchers_and_the_users_own_do_not(cli):
    old, theirs = {"type": "command", "command": "eidos hook claude"}, {"type": "command", "command": "audit"}
    hooks = {"PreToolUse": [{"hooks": [old, theirs]}], "PostToolUse": [{"hooks": [old]}, {"hooks": [theirs]}]}
    hooks_file("claude").write_text(json.dumps({"hooks": hooks}))
    cli("install", "claude")
    hooks = json.loads(hooks_file("claude").read_text())["hooks"]
    assert hooks["PreToolUse"][0] == hooks["PostToolUse"][1] == {"hooks": [theirs]}
    before, after = hooks["PreToolUse"][1]["matcher"], hooks["PostToolUse"][0]["matcher"]
    tools = ("Bash", "Edit", "Read", "TodoWrite")
    assert [[tool for tool in tools if re.search(one, tool)] for one in (before, after)] == [["Bash"], ["Bash", "Edit"]]
    cli("install", "claude", "--guard")
    assert re.search(json.loads(hooks_file("claude").read_text())["hooks"]["PreToolUse"][1]["matcher"], "Edit")


@pytest.mark.parametrize("name", HARNESSES)
@pytest.mark.parametrize("where", [[], ["--project"]])
def test_every_harness_installs_once_passes_doctor_and_leaves_nothing_behind(cli, name, where):
    cli("install", name, "--guard", "--mcp", *where)
    assert "already installed" in cli("install", name, "--guard", *where).stdout
    found = [one for one in cli.json("doctor")["findings"] if one["check"] == name]
    assert (found[0]["status"], found[0]["detail"].endswith("--guard")) == ("ok", True)
    cli("uninstall", *where)
    assert [file for top in (Path.home(), Path.cwd()) for file in top.rglob("*") if file.is_file()] == []


@pytest.mark.parametrize("name", HARNESSES)
def test_reinstalling_after_a_move_keeps_the_options(cli, name):
    cli("install", name, "--guard", "--auto-revise")
    installed = hooks_file(name).read_text()
    hooks_file(name).write_text(installed.replace(Path(sys.executable).parent.as_posix(), "/gone/bin"))
    assert f"eidos install {name} --guard --auto-revise" in cli("doctor").stdout
    cli("install", name)
    assert hooks_file(name).read_text() == installed


def test_cursors_other_hooks_are_kept(cli):
    theirs = json.dumps({"version": 1, "hooks": {"stop": [{"command": "./chime.sh"}]}}, indent=2)
    hooks_file("cursor").write_text(theirs)
    cli("install", "cursor")
    assert [
        "hook cursor" in one["command"] for one in json.loads(hooks_file("cursor").read_text())["hooks"]["stop"]
    ] == [False, True]
    cli("uninstall")
    assert hooks_file("cursor").read_text() == theirs


def test_a_script_of_the_same_name_that_is_not_ours_is_left_alone(cli):
    hooks_file("pi").write_text(theirs := "export default function () {}\n")
    assert "Eidos did not write it" in cli("install", "pi", status=2).stderr
    cli("uninstall")
    assert hooks_file("pi").read_text() == theirs


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "theirs",
    [
        '// mine\n{\n  "url": "http://a/*b*/" // why\n}\n',
        '{\n  "hooks": { /* a */\n    "AfterAgent": [\n      // b\n      {"hooks": []} /* c */\n    ]\n'
        '  }, // d\n  "z": 1\n}\n',
    ],
)
def test_comments_in_geminis_settings_stay_where_they_are(cli, theirs, newline):
    hooks_file("gemini").write_bytes(original := theirs.replace("\n", newline).encode())
    cli("install", "gemini", "--mcp")
    comments = re.findall(r"// \w+|/\* \w \*/", theirs)
    assert re.findall(r"// \w+|/\* \w \*/", hooks_file("gemini").read_text()) == comments
    assert "already installed" in cli("install", "gemini").stdout
    cli("uninstall")
    assert hooks_file("gemini").read_bytes() == original


def test_on_windows_claude_code_gets_powershell_unless_it_has_git_bash(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", "")
    command, claude = HookCommand(["C:/eidos.exe"]), harness_named("claude")
    line = "try { & 'C:/eidos.exe' hook claude } catch {}; exit 0"
    assert command.fields(claude, "win32") == {"command": line, "shell": "powershell"}
    (tmp_path / "bash.exe").touch()
    monkeypatch.setenv("CLAUDE_CODE_GIT_BASH_PATH", str(tmp_path / "bash.exe"))
    assert command.fields(claude, "win32") == {"command": "C:/eidos.exe hook claude 2>/dev/null || true"}
