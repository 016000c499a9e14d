"""What the way from a failure to its recovery teaches, and what it cost."""

import pytest

from eidos.views.lessons import repeats_and_chores
from tests.support.working import NO_PYTEST, PASSED

BLOCKED = ("git fetch", "error: cannot open '.git/FETCH_HEAD': Operation not permitted", 255)
OFFLINE = ("gh pr list", "error connecting to example.org\ncheck your internet connection", 1)
NO_MODULE = "Error: Cannot find module '{}'\nTests  1 failed (1)"
GREEN = "Tests  8 passed (8)"


@pytest.mark.parametrize("asking", [{"sandbox_permissions": "require_escalated"}, {"dangerouslyDisableSandbox": True}])
def test_what_escalation_mends_is_one_lesson_about_the_sandbox(place, asking):
    for blocked in (BLOCKED, OFFLINE, BLOCKED):
        shift = place.session()
        shift.run(*blocked)
        shift.run(blocked[0], input=asking)
    lesson = place.lesson()
    assert ("sandbox" in lesson.title, "escalation" in lesson.fix, lesson.sessions, lesson.fixed) == (True, True, 3, 3)


def test_a_refusal_that_no_escalation_mends_is_not_blamed_on_a_sandbox(place):
    place.repeat(BLOCKED, ("sudo git fetch",))
    assert place.lessons() == []


def test_one_lesson_holds_the_install_and_the_build_that_mend_missing_modules(place):
    steps = ["npm ci", "npm ci", "npm run build -w core", "npm ci", "npm run build"]
    for number, step in enumerate(steps):
        place.repeat(("npm test", NO_MODULE.format(f"kit{number}"), 1), (step,), ("npm test", GREEN), times=1)
    assert place.lesson().fix == "Run `npm ci` first, and `npm run build` if that is not enough"


def test_the_part_of_a_chain_that_failed_is_blamed(place):
    output = "All checks passed!\nerror: the licence server did not answer"
    place.repeat(("ruff check && shipit pack && echo done", output, 1))
    assert place.lesson().title.startswith("`shipit pack` fails")


def test_a_dropped_wrapper_is_one_lesson_for_every_command_behind_it(place):
    for task in ("test", "lint", "build"):
        place.repeat((f"rtk deno {task}", "error: unknown subcommand 'deno'", 2), (f"deno {task}",), times=1)
    lesson = place.lesson()
    assert (lesson.title, lesson.swap, lesson.fixed) == ("`rtk` cannot run `deno`", ("rtk deno", "deno"), 3)


def test_an_option_that_a_proxy_refuses_is_not_blamed_on_the_program(place):
    place.repeat(("ls -R", "error: unexpected argument '-R' found\n\nUsage: slim ls [PATH]", 2))
    assert "`slim`" in place.lesson().title


@pytest.mark.parametrize(
    ("added", "shown"),
    [
        ("--run 9182736455", "--run <value>"),
        ("--seal=Zq8vK2mXw7TbN4pRj9", "--seal=<value>"),
        ("--out /tmp/try-1/a", "--out <value>"),
        ("--config ops/prod.toml", "--config ops/prod.toml"),
    ],
)
def test_a_fix_keeps_only_the_values_that_hold_in_another_session(place, added, shown):
    place.repeat(("shipit send", "error: the target is unclear", 1), (f"shipit send {added}",))
    assert place.lesson().fix == f"Use `shipit send {shown}`"
    assert "Zq8vK2" not in str(place.store.db.execute("SELECT body FROM texts").fetchall())


def test_the_cost_runs_from_the_failure_to_the_recovery(place):
    for _ in range(2):
        shift = place.session()
        shift.run("ls", input_tokens=5_000, output_tokens=500)
        shift.run("pytest", NO_PYTEST, 127, input_tokens=900, output_tokens=20)
        place.now += 30
        shift.run("which uv", input_tokens=100, output_tokens=300, cached_tokens=80_000)
        place.now += 9_000  # The user was away.
        shift.run("uv run pytest", PASSED, input_tokens=40, output_tokens=25)
        shift.run("ls", input_tokens=5_000)
    assert (place.lesson().tokens, place.lesson().seconds) == (2 * 460, 2 * (32 + 120))


def test_the_report_leads_with_what_costs_most_and_can_be_mended(place):
    for number in range(4):
        shift = place.session()
        for _ in range(5):
            shift.call("Edit", {"path": "/a.py"}, "File has not been read yet.", "edit")
        shift.run("stack up", "error: the registry is busy", 1)
        shift.run(f"once{number} a", f"sh: 1: once{number}: not found", 127)
        shift.run("python a.py", "sh: 1: python: not found", 127)
        shift.run("python3 a.py")
        shift.run("pytest", NO_PYTEST, 127)
        shift.run("ls", output_tokens=4_000)
        shift.run("uv run pytest", PASSED)
    repeats, chores = repeats_and_chores(place.store, None)
    assert [one.title.split("`")[1] for one in repeats] == ["pytest", "python", "stack up"]
    assert [one.calls for one in chores] == [20]


def test_lint_rules_do_not_crowd_another_fault_out_of_the_report(place):
    broken = "\n".join(f"a.py:1:1: E{100 + n} something is off" for n in range(6)) + "\nFound 6 errors."
    place.repeat(("ruff check", broken, 1), times=9)
    place.teach(3)
    assert [one.kind for one in repeats_and_chores(place.store, None)[0]] == ["rule"] * 3 + ["missing"] + ["rule"] * 3
