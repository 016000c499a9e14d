"""An agent that follows a lesson is neither denied nor expected to fail."""

import pytest

from eidos.sources.lessons import curation
from eidos.store.lessons.catalog import scoreboard
from tests.support.working import NO_PYTEST, PASSED

UNINITIALISED = ("terraform plan", 'Error: Backend initialization required, please run "terraform init"', 1)
INIT = (UNINITIALISED, ("terraform init",), ("terraform plan",))
BIN = (("cargo run", "error: `cargo run` could not determine which binary to run", 101), ("cargo run --bin cli",))
REGION = (("./deploy.sh", "error: REGION is required", 1), ("REGION=eu ./deploy.sh",))
FOLDER = (("npm test", "npm error enoent Could not read package.json", 254), ("cd web && npm test", PASSED))
INSTALL = (("pytest", NO_PYTEST, 127), ("pip install -r dev.txt",), ("pytest", PASSED))
LAUNCHER = (("pytest", NO_PYTEST, 127), ("uv run pytest", PASSED))


def guarded(place, calls):
    place.repeat(*calls, times=13)
    return place.session(guard=True)


def is_denied(shift, command):
    shift.run(command)
    return bool(shift.warning.deny)


@pytest.mark.parametrize("calls", [INIT, BIN, REGION, FOLDER, LAUNCHER])
def test_the_call_that_keeps_failing_is_denied(place, calls):
    assert is_denied(guarded(place, calls), calls[0][0])


@pytest.mark.parametrize(
    ("calls", "commands"),
    [
        (INIT, ["terraform init", "terraform plan"]),
        (INIT, ["terraform init -upgrade && terraform plan"]),
        (INIT, ["terraform init", *["ls"] * 90, "terraform plan"]),
        (INIT, ["terraform plan -help"]),
        (BIN, ["cargo run --example demo"]),
        (BIN, ["cargo run demo"]),
        (BIN, ["cd tools && cargo run"]),
        (REGION, ["export REGION=eu", "./deploy.sh"]),
        (FOLDER, ["cd web", "npm test"]),
        (INSTALL, ["pip install -r dev.txt", "pytest"]),
        (LAUNCHER, ["command -v pytest && pytest"]),
        (LAUNCHER, ["pytest || uv run pytest"]),
        (LAUNCHER, ["uv sync && pytest"]),
    ],
)
def test_a_call_that_may_have_dealt_with_the_cause_is_not_denied(place, calls, commands):
    shift = guarded(place, calls)
    assert [command for command in commands if is_denied(shift, command)] == []


def test_the_fix_in_the_users_own_words_is_not_denied_either(place):
    shift = guarded(place, INIT)
    curation.edit_lesson(place.store, place.lesson().id, fix="Run `make backend` first")
    assert not is_denied(shift, "make backend")
    assert not is_denied(shift, "terraform plan")


def test_a_step_that_failed_is_no_remedy(place):
    shift = guarded(place, INIT)
    shift.run("terraform init", "", 1)
    assert is_denied(shift, "terraform plan")


def test_once_the_call_has_worked_its_variants_are_not_denied(place):
    shift = guarded(place, BIN)
    assert [is_denied(shift, one) for one in ("cargo run", "cargo run", "cargo run 2>&1")] == [True, False, False]


def test_the_retry_after_the_fix_is_no_false_alarm(place):
    place.repeat(*INIT, times=6)
    assert scoreboard(place.store) == (3, 5, 0)


def test_nor_is_a_retry_with_a_withheld_fix(place):
    place.repeat(("stack up", "error: the state is locked", 1), ("stack up -lock=false",), times=6)
    assert scoreboard(place.store).false_alarms == 0


def test_taking_the_first_step_neither_demotes_the_lesson_nor_clears_it(place):
    place.repeat(*INIT, times=6)
    before = place.lesson().fails
    place.repeat(*INIT[1:], ("terraform plan --help",), times=6)
    assert (place.lesson().fails.n, place.lesson().state) == (before.n, "proven")


def test_a_fault_that_comes_back_after_the_step_is_expected_again(place):
    place.repeat(*INIT, times=6)
    shift = place.session()
    for call in (("terraform init",), UNINITIALISED, UNINITIALISED):
        shift.run(*call)
    assert [one.call for one in shift.predictions()] == ["c3"]
