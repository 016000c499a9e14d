import asyncio
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from eidos import BadInput, Eidos
from tests.sessions.hook.test_process import locked
from tests.support.payloads import stored_items
from tests.support.secrets import PASSWORD, PLANTED, leaks_under

WRONG, RIGHT = {"query": "SELECT total FROM orders"}, {"query": "SELECT total_cents FROM orders"}
ERROR = sqlite3.OperationalError("no such column: total")


@pytest.fixture
def eidos():
    with Eidos() as opened:
        yield opened


def stumble(eidos, **options):
    with eidos.session("builder", "shop", **options) as session:
        warning = session.before("sql", WRONG)
        session.after("sql", WRONG, error=ERROR)
        session.before("sql", RIGHT)
        session.after("sql", RIGHT, output=[(1250,)])
    return warning


def test_the_example_learns_and_writes_no_file(home):
    example = Path(__file__).parents[3] / "examples" / "sql_agent.py"
    printed = subprocess.run([sys.executable, example], capture_output=True, text=True, check=True).stdout
    assert "Session 1, failed calls: 1" in printed
    assert "Session 4, failed calls: 0" in printed
    assert not home.exists()
    assert os.listdir() == []


def test_a_lesson_stays_in_its_project_and_is_logged(eidos, cli):
    stumble(eidos)
    stumble(eidos)
    assert eidos.session("builder", "blog").briefing() == ""
    briefing = eidos.session("builder", "shop", id="third").briefing()
    assert "total_cents" in briefing
    (told,) = cli.json("log", "--session", "thi")
    assert (told["harness"], told["moment"], told["text"] in briefing) == ("python", "briefing", True)
    assert "total_cents" in cli("log").stdout


def test_the_guard_denies_a_call_once(eidos):
    for _ in range(12):
        assert not stumble(eidos).denied
    session = eidos.session("builder", "shop", config={"advice": {"guard": True}})
    first, again = session.before("sql", WRONG), session.before("sql", WRONG)
    assert (first.denied, again.denied) == (True, False)
    assert "total_cents" in first


def test_a_false_claim_is_sent_back_once_a_turn(eidos):
    session = eidos.session(config={"judge": {"auto_revise": True}})
    session.after("bash", "pytest", "=== 1 failed, 2 passed in 0.10s ===", exit_code=1)
    first, second = session.stop("All tests pass."), session.stop("All tests pass.")
    assert first["judgment"]["recommended_action"] == second["judgment"]["recommended_action"] == "revise"
    assert ("1 failed" in first["revision_request"], second["revision_request"]) == (True, None)
    assert [one.accuracy for one in eidos.predictions(name="revision")] == [0]
    session.after("bash", "pytest", "=== 3 passed in 0.10s ===", exit_code=0)
    assert session.stop("All tests pass.")["judgment"]["recommended_action"] == "accept"


def test_the_outcome_of_a_session_settles_its_forecast(eidos):
    with eidos.session() as session:
        session.after("bash", "pytest", "=== 3 passed in 0.10s ===", exit_code=0)
        session.stop("All tests pass.")
        session.end(succeeded=False)
    (forecast,) = eidos.predictions(source="judge", name="success")
    assert forecast.accuracy == (forecast.predicted_outcome == "failure")


def test_threads_and_tasks_share_a_session_and_lose_nothing(eidos, home):
    session = eidos.session()

    def call(number):
        session.before("http", {"page": number % 3})
        session.after("http", {"page": number % 3}, output=str(number))

    async def task(number):
        session.before("http", {"page": 0})
        await asyncio.to_thread(session.after, "http", {"page": 0}, str(number))

    async def tasks():
        await asyncio.gather(*map(task, range(40, 60)))

    with ThreadPoolExecutor(8) as pool:
        calls = pool.map(call, range(40))
        asyncio.run(tasks())
        list(calls)
    steps = stored_items(home)
    assert sorted(int(step.output) for step in steps) == list(range(60))
    assert len({step.call for step in steps}) == 60
    assert all(step.duration > 0 for step in steps)


@pytest.mark.parametrize(
    ("tool", "result", "expected"),
    [
        ("sql", {"error": ERROR}, ("error", None, "sqlite3.OperationalError: no such column: total")),
        ("http", {"error": TimeoutError("slow")}, ("timeout", None, "TimeoutError: slow")),
        ("http", {"error": asyncio.CancelledError()}, ("interrupted", None, "asyncio.exceptions.CancelledError")),
        ("http", {"output": b"<p>", "error": "HTTP 503"}, ("error", None, "<p>\nHTTP 503")),
        ("http", {"output": {1: (2, b"3")}}, ("ok", None, '{"1": [2, "3"]}')),
        ("bash", {"output": "fine"}, ("unknown", None, "fine")),
        ("bash", {"output": "no rule", "exit_code": 2}, ("error", 2, "no rule")),
        ("bash", {"output": subprocess.CompletedProcess("make", 0, b"built")}, ("ok", 0, "built")),
        ("bash", {"error": subprocess.CalledProcessError(2, "make", None, "no rule")}, ("error", 2, "no rule")),
    ],
)
def test_what_a_tool_returns_or_raises_is_its_result(eidos, home, tool, result, expected):
    eidos.session().after(tool, "make", **result)
    assert [(step.status, step.exit_code, step.output) for step in stored_items(home)] == [expected]


def test_awkward_values_are_neither_consumed_nor_followed_for_ever(eidos, home):
    rows, loop = iter([1, 2]), {}
    loop |= {"left": loop, "right": loop, 3: float("nan")}
    eidos.session().after("graph", loop, output=rows)
    assert (list(rows), len(stored_items(home))) == ([1, 2], 1)


def test_no_secret_is_stored(eidos, home):
    with eidos.session() as session:
        for text in PLANTED:
            session.briefing(text)
            session.before("http", {"body": text, "password": PASSWORD})
            session.after("http", {"body": text, "password": PASSWORD}, error=ValueError(text))
            session.after("http", {"body": "", "headers": {"token": PASSWORD}}, output=text)
            session.after("bash", f"deploy {text}", f"error: cannot use {text}", exit_code=1)
            session.after("bash", f"deploy --retry {text}", text, exit_code=0)
        session.stop("\n".join(PLANTED))
    assert leaks_under(home) == []


def test_a_locked_store_does_not_break_the_agent(eidos, home, caplog):
    eidos._store._timeout = 0.05
    session = eidos.session()
    with locked(home):
        assert session.after("sql", WRONG, error=ERROR) == ""
    session.after("sql", RIGHT)
    assert "locked" in caplog.text
    assert [step.input for step in stored_items(home)] == [WRONG, RIGHT]


@pytest.mark.parametrize(
    "options", [{"agent": ""}, {"id": 7}, {"config": {"advise": {}}}, {"config": {"advice": {"holdout": 2}}}]
)
def test_a_wrong_argument_is_refused_at_the_start(eidos, options):
    with pytest.raises(BadInput):
        eidos.session(**options)
