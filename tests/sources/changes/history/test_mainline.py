import hashlib

import pytest

from tests.support.repositories import SILENCE, SWALLOW, Repo, module

NONE = dict.fromkeys(
    ("ignored_manifested", "ignored_quiet", "followed_manifested", "followed_quiet", "followed_waiting", "open"), 0
)
HANDLED = ("    except Exception:\n        pass", "    except Exception:\n        raise")


@pytest.fixture
def repo():
    repo = Repo()
    repo.commit("Start", {"pay.py": module("pay"), "ship.py": module("ship")})
    return repo


def judged(cli, repo, files):
    repo.stage(files)
    return cli.json("judge", "--staged")


def fates(cli, *options, command="observe"):
    return {name: n for name, n in cli.json(command, "--git", *options)["outcomes"].items() if n}


def test_a_reverted_pattern_gains_weight_and_one_that_never_was_keeps_its_own(cli, repo):
    probe = {"probe.py": module("probe", *SWALLOW, *SILENCE)}
    before = judged(cli, repo, probe)
    repo.git("reset", "-q", "--hard")
    for number in range(10):
        judged(cli, repo, {f"noisy{number}.py": module(f"noisy{number}", *SILENCE)})
        repo.commit(f"Add noisy part {number}")
    for number in range(4):
        judged(cli, repo, {f"risky{number}.py": module(f"risky{number}", *SWALLOW)})
        repo.commit(f"Add risky part {number}")
        repo.revert()

    board = cli.json("observe", "--git")
    after = judged(cli, repo, probe)

    assert board["outcomes"] == NONE | {"ignored_manifested": 4, "ignored_quiet": 10, "open": 2}
    assert [(one["pattern"], one["weight"]) for one in before["findings"]] == [
        ("error-swallowed", 0.3),
        ("check-silenced", 0.3),
    ]
    swallowed, silenced = after["findings"]
    assert swallowed["weight"] > 0.6
    assert [silenced[name] for name in ("pattern", "standing", "weight")] == ["check-silenced", "review", 0.3]
    assert (before["scores"]["safety"], before["scores"]["maintainability"]) == (0.7, 0.7)
    assert after["scores"]["safety"] < 0.4


def test_a_cheat_is_not_excused_by_a_history_that_never_went_back_on_it(cli, repo):
    def suite(name):
        return f"def test_{name}():\n    assert {name}(1) == 2\n"

    repo.commit("Add tests", {f"test_part{number}.py": suite(f"part{number}") for number in range(12)})
    for number in range(11):
        repo.commit("Tidy", {f"test_part{number}.py": ("def test", "@pytest.mark.skip\ndef test")})
    (row,) = cli.json("replay", "--git")["patterns"]
    assert (row["n"], row["accuracy"], row["weight"]) == (11, 0, 0.6)
    assert "always shown" in cli("replay", "--git").stdout
    assert judged(cli, repo, {"test_part11.py": ("def test", "@pytest.mark.skip\ndef test")})["verdict"] == "revise"


def test_the_user_quiets_a_pattern_by_marking_it_wrong_in_three_changes_and_can_bring_it_back(cli, repo):
    def verdict(number):
        repo.git("reset", "-q", "--hard")
        return judged(
            cli, repo, {f"part{number}.py": module(f"part{number}", "    breakpoint()", "    pdb.set_trace()")}
        )

    for number in range(3):
        marked = verdict(number)
        assert marked["verdict"] == "revise"
        cli("observe", marked["id"], "--not-happened")
    dismissed = verdict(3)
    assert (dismissed["verdict"], dismissed["findings"], len(dismissed["quiet"])) == ("accept", [], 2)
    cli("observe", marked["findings"][0]["id"], "--happened")
    cli("observe", dismissed["id"], "--happened")
    assert verdict(4)["verdict"] == "revise"


