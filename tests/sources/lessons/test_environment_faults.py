"""A failed check that passes again with no edit between was no ordinary work."""

import pytest

from eidos.store.lessons.catalog import scoreboard
from tests.support.stores import assert_rebuilds_and_converges
from tests.support.working import PASSED

NO_BROWSER = "  Error: browserType.launch: Executable doesn't exist at /home/u/chromium-11/chrome\n  3 failed"
UNSTABLE = "error[E0554]: `#![feature]` may not be used on the stable release channel\n --> src/lib.rs:1:1"
NO_CGO = "--- FAIL: TestOpen (0.00s)\n    db_test.go:9: go-sqlite3 requires cgo to work.\nFAIL"
BAD_SUM = (
    "verifying x.io/a@v1.0.0: checksum mismatch\n\tdownloaded: h1:a\n\tgo.sum: h1:b\n\nSECURITY ERROR\nSee go help"
)
GO_PASSED = "ok  \tshop/db\t0.1s"
RED = "E   ImportError: cannot import name 'total' from 'cart'\n=== 1 failed, 2 passed in 0.1s ==="


@pytest.mark.parametrize(
    ("calls", "fix"),
    [
        (
            [("npx playwright test", NO_BROWSER, 1), ("npx playwright install",), ("npx playwright test", "3 passed")],
            "Run `npx playwright install` first",
        ),
        ([("cargo build", UNSTABLE, 101), ("cargo +nightly build",)], "Use `cargo +nightly build`"),
        (
            [("go test ./...", NO_CGO, 1), ("cat go.mod",), ("CGO_ENABLED=1 go test ./...", GO_PASSED)],
            "Use `CGO_ENABLED=1 go test`",
        ),
        (
            [("go build ./...", BAD_SUM, 1), ("go clean -modcache && go build ./...",)],
            "Run `go clean -modcache` first",
        ),
    ],
)
def test_it_becomes_a_lesson_that_is_foreseen(place, calls, fix):
    place.repeat(*calls, times=5)
    lesson, board = place.lesson(), scoreboard(place.store)
    assert (lesson.fix, lesson.state, lesson.calls, lesson.fixed) == (fix, "proven", 5, 5)
    assert board.called >= 2
    assert board.false_alarms == 0
    assert fix in place.session().run(*calls[0])
    assert_rebuilds_and_converges(place.store)


@pytest.mark.parametrize(
    "later",
    [
        ["pytest"],
        ["sed -i s/a/b/ cart.py", "pip install -e .", "pytest"],
        ["git stash", "pytest"],
        ["python mend.py", "pip install -e .", "pytest"],
        ["ruff check --fix", "CI=1 pytest"],
        ["CI=1 pytest tests/test_other.py"],
        ["pytest -k other"],
        ["pytest --ignore=tests/cart"],
        ["pytest --snapshot-update"],
    ],
)
def test_a_pass_by_chance_by_an_edit_or_by_asking_less_teaches_nothing(place, later):
    place.repeat(("pytest", RED, 1), *((command, PASSED) for command in later))
    assert place.lessons(everything=True) == []


def test_an_edit_by_a_tool_counts_too(place):
    shift = place.session()
    shift.run("cargo build", UNSTABLE, 101)
    shift.call("Edit", {"path": "src/lib.rs"}, kind="edit")
    shift.run("cargo +nightly build")
    assert place.lessons(everything=True) == []


def test_other_failures_of_that_check_stay_ordinary_work(place):
    place.repeat(("pytest", RED, 1), ("pip install -e .",), ("pytest", PASSED))
    assert place.session().run("pytest", RED.replace("total", "tax"), 1) == ""
    assert place.lesson().sessions == 3
