"""`eidos instructions`, and replay against an instruction file."""

import json
import os
import time
from pathlib import Path

import pytest

from eidos.core.times import DAY
from tests.support import work
from tests.support.repositories import Repo
from tests.support.transcripts import claude_rows, story

CHECK = "- Run `make test` before committing.\n"
COMMIT = work.shell("git commit -am Change", "[main 1a2b3c4] Change")
TEST = work.shell("make test", work.PASSED)


@pytest.fixture
def repo():
    return Repo(days_ago=100)


def record(name, days_ago, *steps, folder=None):
    """Write the transcript of a session that edits a file and then takes these steps. Returns their folder."""
    folder, sessions = folder or os.getcwd(), Path.home() / "sessions"
    sessions.mkdir(exist_ok=True)
    items = story("Work on it", work.edit(f"{folder}/app.py"), *steps, "I stopped.", start=time.time() - days_ago * DAY)
    (sessions / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in claude_rows(name, items, folder)))
    return sessions


def counts(cli):
    return [(row["line"], row["applied"], row["followed"]) for row in cli.json("instructions")]


def test_a_line_counts_from_when_it_first_stood_and_rewording_or_moving_keeps_its_record(cli, repo):
    repo.commit("List it", {"CLAUDE.md": "## Commands\n```\nmake test\n```\n"})
    repo.commit("Require it", {"CLAUDE.md": CHECK}, days=20)
    repo.commit(
        "Move it", {"CLAUDE.md": None, "AGENTS.md": "## Before each commit\n```\nmake lint\nmake test\n```"}, days=40
    )
    record("before", 90, COMMIT)
    record("required", 70, COMMIT)
    cli("replay", record("moved", 10, TEST, COMMIT))
    assert counts(cli) == [(3, 1, 0), (4, 2, 1)]
    assert [one["session"] for one in cli.json("instructions", "AGENTS.md:4")[0]["breaches"]] == ["required"]
    assert "git commit: Change" in cli("instructions", "4").output


def test_a_line_that_was_never_committed_is_not_held_against_earlier_sessions(cli, repo):
    Path("AGENTS.md").write_text(CHECK)
    cli("replay", record("old", 5, COMMIT))
    assert counts(cli) == [(1, 0, 0)]
    assert "Never applied so far" in cli("instructions").output


def test_a_named_file_holds_sessions_of_any_folder_even_those_replayed_before(cli, tmp_path):
    (file := tmp_path / "rules.md").write_text(CHECK)
    sessions = record("one", 5, COMMIT, folder="/home/dev/shop")
    cli("replay", sessions)
    assert cli.json("instructions") == []
    record("two", 4, TEST, COMMIT, folder="/home/dev/shop-worktree")
    for _ in range(2):
        report = cli.json("replay", sessions, "--instructions", file)
        assert counts(cli) == [(1, 2, 1)]
    assert [one["applied"] for one in report["instructions"]] == [2]
    assert "cannot read" in cli("replay", sessions, "--instructions", "missing.md", status=2).output


def test_a_harmful_line_leads_the_report_and_its_patch_exempts_what_fails(cli, repo):
    repo.commit("Start", {"AGENTS.md": f"{CHECK}- Prefix every command with `box`.\n"})
    refused = work.shell("box cargo doc", "error: unrecognized subcommand 'cargo'", 2)
    for day in range(1, 6):
        sessions = record(f"s{day}", day, work.shell("box ls"), refused, COMMIT)
    report = cli("replay", sessions).output.splitlines()
    assert report[2].startswith("Harmful: AGENTS.md:2") and "5 of 5 times" in report[3]
    assert "followed 0 of 5" in "".join(report) and len(report) <= 32
    before = Path("AGENTS.md").read_text()
    assert "+- Prefix every command with `box`. Do not put it before `cargo`" in cli("instructions", "--patch").output
    assert Path("AGENTS.md").read_text() == before
    cli("instructions", "--apply")
    assert [one["problem"] for one in cli.json("instructions")] == [None, None]


def test_a_check_that_often_finds_something_is_not_harmful(cli, repo):
    repo.commit("Start", {"AGENTS.md": CHECK})
    red = work.shell("make test", work.FAILED, 2)
    for day in range(1, 6):
        sessions = record(f"s{day}", day, red, red, red, TEST, COMMIT)
    cli("replay", sessions)
    assert [one["problem"] for one in cli.json("instructions")] == [None]
    assert "found something in 15 of 20 runs" in cli("instructions").output


def test_the_trend_says_when_a_line_stopped_being_followed(cli, repo):
    repo.commit("Start", {"AGENTS.md": "Use pnpm, not npm."})
    record("then", 9, *[work.shell("pnpm i")] * 20)
    cli("replay", record("now", 1, *[work.shell("npm i")] * 20))
    (row,) = cli.json("instructions")
    assert (row["trend"], round(row["low"], 2), round(row["high"], 2)) == ("down", 0.35, 0.65)


@pytest.mark.parametrize(("ending", "mark"), [("\n", ""), ("\r\n", "\ufeff")])
def test_dead_lines_are_named_and_removed_and_the_rest_keeps_its_bytes(cli, repo, ending, mark):
    lines = [
        "- Lint: `npm run lint`",
        "- Docs: `npm run docs`",
        "- Gate: `./scripts/gate.sh`",
        "- `lib/util/` has helpers",
    ]
    lines += ["- Output goes to `out/site/`", "See `lib/util/`. It is small.", ""]
    files = {"package.json": '{"scripts": {"lint": "x"}}', "lib/util/a.js": "a"}
    repo.commit("Start", {"AGENTS.md": (mark + ending.join(lines)).encode(), **files})
    repo.commit("Tidy", {"lib/util/a.js": None})
    os.removedirs("lib/util")
    assert [(row["line"], row["problem"]) for row in cli.json("instructions")] == [(n, "dead") for n in (2, 3, 4, 6)]
    assert "the project has no `docs`" in cli("instructions").output.lower()
    cli("instructions", "--apply")
    assert Path("AGENTS.md").read_bytes() == (mark + ending.join(lines[:1] + lines[4:])).encode()


def test_the_config_adds_corrects_and_mutes(cli, repo):
    settings = """instructions:
      add: ["Never force push"]
      correct: {"keep the build green": "Run `make test` before pushing"}
      mute: ["not npm"]"""
    repo.commit("Start", {"AGENTS.md": "Use pnpm, not npm.\n\nKeep the build green.\n", ".eidos/config.yaml": settings})
    cli("replay", record("one", 1, work.shell("npm i"), work.shell("git push -f")))
    assert counts(cli) == [(3, 1, 0), (0, 1, 0)]
    Path(".eidos/config.yaml").write_text("instructions: {add: Be nice}")
    assert "instructions.add holds 'Be nice', which no call can break" in cli("instructions", status=2).output


def test_with_no_file_or_no_such_line_it_says_so(cli):
    assert "Found no CLAUDE.md" in cli("instructions").output
    assert "no instruction stands at 7" in cli("instructions", "7", status=2).output
