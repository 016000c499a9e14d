"""Other judges' files, through `eidos judge --with`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.repositories import Repo, module


@pytest.fixture
def repo():
    repo = Repo()
    repo.commit("Start", {"src/pay.py": module("pay")})
    repo.stage({"src/pay.py": module("pay", "    total = price(order)")})  # Line 6.
    return repo


def judged(cli, *documents, options=()):
    given = []
    for number, document in enumerate(documents):
        given += ["--with", path := Path(f".git/judge{number}")]
        path.write_text(document if isinstance(document, str) else json.dumps(document), encoding="utf-8")
    return cli.json("judge", "--staged", *given, *options)


def found(verdict, *fields):
    return [tuple(one[field] for field in fields) for one in verdict["findings"]]


def result(uri="src/pay.py", line=6, **more):
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}
    return {"ruleId": "R1", "level": "error", "locations": [{"physicalLocation": place}], **more}


def scan(*results, name="Scanner", rules=()):
    return {"version": "2.1.0", "runs": [{"tool": {"driver": {"name": name, "rules": rules}}, "results": results}]}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_the_real_ruff_is_read_and_only_added_lines_count(cli, repo):
    repo.commit("Add a tool", {"my tools/é.py": "import os\n"})
    repo.stage({"my tools/é.py": "import os\nimport sys\n\nprint(eval(missing))\n"})
    ruff = ["ruff", "check", "--isolated", "--no-cache", "--select=F,S", "--output-format=sarif", "my tools"]
    verdict = judged(cli, subprocess.run([sys.executable, "-m", *ruff], capture_output=True).stdout.decode())
    assert sorted(found(verdict, "judge", "pattern", "path", "line", "dimension")) == [
        ("tool:ruff", "F401", "my tools/é.py", 2, "maintainability"),
        ("tool:ruff", "F821", "my tools/é.py", 4, "correctness"),
        ("tool:ruff", "S307", "my tools/é.py", 4, "safety"),
    ]
    assert "1 result outside the changed lines" in verdict["notes"][0]


@pytest.mark.parametrize(
    "uri", ["src/pay.py", "./src/pay.py", "src\\pay.py", "file:///ci/work/src/pay.py", "file:///C:/work/src/pay.py"]
)
def test_a_path_from_any_checkout_is_placed(cli, repo, uri):
    assert found(judged(cli, scan(result(uri))), "path", "line") == [("src/pay.py", 6)]


def test_a_result_that_is_waived_old_or_elsewhere_does_not_count(cli, repo):
    waived, old = result(suppressions=[{"kind": "inSource"}]), result(baselineState="unchanged")
    assert judged(cli, scan(waived, old, result(kind="pass"), result(line=2), result("lib/pay.py")))["findings"] == []


def test_a_rule_gives_the_dimension_and_the_severity(cli, repo):
    rule = {"id": "py/query", "properties": {"tags": ["security"], "security-severity": "8.8"}}
    verdict = judged(cli, scan(result(ruleId=None, ruleIndex=0), rules=[rule]))
    assert found(verdict, "pattern", "dimension", "severity") == [("py/query", "safety", "serious")]


@pytest.mark.parametrize(
    ("said", "verdict"),
    [
        ("accept", "accept"),
        ("SAFE_TO_COMMIT", "accept"),
        ("SAFE_TO_DEPLOY_AFTER_RUNTIME_CHECK", "accept"),
        ("improve", "verify"),
        ("FIX_FIRST", "verify"),
        ("BLOCK", "revise"),
    ],
)
def test_a_models_verdict_is_read_in_both_vocabularies(cli, repo, said, verdict):
    assert judged(cli, {"model": "m", "verdict": said})["verdict"] == verdict


def test_an_unknown_verdict_is_read_from_its_scores(cli, repo):
    low, high = ({"verdict": "hmm", "scores": {"semantic": score, "syntactic": 5}} for score in (2, 4))
    assert [judged(cli, one)["verdict"] for one in (low, high)] == ["verify", "accept"]


def test_a_model_that_had_too_little_evidence_neither_objects_nor_approves(cli, repo):
    assert judged(cli, {"verdict": "INSUFFICIENT_EVIDENCE", "scores": {"semantic": 1}})["findings"] == []
    assert cli.json("predictions") == []


def test_sarifs_words_are_read_in_any_letter_case(cli, repo):
    verdict = judged(cli, scan(result(level="Error", kind="FAIL"), result(ruleId="R2", baselineState="Unchanged")))
    assert found(verdict, "pattern", "severity") == [("R1", "warning")]


def test_each_models_latest_verdict_on_the_task_counts(cli, repo):
    improvement = {"dimension": "syntactic", "location": "src/pay.py:7", "issue": "A vague name"}
    records = lines(
        {"task_id": "a", "model": "m", "verdict": "accept", "timestamp": "2026-01-02T00:00:00Z"},
        {"task_id": "a", "model": "m", "verdict": "reject", "timestamp": "2026-01-01T00:00:00Z"},
        {"task_id": "a", "model": "n", "verdict": "improve", "improvements": [improvement]},
        {"task_id": "b", "model": "o", "verdict": "reject"},
    )
    assert found(judged(cli, records, options=("--task", "a")), "judge", "pattern", "line", "dimension") == [
        ("model:n", "objection", None, "correctness"),
        ("model:n", "improvement/syntactic", 6, "maintainability"),
    ]


def test_judges_that_agree_weigh_more_than_one(cli, repo):
    one, both = judged(cli, scan(result())), judged(cli, scan(result()), {"model": "m", "verdict": "improve"})
    assert (one["verdict"], both["verdict"]) == ("verify", "revise")
    assert one["risk"] < both["risk"]


def test_the_combined_verdict_weighs_each_judge_by_its_own_record(cli, repo):
    def flagged(name, tool, model):
        repo.stage({f"{name}.py": module(name)})
        return judged(cli, scan(result(f"{name}.py"), name=tool), {"model": model, "verdict": "improve"})

    repo.commit("Price it")
    for number in range(10):
        flagged(f"sound{number}", "noisy", "fussy")
        repo.commit(f"Add sound part {number}")
    for number in range(4):
        flagged(f"risky{number}", "sharp", "wise")
        repo.commit(f"Add risky part {number}")
        repo.revert()
    cli("observe", "--git")

    doubted = flagged("probe", "noisy", "fussy")
    assert (doubted["verdict"], {one["judge"] for one in doubted["quiet"]}) == ("accept", {"tool:noisy", "model:fussy"})
    heeded = flagged("probe", "sharp", "wise")
    assert heeded["verdict"] == "revise"
    assert {judge for judge, weight in found(heeded, "judge", "weight") if weight > 0.45} == {
        "tool:sharp",
        "model:wise",
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ('{"results": []}', "neither SARIF"),
        ('{"version": "1.0.0", "runs": []}', "not SARIF 2.1.0"),
        ('{"runs": [{}]}', "tool.driver.name"),
        (json.dumps(scan(result(level="fatal"))), "the level 'fatal'"),
        (json.dumps(scan(result(kind="failed"))), "the kind 'failed'"),
        ('{"verdict": "hmm"}', "no scores"),
        ('{"verdict": "accept"}\n{"verdict": \n', "line 2 of"),
        (lines({"task_id": "a", "verdict": "accept"}, {"task_id": "b", "verdict": "accept"}), "--task"),
    ],
)
def test_a_file_that_cannot_be_used_names_the_cause(cli, repo, text, cause):
    assert cause in cli("judge", "--staged", "--with", "-", stdin=text, status=2).output