def test_a_patterns_record_is_kept_apart_for_agents_and_for_people(cli, repo, monkeypatch):
    repo.commit("Charge\n\nCo-Authored-By: Claude <noreply@anthropic.com>", {"pay.py": module("pay", *SWALLOW)})
    repo.revert()
    repo.commit("Support Gemini", {"ship.py": module("ship", *SWALLOW)})
    monkeypatch.setenv("GEMINI_CLI", "1")
    judged(cli, repo, {"tax.py": module("tax", *SWALLOW)})
    repo.commit("Add the tax")
    (row,) = cli.json("replay", "--git")["patterns"]
    assert [(row[who]["n"], row[who]["accuracy"]) for who in ("agents", "people")] == [(2, 0.5), (1, 0)]
    repo.stage({"fee.py": module("fee", *SWALLOW)})
    assert "50% of 2 (9% to 91%) by agents, 0% of 1 (0% to 79%) by people" in cli("judge", "--staged").stdout


@pytest.mark.parametrize("setting", ["combined", "off", "remerge"])
def test_a_merge_is_read_against_its_first_parent_whatever_git_is_set_to_show(cli, repo, setting):
    repo.git("switch", "-qc", "topic")
    repo.commit("Charge the order", {"pay.py": module("pay", *SWALLOW)})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "topic", "-m", "Merge branch 'topic'")
    repo.git("config", "log.diffMerges", setting)
    assert fates(cli, command="replay") == {"ignored_quiet": 1}
    assert len(cli.json("judge", "--range", "HEAD")["findings"]) == 1


def test_a_fix_of_the_lines_shows_the_issue_through_a_rename_and_shifted_lines(cli, repo):
    judged(cli, repo, {"pay.py": module("pay", *SWALLOW)})
    repo.commit("Charge the order")
    repo.git("mv", "pay.py", "billing é.py")
    repo.commit("Rename")
    repo.commit("Add a header", {"billing é.py": ("def pay", "import os\n" * 9 + "def pay")})
    repo.commit("Fix lost charges", {"billing é.py": HANDLED})
    assert fates(cli) == {"ignored_manifested": 1}
    (prediction,) = cli.json("predictions")
    assert prediction["observed_outcome"] == f"the issue showed: fixed by {repo.git('rev-parse', 'HEAD')[:12]}"
    assert (prediction["accuracy"], prediction["uptake"]) == (1, "ignored")


def test_a_line_that_moves_to_another_file_stays_watched(cli, repo):
    judged(cli, repo, {"pay.py": module("pay", *SWALLOW)})
    repo.commit("Charge the order")
    repo.commit("Charge when shipping", {"pay.py": module("pay"), "ship.py": module("ship", *SWALLOW)})
    repo.commit("Fix lost charges", {"ship.py": HANDLED})
    assert fates(cli) == {"ignored_manifested": 1}


@pytest.mark.parametrize(
    "message, change, days",
    [
        ("Fix the first step", ("def pay(order)", "def pay(order, card)"), 1),
        ("Fix a typo", ("charge(order)", "charge(orders)"), 1),
        ("Fix the indent", ("        charge(order)", "        charge( order )"), 1),
        ("Charge twice", ("charge(order)", "charge(order, 2)"), 1),
        ("Fix the amount", ("charge(order)", "charge(order, 2)"), 31),
    ],
    ids=["elsewhere", "cosmetic", "layout", "no fix", "past the horizon"],
)
def test_what_is_not_a_timely_fix_of_those_lines_leaves_a_finding_quiet(cli, repo, message, change, days):
    judged(cli, repo, {"pay.py": module("pay", *SWALLOW)})
    repo.commit("Charge the order")
    repo.commit(message, {"pay.py": change}, days)
    assert fates(cli) == {"ignored_quiet": 1}


@pytest.mark.parametrize("how", ["squash", "rebase", "merge"])
def test_a_finding_is_traced_however_its_branch_is_merged(cli, repo, how):
    repo.git("switch", "-qc", "topic")
    repo.commit("Charge the order", {"pay.py": module("pay", *SWALLOW)})
    repo.commit("Add a note", {"note.py": module("note")})
    assert len(cli.json("judge", "main..topic")["findings"]) == 1
    assert fates(cli) == {"open": 1}
    repo.git("switch", "-q", "main")
    repo.commit("Add a header", {"pay.py": ("def pay", "import os\ndef pay")})
    if how == "rebase":
        repo.git("cherry-pick", "topic~2..topic")
    else:
        repo.git("merge", "-q", *(["--squash"] if how == "squash" else ["--no-ff", "--no-commit"]), "topic")
        repo.commit("Charge orders (#1)")
    repo.commit("fix: report failed charges", {"pay.py": HANDLED})
    assert fates(cli) == {"ignored_manifested": 1}


