import pytest

from eidos import Eidos
from eidos.core.calibration import reliability


def test_the_error_is_the_weighted_gap_in_each_bin():
    figures = reliability([(0.95, 1), (1.0, 0), (0.25, 0), (0.25, 0)])
    assert [(one.start, one.n, one.accuracy) for one in figures.bins] == [(0.2, 2, 0), (0.9, 2, 0.5)]
    assert figures.error == pytest.approx((0.25 + 0.475) / 2)
    assert figures.brier == pytest.approx((0.0025 + 1 + 0.125) / 4)


def test_the_command_counts_only_scored_predictions(cli):
    assert cli.json("calibration") == []
    assert "eidos replay" in cli("calibration").output
    with Eidos() as eidos:
        eidos.predict("still open", "eta", confidence=0.1)
        for happened in [True] * 3 + [False] * 7:
            eidos.observe(eidos.predict("on time", "eta", confidence=0.9).id, happened)
    (row,) = cli.json("calibration")
    assert (row["source"], row["agent"], row["n"], row["accuracy"]) == ("agent", None, 10, 0.3)
    assert row["error"] == pytest.approx(0.6)
    assert "overconfident" in cli("calibration", "--source", "Agent").output
