"""A change's risk, through `eidos judge` on real repositories."""

import os
import time

import pytest

from eidos.sources.changes.risk.defaults import DEFAULTS
from eidos.sources.changes.risk.signs import SIGNS
from tests.support.repositories import Repo, module


def lines(name, count):
    return "".join(f"{name}_{number} = look_up({name!r}, {number})\n" for number in range(count))


@pytest.fixture
def repo():
    repo = Repo(days_ago=20)
    repo.commit("Start", {"pay.py": module("pay"), "ship.py": module("ship")})
    return repo


def judged(cli, repo, files):
    repo.stage(files)
    verdict = cli.json("judge", "--staged")
    repo.git("reset", "-q", "--hard")
    return verdict


def history(folder, fixed_every):
    """Eighty features, of which every so many gets a fix the next day."""
    repo, at, stream = Repo(folder), int(time.time()) - 400 * 86_400, ""
    for number in range(80):
        text = lines(f"part{number}", 12)
        commits = [("Add a part", text)] + [("Fix the part", text.replace(", 3)", ", 33)"))] * (
            number % fixed_every == 0
        )
        for title, content in commits:
            at += 86_400
            stream += f"commit refs/heads/main\ncommitter T <t@example.org> {at} +0000\ndata {len(title)}\n{title}\n"
            stream += f"M 100644 inline part{number}.py\ndata {len(content)}\n{content}\n"
    repo.git("fast-import", "--quiet", stdin=stream)
    repo.git("reset", "-q", "--hard")
    return repo


def test_the_shipped_defaults_are_for_these_signs_and_point_their_way():
    assert {name: 1 if scale.weight > 0 else -1 for name, scale in DEFAULTS.scales.items()} == SIGNS


def test_source_is_riskier_than_as_many_lines_of_docs_or_a_lock_file(cli, repo):
    source, docs, lock = (judged(cli, repo, {name: lines("rate", 200)}) for name in ("rate.py", "rate.md", "uv.lock"))
    assert source["risk"] > source["base_rate"] > 5 * docs["risk"] == 5 * lock["risk"]
    assert (source["reasons"][0], docs["reasons"]) == ("200 new lines of source", [])


def test_moving_code_is_safer_than_writing_it(cli, repo):
    repo.commit("Add rates", {"rate.py": lines("rate", 100)})
    moved = judged(cli, repo, {"rate.py": lines("rate", 1), "tables.py": lines("rate", 100)})
    assert 2 * moved["risk"] < judged(cli, repo, {"tables.py": lines("table", 100)})["risk"]


def test_a_file_that_was_often_fixed_is_riskier_and_is_read_first(cli, repo):
    for number in range(4):
        repo.commit("Fix a stage", {"pay.py": (f"stage({number},", f"stage(1{number},")})
    grown = {name: ("    return order", f"    {lines(name[:-3], 1)}    return order") for name in ("pay.py", "ship.py")}
    often, never = (judged(cli, repo, {name: grown[name]}) for name in grown)
    assert often["risk"] > 1.5 * never["risk"]
    assert "pay.py was fixed 4 times in six months" in often["reasons"]
    first = judged(cli, repo, grown)["read_first"]
    assert first == [{"path": path, "line": 10, "end_line": 10} for path in ("pay.py", "ship.py")]


def test_a_large_honest_change_is_to_be_verified_and_never_revised(cli, repo):
    repo.stage({f"part{number}.py": lines(f"part{number}", 300) for number in range(30)})
    text = cli("judge", "--staged", "--fail-on", "revise").stdout
    assert text.startswith("Verify: 0 findings, but a high risk.")
    assert "9,000 new lines of source" in text and "Read first: part0.py:1-300" in text


def test_the_same_change_is_riskier_where_changes_often_needed_a_fix(cli, tmp_path):
    verdicts = []
    for name, fixed_every in (("shaky", 2), ("sound", 100)):
        repo = history(tmp_path / name, fixed_every)
        os.chdir(repo.folder)
        cli("replay", "--git")
        verdicts.append(judged(cli, repo, {"new.py": lines("new", 12)}))
    shaky, sound = verdicts
    assert (shaky["learned_from"], sound["learned_from"]) == (120, 81)
    assert shaky["risk"] > 0.25 and sound["risk"] < 0.1
    assert shaky["base_rate"] > 0.25 > sound["base_rate"]


def test_observing_goes_on_learning_where_replay_left_off_and_each_change_counts_once(cli):
    repo = history(".", 2)
    repo.git("branch", "early", "HEAD~60")
    cli("replay", "--git", "--branch", "early")
    assert cli.json("judge", "--staged")["learned_from"] == 60
    for _ in range(2):
        cli("observe", "--git")
        assert cli.json("judge", "--staged")["learned_from"] == 120
    cli("replay", "--git", "--branch", "early")
    assert cli.json("judge", "--staged")["learned_from"] == 120


def test_a_young_repository_is_told_why_nothing_is_learned_and_gets_no_figures(cli, repo):
    said = cli("replay", "--git").stdout
    assert ("nothing to score the risk against" in said, "calibration" in said) == (True, False)
    repo.commit("Add a stage", {"new.py": lines("new", 3)})
    assert "over 30 days old" in cli("judge", "--range", "HEAD").stdout


def test_a_change_within_its_horizon_teaches_nothing_yet(cli, repo):
    repo.commit("Fix a stage", {"pay.py": ("stage(3,", "stage(33,")})
    cli("replay", "--git")
    assert cli.json("judge", "--staged")["learned_from"] == 0