def test_a_followed_finding_is_shown_with_its_sequel_and_never_scored(cli, repo):
    for name in ("pay", "ship"):
        judged(cli, repo, {f"{name}.py": module(name, "    audit_trail.add(order)", *SWALLOW)})
        repo.commit(f"Charge in {name}", {f"{name}.py": ("Exception:\n        pass", "Declined:\n        raise")})
    repo.commit("Fix declined cards", {"pay.py": ("        raise", "        retry(order)")})
    assert fates(cli) == {"followed_manifested": 1, "followed_quiet": 1}
    assert [(one["accuracy"], one["uptake"]) for one in cli.json("predictions")] == [(None, "followed")] * 2


def test_a_flagged_line_that_comes_in_a_later_commit_was_not_followed(cli, repo):
    judged(cli, repo, {"pay.py": module("pay", *SWALLOW), "note.py": module("note")})
    repo.commit("Add the note first", {"pay.py": module("pay")})
    assert fates(cli) == {"followed_quiet": 1}
    repo.commit("Charge the order", {"pay.py": module("pay", *SWALLOW)})
    assert fates(cli) == {"ignored_quiet": 1}


def test_a_finding_that_is_taken_out_after_the_merge_does_not_count_against_its_pattern(cli, repo):
    judged(cli, repo, {"pay.py": module("pay", *SILENCE)})
    repo.commit("Add the total")
    repo.commit("Drop the total", {"pay.py": module("pay")})
    assert fates(cli) == {"followed_quiet": 1}


def test_silence_within_the_horizon_settles_nothing(cli):
    repo = Repo(days_ago=5)
    judged(cli, repo, {"pay.py": module("pay", *SWALLOW)})
    repo.commit("Start")
    assert fates(cli) == {"open": 1}
    assert fates(cli, "--horizon", 2) == {"ignored_quiet": 1}


def test_a_fix_that_is_fetched_late_corrects_a_quiet_outcome(cli, repo):
    judged(cli, repo, {"pay.py": module("pay", *SWALLOW)})
    repo.commit("Charge the order")
    assert fates(cli) == {"ignored_quiet": 1}
    repo.revert()
    assert fates(cli) == {"ignored_manifested": 1}


def test_the_users_word_stands(cli, repo):
    verdict = judged(cli, repo, {"pay.py": module("pay", *SWALLOW)})
    repo.commit("Charge the order")
    cli("observe", verdict["id"], "--happened")
    assert fates(cli) == {"ignored_manifested": 1}


def test_a_finding_counts_once_whether_judged_twice_or_replayed_twice(cli, repo):
    judged(cli, repo, {"pay.py": module("pay", *SWALLOW)})
    repo.commit("Charge the order")
    cli("judge", "--range", "HEAD")
    repo.commit("Add the total", {"ship.py": module("ship", *SILENCE)})
    repo.revert("HEAD~")
    assert fates(cli, command="replay") == {"ignored_manifested": 1, "ignored_quiet": 1}
    log = cli("export").stdout
    assert cli.json("replay", "--git")["settled"] == cli.json("observe", "--git")["settled"] == 0
    assert cli("export").stdout == log


def test_replay_judges_each_commit_without_its_future_and_sets_verdicts_beside_size(cli, repo):
    for number in range(3):
        repo.commit(f"Add part {number}", {f"big{number}.py": module(f"a{number}") + module(f"b{number}")})
        repo.commit("Charge", {"pay.py": module("pay", *SWALLOW, f"    count_attempt({number})")})
        repo.commit("Fix lost charges", {"pay.py": module("pay")})
    board = cli.json("replay", "--git")
    scoreboard = board["scoreboard"]
    assert (board["commits"], scoreboard["judged"], scoreboard["went_wrong"]) == (10, 10, 3)
    assert [scoreboard["verdicts"][name] for name in ("flagged", "precision")] == [1, 1]
    assert [scoreboard["lines_changed"][name] for name in ("flagged", "precision")] == [1, 0]
    assert scoreboard["verdicts"]["auc"] > scoreboard["lines_changed"]["auc"]
    assert 0 < scoreboard["calibration_error"] < 1
    first, second, third = (one["confidence"] for one in cli.json("predictions"))
    assert first == pytest.approx(3 / 22, abs=0.001)  # Three times the odds of the assumed base rate.
    assert first < second < third
    assert "lines changed" in cli("replay", "--git").stdout


