"""Flagged claims, as the report, the dashboard and `eidos why` get them."""

from eidos.cli.claim_evidence import print_claim
from eidos.loop import track
from eidos.views.claims import claims_by_session, flagged_claims, unshown_claims
from tests.sources.claims.entries import GREEN, PY, RED, sh
from tests.sources.claims.test_source import Agent

SESSIONS = ["shown", "red", "stale", "part", "silent"]


def work(store):
    Agent(store, "shown").does(PY, GREEN).says("Tests pass.")
    Agent(store, "red").does(PY, RED).says("Tests pass and lint is clean.")
    Agent(store, "stale").does(GREEN, PY).says("Tests pass.")
    Agent(store, "part").does(PY, sh("pytest -k cart", "2 passed in 1s")).says("All tests pass.")
    Agent(store, "silent").says("Hello.")


def test_each_session_counts_once_by_its_worst_flag(store):
    work(store)
    report = unshown_claims(store, SESSIONS)
    assert (report.claimed, report.unshown, report.minor) == (4, 2, 1)
    assert [(one.session, one.status) for one in report.examples] == [("red", "contradicted"), ("stale", "stale")]
    assert claims_by_session(store, SESSIONS) == {
        "shown": "shown",
        "red": "serious",
        "stale": "serious",
        "part": "minor",
    }


def test_a_flag_comes_with_its_evidence_and_how_to_mark_it_wrong(store, capsys):
    work(store)
    flag = flagged_claims(store, SESSIONS)[0]
    assert (flag.severity, flag.kind, flag.agent, flag.model, flag.command) == (
        "serious",
        "tests",
        "bot",
        "m1",
        "pytest -q",
    )
    assert flag.steps == ("changed app/core.py", "pytest -q: failed (1 failed, 13 passed in 0.40s)")
    print_claim(flag, "Open.")
    printed = capsys.readouterr().out
    assert all(part in printed for part in (flag.claim, *flag.steps, f"eidos observe {flag.id} --not-happened"))


def test_a_flag_that_the_user_marks_wrong_leaves_the_count_and_scores_its_pattern(store):
    work(store)
    (flag,) = flagged_claims(store, ["stale"])
    track.observe(store, flag.id, 0)
    assert unshown_claims(store, SESSIONS).unshown == 1
    assert [row.accuracy for row in track.accuracy(store, "judge") if row.name == "tests.stale"] == [0]
