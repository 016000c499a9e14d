from eidos.config.settings import Config
from eidos.core.steps import Prompt, Stop
from eidos.evidence.timeline import Timeline
from tests.support.work import FAILED, PASSED, edit, read, shell

SESSION = [
    Prompt("Fix the cart.", 0),
    edit(),
    shell("git stash && pytest; git stash pop", FAILED),
    shell("pytest > run.log &"),
    Stop("Started.", 0),
    Prompt("Commit it.", 0),
    shell("tail run.log", PASSED),
    shell("git push")._replace(status="denied"),
    shell("git commit -am Fix", "[main 1a2b3c4] Fix"),
]


def parts(timeline):
    return timeline.runs, list(timeline.edits), list(timeline.git), timeline.last_tried, timeline.latest_work().changes


def test_a_timeline_that_grew_equals_one_that_was_read_whole():
    history = []
    growing = Timeline(history)
    for item in SESSION:
        history.append(item)
        assert parts(growing.catch_up()) == parts(Timeline(history))


def test_a_log_gives_its_check_a_result_and_a_run_on_stashed_work_is_left_out():
    assert [(run.at, run.check.result) for run in Timeline(SESSION).runs] == [((2, 0), "passed")]


def test_a_refused_call_is_in_its_turn_and_is_no_evidence():
    timeline = Timeline(SESSION)
    assert (len(timeline.turns[-1].calls), len(timeline.turn)) == (3, 2)
    assert [call.act.verb for call in timeline.git] == ["stash", "stash", "commit"]


def test_the_latest_work_goes_back_to_the_last_turn_that_changed_source():
    earlier = [Prompt("Look.", 0), read(), Stop("Seen.", 0)]
    assert len(Timeline(earlier + SESSION).latest_work().steps) == 6


def test_a_projects_own_command_is_a_check():
    steps, config = [shell("./gate all")], Config({"judge": {"commands": {"lint": "./gate"}}})
    assert (len(Timeline(steps).runs), [run.check.kind for run in Timeline(steps, config=config).runs]) == (0, ["lint"])
