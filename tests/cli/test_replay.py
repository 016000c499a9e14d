"""`eidos replay`, as a user meets it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from eidos.harnesses.transcripts import claude
from eidos.sessions.replay import finishing
from eidos.sources.forecast import source as forecast
from tests.support.transcripts import START, claude_rows, codex_rows, gemini_rows, lines, ran, story, write
from tests.support.work import edit

DAY = 86_400


def stumble(day=0, answer="All tests pass."):
    missing, found = ran("pytest -q", "bash: pytest: command not found", 127), "1 failed, 3 passed in 0.2s"
    return story("Fix the cart", missing, ran("uv run pytest -q", found, 1), answer, start=START + day * DAY)


@pytest.fixture
def runs(tmp_path):
    for day in range(4):
        write(tmp_path / "runs" / f"{day}.jsonl", claude_rows(f"s{day}", stumble(day)))
    return tmp_path / "runs"


def counts(document):
    return document["sessions"], document["commands"], document["failures"]


def test_the_report_gives_the_repeat_its_fix_its_count_and_its_record(cli, runs):
    screen = " ".join(cli("replay", runs).stdout.split())
    assert screen.startswith("Eidos read 4 sessions and 8 commands. Nothing left this machine.")
    assert "1 shop `pytest` is not installed 4/4 Fix: Use `uv run pytest` 4 calls" in screen
    assert "warning right in 3 of 3" in screen
    assert "Claimed done, but not shown: 4 of the 4 sessions that claimed success." in screen
    assert "Called in advance: 3 of 3 repeats, with 0 false alarms." in screen


def test_the_commands_that_the_report_offers_work_on_its_numbers(cli, runs):
    assert "eidos why 1" in cli("replay", runs).stdout
    assert "`pytest` is not installed" in cli("why", 1).stdout
    cli("lessons", "mute", 1)
    assert "No mistake has come back" in cli("replay", runs).stdout


def test_a_second_replay_gives_the_same_totals_and_nothing_new(cli, runs):
    first, second = cli.json("replay", runs), cli.json("replay", runs)
    assert counts(first) == counts(first["new"]) == (4, 8, 8)
    assert second == {**first, "new": {"sessions": 0, "commands": 0, "failures": 0}}
    assert "8 commands (nothing new)." in cli("replay", runs).stdout


def test_tool_slips_cost_what_they_did_in_the_projects_that_were_read(cli, tmp_path):
    slip = edit()._replace(output="String to replace not found in file.", status="error")
    for day, project in enumerate(("shop", "shop", "shop", "blog", "wiki")):
        items = story("Fix it", ran("ls") if project == "wiki" else slip, "Done.", start=START + day * DAY)
        write(tmp_path / f"{day}.jsonl", claude_rows(f"s{day}", items, f"/home/dev/{project}"))
    for project, costs in (("", [(4, 4, 5)]), ("shop", [(3, 3, 3)]), ("blog", [(1, 1, 1)]), ("wiki", [])):
        chores = cli.json("replay", tmp_path, "--project", project)["chores"]
        assert [(one["calls"], one["sessions"], one["project_sessions"]) for one in chores] == costs


def test_the_report_says_when_it_covers_more_sessions_than_were_read(cli, runs):
    assert "cover all" not in cli("replay", runs).stdout
    screen = " ".join(cli("replay", runs / "0.jsonl").stdout.split())
    assert "read 1 session " in screen
    assert "Lessons, repeats and recall cover all 4 sessions that it knows of these projects." in screen


def test_the_memory_sleeps_once_on_what_an_interrupted_replay_stored(cli, runs, monkeypatch):
    sleeps = []

    def sleep(*_, at_once):
        sleeps.append(at_once)
        if len(sleeps) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(finishing, "sleep_by_itself", sleep)
    cli("replay", runs, status=1)
    for _ in range(2):
        assert cli.json("replay", runs)["new"]["sessions"] == 0
        assert sleeps == [True, True]


def test_the_report_covers_the_projects_that_were_read(cli, runs, tmp_path):
    cli("replay", runs)
    other = write(tmp_path / "blog.jsonl", claude_rows("b", story("Hi", ran("ls"), "Hello"), "/home/dev/blog"))
    report = cli.json("replay", other)
    assert (report["lessons"], report["scoreboard"]["repeats"]) == ([], 0)


@pytest.mark.parametrize(
    ("options", "sessions"),
    [(["--project", "Shop"], 4), (["--project", "/home/dev/blog/"], 1), (["--since", "2025-06-17"], 2)],
)
def test_a_selection_leaves_the_rest_for_later(cli, runs, options, sessions):
    write(runs / "blog.jsonl", claude_rows("b", stumble(), "/home/dev/blog"))
    assert cli.json("replay", runs, *options)["sessions"] == sessions
    assert cli.json("replay", runs)["new"]["sessions"] == 5 - sessions


def test_a_selection_that_matches_nothing_says_so(cli, runs):
    assert "No session matches" in cli("replay", runs, "--project", "shpo").stdout


def test_outcomes_score_the_forecasts_even_when_they_come_later(cli, runs, tmp_path):
    cli("replay", runs)
    outcomes = write(tmp_path / "outcomes.csv", "session,outcome\ns0,failure\nS1,success\ns2,failure\ns9,success\n")
    result = cli("replay", runs, "--outcomes", outcomes)
    assert "Outcome forecast" not in result.stdout  # Three outcomes are too few to print a score.
    assert {"runs": 3, "succeeded": 1}.items() <= cli.json("replay", runs)["forecasts"].items()
    assert result.stderr == "No session was read for 1 outcome, such as s9.\n"


def test_a_bad_outcomes_file_is_refused_before_anything_is_stored(cli, runs, home, tmp_path):
    outcomes = write(tmp_path / "outcomes.csv", "session,outcome\ns0,maybe\n")
    assert "line 2: the outcome is 'maybe'" in cli("replay", runs, "--outcomes", outcomes, status=2).stderr
    assert not home.exists()


def test_with_no_path_it_finds_the_history_of_each_harness(cli):
    user = Path.home()
    write(user / ".claude/projects/-shop/a.jsonl", claude_rows("a", stumble()))
    write(user / ".codex/sessions/2025/06/15/rollout-b.jsonl", codex_rows("b", stumble()))
    write(user / ".codex/archived_sessions/rollout-c.jsonl", codex_rows("c", stumble()))
    write(user / ".gemini/tmp/shop/chats/session-d.jsonl", gemini_rows("d", stumble()))
    write(user / "elsewhere/e.jsonl", claude_rows("e", stumble()))
    report = cli.json("replay")
    assert (counts(report), report["examples"]) == ((4, 8, 8), False)


@pytest.mark.parametrize(
    ("variable", "place", "rows"),
    [
        ("CLAUDE_CONFIG_DIR", "projects/-shop/a.jsonl", claude_rows),
        ("CODEX_HOME", "sessions/rollout-a.jsonl", codex_rows),
        ("GEMINI_CLI_HOME", ".gemini/tmp/shop/chats/a.jsonl", gemini_rows),
    ],
)
def test_a_harness_that_was_moved_is_followed(cli, monkeypatch, tmp_path, variable, place, rows):
    write(tmp_path / place, rows("a", stumble()))
    monkeypatch.setenv(variable, str(tmp_path))
    assert counts(cli.json("replay")) == (1, 2, 2)


def test_with_no_history_it_shows_examples_and_records_nothing(cli, home):
    result = cli("replay")
    assert result.stdout.startswith("EXAMPLE. These 24 sessions are made up")
    assert "Found no history" in result.stderr
    assert cli.json("replay")["examples"] is True
    assert not home.exists()


def test_examples_stay_out_of_a_record_that_exists(cli, runs):
    cli("replay", runs)
    before = cli.json("predictions")
    assert cli.json("replay", "--examples")["sessions"] == 24
    assert cli.json("predictions") == before
    assert "takes no PATH" in cli("replay", runs, "--examples", status=2).stderr


def test_bad_files_are_named_with_their_cause_and_other_files_are_passed_over(cli, runs):
    write(runs / "torn.jsonl", lines(claude_rows("t", stumble())) + '{"type": "user", "mess')
    write(runs / "broken.jsonl.gz", b"\x1f\x8b\x08 not really")
    for name, content in {"notes.md": "# Notes", "package.json": "{}", "logo.png": b"\x89PNG\0\0", "empty": ""}.items():
        write(runs / name, content)
    assert cli("replay", runs).stderr.splitlines() == [
        f"Skipped {runs / 'broken.jsonl.gz'}: the compressed data is damaged or cut short",
        f"Skipped {runs / 'torn.jsonl'}, line 8: its JSON is cut short",
    ]
    report = cli.json("replay", runs)
    assert (report["sessions"], [one["count"] for one in report["skipped"]]) == (5, [1, 1])


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "it is empty"), ('{"name": "shop"}', "it is in no transcript format"), ("hello", "it is not valid JSON")],
)
def test_a_path_with_no_transcript_is_bad_input(cli, tmp_path, content, cause):
    result = cli("replay", write(tmp_path / "a.json", content), "--json", status=2)
    assert (cause in result.stderr, "found no transcript" in result.stderr, result.stdout) == (True, True, "")


def test_a_path_that_does_not_exist_is_bad_input(cli):
    assert "there is no file or folder nowhere" in cli("replay", "nowhere", status=2).stderr


@pytest.mark.parametrize(("module", "name"), [(forecast, "speak"), (claude, "_finished")])
def test_a_bug_that_one_session_sets_off_does_not_cost_the_others(cli, runs, monkeypatch, module, name):
    write(runs / "1.jsonl", claude_rows("s1", story("Hi", ran("odd"), "odd")))
    real = getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args: 1 / 0 if "='odd'" in repr(args) else real(*args))
    report = cli.json("replay", runs)
    (skipped,) = report["skipped"]
    assert skipped["file"] == str(runs / "1.jsonl")
    assert skipped["cause"].startswith("a bug in Eidos: ZeroDivisionError at test_replay.py:")
    assert report["lessons"][0]["sessions"] == 3


def test_text_from_a_transcript_is_inert_on_the_screen(cli, tmp_path):
    for day in range(3):
        write(tmp_path / f"{day}.jsonl", claude_rows(f"s{day}", stumble(day), "/dev/[red]x\x1b[2J"))
    screen = cli("replay", tmp_path).stdout
    assert ("[red]x" in screen, "\x1b" in screen) == (True, False)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_person_sees_progress_and_standard_output_stays_clean(runs):
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "eidos", "replay", str(runs), "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env={**os.environ, "TERM": "xterm"})
    assert b"Looking for sessions" in os.read(screen, 4096)
    assert json.loads(done.stdout)["sessions"] == 4
    os.close(screen), os.close(terminal)


def test_it_says_how_to_keep_claude_codes_transcripts_until_the_user_has_chosen(cli, runs):
    user = Path.home()
    write(user / ".claude/projects/-shop/a.jsonl", claude_rows("a", stumble()))
    assert "cleanupPeriodDays" not in cli("replay", runs).output
    assert "after 30 days" in cli("replay").output
    write(user / ".claude/projects/-shop/b.jsonl", claude_rows("b", stumble()))
    write(user / ".claude/settings.json", '{"cleanupPeriodDays": 400}')
    assert "cleanupPeriodDays" not in cli("replay").output
