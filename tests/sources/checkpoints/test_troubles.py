import pytest

from eidos.core.steps import Prompt
from eidos.evidence.timeline import Timeline
from eidos.sources.checkpoints.troubles import troubles_in
from tests.support.work import FAILED, PASSED, edit, read, shell, tool

RED, GREEN = shell("pytest", FAILED, 1), shell("pytest", PASSED)


def edits(n, path="app.py"):
    return [edit(path, f"x = {value}") for value in range(2, n + 2)]


def tries(*results):
    return [step for pair in zip(edits(len(results)), results, strict=True) for step in pair]


TROUBLED = {
    "the same failure": (tries(RED, RED, RED, RED), "`pytest` has failed 4 times in the same way"),
    "a failure behind a pipe": (tries(*[shell("pytest | tail", FAILED)] * 4), "has failed 4 times"),
    "only the time differs": (
        tries(*(shell("pytest", FAILED.replace("0.12", f"{n}.5"), 1) for n in range(5))),
        "has failed 5 times",
    ),
    "the same read": ([read()] * 4, "`Read app.py` gave the same result 4 times"),
    "two calls in turn": ([shell("ls", "a"), shell("git status", "clean")] * 4, "gave the same result 4 times"),
    "an edit made and undone": ([edit(new="x = 2"), edit(new="x = 3")] * 4, "`Edit app.py` gave the same result"),
    "edits with no check": ([GREEN, *edits(6), shell("git diff"), *edits(4, "b.py")], "10 edits to 2 files"),
}
WELL = {
    "nothing yet": [],
    "three tries": tries(RED, RED, RED),
    "a fix at last": tries(RED, RED, RED, RED, GREEN),
    "fewer failures each time": tries(*(shell("pytest", f"{n} failed in 0.1s", 1) for n in range(6, 0, -1))),
    "passing after each edit": tries(*[GREEN] * 12),
    "it moved on": [*tries(RED, RED, RED, RED), *(read(f"{n}.py") for n in range(4))],
    "the user stepped in": [RED, RED, RED, Prompt("try again", 0.0), RED],
    "waiting for a server": [shell("sleep 5; curl localhost:80", "refused", 7)] * 6,
    "polling a job": [shell("sleep 20"), shell("tail build.log", "compiling")] * 6,
    "polling with a tool": [tool("BashOutput", "running")] * 6,
    "refused calls": [RED._replace(status="denied")] * 6,
    "writing docs": edits(12, "README.md"),
    "edits and then a script": [*edits(12), shell("python app.py")],
    "edits and then a checking tool": [*edits(12), tool("mcp__ide__getDiagnostics")],
}


@pytest.mark.parametrize("case", TROUBLED)
def test_a_trouble_is_named_with_its_evidence(case):
    steps, said = TROUBLED[case]
    (trouble,) = troubles_in(Timeline(steps).turns[-1].calls)
    assert said in trouble.text


@pytest.mark.parametrize("case", WELL)
def test_ordinary_work_is_no_trouble(case):
    assert troubles_in(Timeline(WELL[case]).turns[-1].calls) == []


def test_a_command_is_quoted_short_and_without_its_secret():
    (trouble,) = troubles_in(
        Timeline([shell("deploy --password hunter2222 " + "x" * 500, "no", 1)] * 4).turns[-1].calls
    )
    assert "hunter2222" not in trouble.text
    assert len(trouble.text) < 200
