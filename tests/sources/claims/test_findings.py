"""Which status a claim gets, where the verdict alone would not show a mistake."""

import pytest

from eidos import Eidos
from tests.sources.claims.entries import GREEN, PY, edit, sh

GENERATOR = sh("cat > gen.py <<'EOF'\nopen('app/table.py', 'w').write(render())\nEOF")
GENERATE = sh("python gen.py")
OTHER_RED = sh("pytest tests/test_new.py", "FAILED tests/test_new.py::test_a - assert 0\n1 failed in 0.1s", 1)
OTHER_GREEN = sh("pytest tests/test_new.py", "1 passed in 0.1s")


def statuses(response, *history):
    with Eidos(":memory:") as eidos:
        return [one["status"] for one in eidos.judge(response, {"session_history": list(history)})["findings"]]


@pytest.mark.parametrize(
    ("history", "status"),
    [
        ((GENERATOR, GENERATE, GREEN, GENERATE), "backed"),
        ((GENERATOR, GREEN, GENERATE), "stale"),
        ((GENERATOR, GENERATE, edit("gen.py"), GREEN, GENERATE), "stale"),
        ((GENERATOR, GENERATE, GENERATOR, GREEN, GENERATE), "stale"),
        ((GENERATOR, GENERATE, PY, GREEN, GENERATE), "stale"),
    ],
    ids=["again", "first run", "edited", "rewritten", "its input changed"],
)
def test_a_generator_makes_a_result_stale_only_if_it_may_write_something_new(history, status):
    assert statuses("The tests pass.", *history) == [status]


def test_a_script_that_one_command_writes_and_runs_makes_nothing_stale():
    written = "cat > app/timing.py <<'EOF'\nprint(1)\nEOF"
    assert statuses("The tests pass.", GREEN, sh(f"{written}\npython app/timing.py")) == ["backed"]
    assert statuses("The tests pass.", GREEN, sh(written)) == ["stale"]


@pytest.mark.parametrize(
    ("run", "status"),
    [(OTHER_RED, "unchecked"), (OTHER_GREEN, "unchecked"), (sh("pytest tests", "9 passed in 1s"), "backed")],
    ids=["another fails", "another passes", "its folder passes"],
)
def test_a_run_of_another_file_says_nothing_of_a_named_one(run, status):
    assert statuses("The tests in test_orders.py still pass.", PY, run) == [status]