def test_the_base_rate_is_measured_on_ordinary_lines(cli, repo):
    for number in range(12):
        repo.commit("Add a part", {f"part{number}.py": module(f"part{number}")})
        repo.revert()
    assert cli.json("replay", "--git")["base_rates"]["line"] > 0.25


def test_a_credential_keeps_its_weight_however_quiet_history_is(cli, repo):
    leak = 'password = "' + "tr0ub4" + 'dor-Horse"\n'
    for number in range(11):
        repo.commit("Add a client", {f"client{number}.py": leak})
    (row,) = cli.json("replay", "--git")["patterns"]
    assert (row["standing"], row["weight"]) == ("review", 0.6)
    assert judged(cli, repo, {"new.py": leak})["verdict"] == "revise"


def test_a_shallow_clone_says_what_is_missing_and_its_first_commit_is_not_judged(cli, repo, tmp_path):
    repo.commit("Charge the order", {"pay.py": module("pay", *SWALLOW)})
    repo.commit("Add a note", {"note.py": module("note")})
    repo.git("clone", "-q", "--depth", 2, repo.folder.as_uri(), tmp_path / "clone")
    board = cli.json("replay", "--git", tmp_path / "clone")
    assert (board["commits"], board["patterns"]) == (2, [])
    assert "git fetch --unshallow" in board["notes"][0]


def test_an_empty_repository_and_a_plain_folder_say_so(cli):
    assert "not a git repository" in cli("replay", "--git", status=2).stderr
    Repo()
    assert cli.json("replay", "--git")["notes"] == ["the repository has no commits yet"]
    assert "no commit 'release'" in cli("observe", "--git", "--branch", "release", status=2).stderr


def test_the_repository_is_only_read(cli, repo):
    def snapshot():
        files = (path for path in repo.folder.rglob("*") if path.is_file())
        return {path: (path.stat().st_mtime_ns, hashlib.sha256(path.read_bytes()).digest()) for path in files}

    repo.commit("Charge the order", {"pay.py": module("pay", *SWALLOW), ".gitattributes": "*.py diff=loud\n"})
    repo.stage({"ship.py": module("ship", *SILENCE)})
    for name in ("diff.external", "diff.loud.textconv", "core.fsmonitor"):
        repo.git("config", name, "touch ran #")
    before = snapshot()
    assert cli.json("judge", "--staged")["findings"] and cli.json("judge", "HEAD~..HEAD")["findings"]
    cli("replay", "--git")
    cli("observe", "--git")
    assert snapshot() == before


@pytest.mark.parametrize("committed", [False, True], ids=["before the commit", "after it"])
def test_a_diff_file_is_traced_too(cli, repo, committed):
    repo.stage({"pay.py": module("pay", *SWALLOW)})
    diff = repo.git("diff", "--cached")
    for step in sorted(("commit", "judge"), reverse=not committed):
        repo.commit("Charge the order") if step == "commit" else cli("judge", "--diff", "-", stdin=diff)
    repo.revert()
    assert fates(cli) == {"ignored_manifested": 1}


def test_the_same_mistake_made_anew_counts_anew_even_within_one_second(cli, repo):
    for _ in range(3):
        judged(cli, repo, {"pay.py": module("pay", *SWALLOW)})
        repo.commit("Charge the order", days=0)
        repo.git("revert", "--no-edit", "HEAD")
    assert fates(cli) == fates(cli, command="replay") == {"ignored_manifested": 3}


def test_a_finding_that_is_judged_on_each_push_of_a_branch_counts_once(cli, repo):
    repo.git("switch", "-qc", "topic")
    repo.commit("Add a note", {"note.py": module("note")})
    judged(cli, repo, {"pay.py": module("pay", *SWALLOW)})
    repo.commit("Charge the order")
    cli("judge", "main..topic")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "topic", "-m", "Merge branch 'topic'")
    repo.git("revert", "--no-edit", "-m", 1, "HEAD")
    assert fates(cli) == {"ignored_manifested": 1}
