from pathlib import Path

import pytest


def as_run(cli, command):
    return cli.json("rewrite", command)["command"]


def states(cli, *options):
    return {rule["pattern"]: rule["state"] for rule in cli.json("rules", *options)}


def write_config(text, encoding="utf-8"):
    Path(".eidos").mkdir(exist_ok=True)
    Path(".eidos/config.yaml").write_bytes(text.encode(encoding))


def test_rewrite_prints_the_command_as_it_would_run_and_records_nothing(cli):
    cli("rules", "add", " npm   install", "bun install")
    cli("rules", "except", "npm install -g")
    assert (
        cli("rewrite", "npm install '\x1b[1m'; npm install -g a").stdout == "bun install '\x1b[1m'; npm install -g a\n"
    )
    assert "malformed" in cli("rewrite", "npm install '").stderr
    assert "limit of 100,000" in cli("rewrite", "npm install " + "a" * 100_000).stderr
    assert cli.json("predictions") == []


def test_a_rule_can_be_muted_enabled_removed_and_added_again(cli):
    (rule,) = cli.json("rules", "add", "npx", "bunx")
    for verb, expected in [("mute", "npx"), ("enable", "bunx"), ("remove", "npx")]:
        cli("rules", verb, rule["id"][:5])
        assert as_run(cli, "npx") == expected
    assert (states(cli), states(cli, "--all")) == ({}, {"npx": "removed"})
    cli("rules", "add", "npx", "bunx")
    cli("rebuild")
    assert as_run(cli, "npx") == "bunx"


def test_a_new_rule_for_a_pattern_replaces_the_old_and_says_so(cli):
    cli("rules", "add", "npx", "bunx")
    assert "Removed: npx -> bunx" in cli("rules", "add", "npx", "pnpm dlx").stdout
    assert [rule["replacement"] for rule in cli.json("rules")] == ["pnpm dlx"]


def test_a_projects_rule_comes_first_and_stays_in_its_project(cli, tmp_path, monkeypatch):
    (rule,) = cli.json("rules", "add", "npx", "pnpm dlx", "--project")
    cli("rules", "add", "npx", "bunx")
    assert as_run(cli, "npx a") == "pnpm dlx a"
    assert "several rules" in cli("rules", "remove", "npx", status=2).stderr
    monkeypatch.chdir(tmp_path)
    assert as_run(cli, "npx a") == "bunx a"
    assert len(cli.json("rules", "list", "--all")) == 2
    assert cli.json("rules", "remove", rule["id"])[0]["state"] == "removed"


def test_a_preset_is_added_and_removed_by_its_name(cli):
    cli("rules", "preset", "UV")
    assert as_run(cli, "pip install a; pip install --user a") == "uv pip install a; pip install --user a"
    assert "the uv preset" in cli("rules").stdout
    cli("rules", "remove", "uv")
    assert "No rewrite rules yet" in cli("rules").stdout


@pytest.mark.parametrize(
    ("pattern", "replacement", "cause"),
    [
        (" ", "a", "empty"),
        ("a", "", "empty"),
        ("a", "a", "itself"),
        ("A=1 a", "b", "program's name"),
        ("a", "b && c", "one simple command"),
        ("a", "b > c", "one simple command"),
        ("a", "b $(c)", "one simple command"),
        ("a", "b # c", "one simple command"),
        ("a", "b\nc", "line break"),
        ("a", "b" * 301, "limit"),
        ("a", "b --password=" + "x7Kq" * 5, "secret"),
    ],
)
def test_a_rule_that_could_change_more_than_a_commands_first_words_is_refused(cli, pattern, replacement, cause):
    assert cause in cli("rules", "add", pattern, replacement, status=2).stderr
    assert states(cli) == {}


def test_one_unknown_name_changes_nothing(cli):
    cli("rules", "add", "npx", "bunx")
    assert "'yarn'" in cli("rules", "remove", "npx", "yarn", status=2).stderr
    assert states(cli) == {"npx": "on"}


def test_trust_covers_the_rules_and_not_how_their_file_is_saved(cli):
    assert "Nothing to trust" in cli("trust").stdout
    write_config("rewrites:\n  rules:\n    npx: bunx\n")
    assert "eidos trust" in cli("rules").stdout
    assert "eidos trust" in cli("rewrite", "npx a").stderr
    assert "eidos trust" in cli("rules", "approve", "npx", status=2).stderr
    cli("rules", "mute", "npx")
    cli("rules", "enable", "npx", status=0)
    assert as_run(cli, "npx a") == "npx a"
    assert "npx -> bunx" in cli("trust").stdout
    write_config("# ours\r\nRewrites:\r\n\r\n  Rules:\r\n    npx: bunx\r\n", "utf-16")
    assert as_run(cli, "npx a") == "bunx a"
    assert "rules mute" in cli("rules", "remove", "npx", status=2).stderr
    cli("trust", "--revoke")
    assert states(cli) == {"npx": "waiting"}


@pytest.mark.parametrize("section", ["rules: [npx]", "rules: {npx: 3}", "presets: [deno]", "except: ['a | b']", "7"])
def test_a_wrong_config_names_its_file(cli, section):
    write_config(f"rewrites:\n  {section}\n")
    assert "config.yaml" in cli("trust", status=2).stderr
