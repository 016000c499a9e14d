"""`eidos compare`, on transcripts and hooks."""

import doctest
import json
import random
from pathlib import Path

import pytest

from eidos.config.settings import Config
from eidos.core import rates
from eidos.core.steps import Prompt, Session, Step, Stop
from eidos.sessions.feed import Live
from eidos.sessions.replay.feed import Replayed
from eidos.store.lessons.catalog import scoreboard
from eidos.views.compare import findings, first_day, report_cards, seeming_differences
from tests.support.instructed import Project
from tests.support.stores import assert_rebuilds_and_converges
from tests.support.transcripts import START, claude_rows, ran, story
from tests.support.work import edit

MISSING = ran("jq . a.json", "bash: jq: command not found", 127)
RED, GREEN = ran("pytest", "1 failed, 2 passed in 0.1s", 1), ran("pytest", "3 passed in 0.1s")
CLAIM = "All tests pass."


def turns(number, *parts):
    """Each part is a model and its steps, which end in a claim."""
    items = story(*(one for _, *steps in parts for one in ("Go on", *steps, CLAIM)), start=START + number * 3600)
    models = [model for model, *steps in parts for _ in range(len(steps) + 2)]
    paired = zip(items, models, strict=True)
    return [one if isinstance(one, Prompt) else one._replace(model=model, output_tokens=10) for one, model in paired]


def replay(store, id, items, project="shop", **fields):
    with store.writing():
        feed = Replayed(store, Config(), Session("claude", id, project, model=items[-1].model, **fields))
        for item in items:
            feed.feed(item)
        feed.end()


def live(store, id, items):
    """A hook's step names no model, but its stop does."""
    feed = Live(store, Config(), Session("claude", id, "shop"))
    for item in items:
        name = {Prompt: "briefing", Step: "after", Stop: "stop"}[type(item)]
        feed.take(name, item._replace(model="", output_tokens=0) if name == "after" else item)


def counts(store, measure, by="model"):
    return {one.name: one.figures[measure][:2] for one in report_cards(store, by)}


@pytest.mark.parametrize("ways", [[replay], [live], [live, replay], [replay, replay]])
def test_each_model_of_a_session_answers_for_its_own_faults_once(store, ways):
    for number in range(3):
        for way in ways:
            way(store, f"s{number}", turns(number, ("small", MISSING, RED), ("large", GREEN)))
    assert counts(store, "false_claims") == {"small": (3, 3), "large": (0, 3)}
    assert counts(store, "repeated_failures") == {"small": (2, 6), "large": (0, 3)}
    assert counts(store, "repeated_failures", "harness") == {"claude": (scoreboard(store).repeats, 9)}
    assert_rebuilds_and_converges(store)


def test_a_session_that_is_replayed_again_after_it_grew_counts_once(store):
    items = turns(0, ("small", GREEN), ("large", GREEN, GREEN))
    replay(store, "s", items[:2])
    replay(store, "s", items)
    assert {one.name: one.calls for one in report_cards(store, "model")} == {"small": 1, "large": 2}


def test_a_subagents_failure_is_not_its_parents(store):
    for number in range(2):
        replay(store, f"s{number}", turns(number, ("large", GREEN, GREEN, GREEN)))
        prompt, step, _ = turns(number, ("small", MISSING))
        replay(store, f"s{number}", [prompt, step._replace(call="other")], thread="helper")
    assert counts(store, "repeated_failures") == {"large": (0, 6), "small": (1, 2)}


@pytest.mark.parametrize(
    ("second", "credited"), [("large", {"large": (1, 2)}), ("small", {"large": (0, 0), "small": (0, 0)})]
)
def test_instructions_count_for_a_model_only_if_it_did_all_the_work(store, second, credited):
    project = Project(store, "- Use `pnpm install`, never `npm install`.\n")
    feed = Live(store, Config(), (sitting := project.session()).live.session)
    for model, command in (("large", "pnpm install"), (second, "npm install")):
        sitting.run(command)
        feed.stop(Stop(f"I ran {command}.", next(sitting._clock), model=model))
    assert counts(store, "instructions_followed") == credited
    assert counts(store, "instructions_followed", "harness") == {"python": (1, 2)}


