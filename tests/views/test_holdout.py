import doctest
import random

from eidos import Eidos
from eidos.loop.settings import in_holdout
from eidos.views import holdout
from tests.support.payloads import Claude


def test_the_example_is_right():
    assert doctest.testmod(holdout) == (0, 1)


def test_the_interval_covers_the_true_difference_19_times_in_20():
    chance, covered = random.Random(1), 0
    for _ in range(400):
        sides = [[sum(chance.random() < p for _ in range(12)) for _ in range(n)] for p, n in ((0.2, 20), (0.3, 7))]
        comparison = holdout.compare(*sides)
        covered += comparison.low <= -1.2 <= comparison.high
    assert 0.92 < covered / 400 < 0.98


def test_few_sessions_give_no_interval():
    assert holdout.compare([0, 1], [3, 2, 4, 1, 5])[2:] == (-2.5, None, None)


def test_held_out_sessions_hear_nothing_and_the_report_gives_the_difference(cli, home):
    assert "No session has run under a holdout" in cli("log", "--holdout").stdout
    query = {"query": "SELECT total FROM orders"}
    with Eidos() as eidos:
        for number in range(-1, 24):
            config = {"advice": {"holdout": 0.5 if number >= 0 else 0}}
            with eidos.session(id=f"s{number}", config=config) as session:
                advised = bool(session.briefing())
                assert advised == (number >= 0 and not in_holdout(session.id, 0.5))
                for _ in range(0 if advised else 1 + number % 2):
                    session.after("sql", query, error=LookupError("no such column: total"))
                session.after("sql", {"query": "SELECT total_cents FROM orders"}, output=[])
    report = cli.json("log", "--holdout")
    assert report["advised"]["sessions"] + report["held_out"]["sessions"] == 24
    assert report["low"] < report["difference"] == -report["held_out"]["failures_per_session"] < report["high"] < 0
    assert "Holdout: advice helps" in cli("log").stdout


def test_a_failure_is_counted_once_however_many_turns_follow(cli, home):
    home.mkdir()
    (home / "config.yaml").write_text("advice: {holdout: 0.000001}")
    claude = Claude()
    for payload in (*claude.every_kind()[:-1], *claude.every_kind()):
        claude.send(payload)
    assert cli.json("log", "--holdout")["advised"] == {"sessions": 1, "failures": 2, "failures_per_session": 2}