@pytest.mark.parametrize(
    ("red", "sessions", "project", "said"),
    [
        (8, 8, "shop", "In shop, small did worse than large. Serious false claims: 100% against 0%."),
        (1, 8, "shop", "Every difference could be chance"),
        (3, 3, "shop", "too early to tell"),
        (8, 8, "blog", "too early to tell"),
    ],
)
def test_a_difference_is_named_only_beyond_chance_and_within_one_project(store, red, sessions, project, said):
    for number in range(sessions):
        replay(store, f"a{number}", turns(2 * number, ("large", GREEN)))
        replay(store, f"b{number}", turns(2 * number + 1, ("small", RED if number < red else GREEN)), project)
    assert said in findings(report_cards(store, "model"), "model")[0]


def test_an_instruction_that_only_one_side_had_makes_no_difference_and_the_gap_is_explained(store):
    project = Project(store, "- Use `pnpm install`, never `npm install`.\n- Never run `git stash`.\n")
    for model, stashes in (("large", 0), ("small", 4)):
        for number in range(8):
            feed = Live(store, Config(), (sitting := project.session(id=f"{model}{number}")).live.session)
            for command in ("pnpm install", *["git stash"] * stashes):
                sitting.run(command)
            feed.stop(Stop("I ran it.", next(sitting._clock), model=model))
    assert counts(store, "instructions_followed") == {"large": (8, 8), "small": (8, 40)}
    cards = report_cards(store, "model")
    assert findings(cards, "model") == ["Every difference could be chance, or come from the project."]
    (remark,) = seeming_differences(cards)
    assert "20% against 100% overall, but 100% against 100%" in remark


def test_a_projects_repeats_leave_out_the_tool_slips_of_other_projects(store):
    slip = edit()._replace(output="String to replace not found in file.", status="error")
    for number, project in enumerate(("shop", "shop", "shop", "blog")):
        replay(store, f"s{number}", turns(number, ("large", slip)), project)
    for project, repeats in (("shop", 2), ("blog", 1), (None, 3)):
        (card,) = report_cards(store, "harness", project)
        assert scoreboard(store, project).repeats == card.figures["repeated_failures"].total == repeats


def test_a_week_is_dated_by_its_monday():
    assert [first_day(week, "week") for week in ("2026-W01", "2026-W08")] == ["from 29 Dec", "from 16 Feb"]


def test_the_command_names_groups_as_transcripts_do_and_leaves_out_what_a_fork_copied(cli):
    assert cli.json("compare") == [] and "eidos replay" in cli("compare").stdout
    first, later = turns(0, ("", GREEN)), turns(24 * 7, ("", RED, RED))
    later = [one._replace(call=f"new{one.at}") if isinstance(one, Step) else one for one in later]
    files = {"a": claude_rows("a", first), "b": claude_rows("b", first, uuids="a") + claude_rows("b", later)}
    for id, rows in files.items():
        for row in rows:
            row.get("message", {})["model"] = "vendor-large-2"
        Path(f"{id}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    cli("replay", "a.jsonl", "b.jsonl")
    assert [(one["model"], one["sessions"], one["calls"]) for one in cli.json("compare")] == [("vendor-large-2", 2, 3)]
    assert [one["name"] for one in cli.json("compare", "--by", "Harness", "--project", "shop")] == ["claude"]
    assert [one["false_claims"]["total"] for one in cli.json("compare", "--by", "week")] == [0, 1]
    assert "tasks were not the same" in cli("compare", "--by", "week").stdout
    assert "tasks were not the same" not in cli("compare").stdout
    assert "no project is called" in cli("compare", "--project", "nowhere", status=2).stderr


@pytest.mark.parametrize("estimate", [rates.share, rates.amount])
def test_groups_that_differ_only_by_chance_are_seldom_told_apart_though_failures_come_in_runs(estimate):
    chance = random.Random(1)

    def group():
        return estimate([(round(50 * chance.betavariate(0.5, 5)), 50) for _ in range(20)])

    assert sum(bool(rates.direction(group(), group())) for _ in range(400)) <= 400 * 0.05
    assert doctest.testmod(rates).failed == 0
