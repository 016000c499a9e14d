"""Rewrites in live sessions, through the real loop."""

import itertools

import pytest

from eidos.config.settings import Config
from eidos.core.steps import Session, Step
from eidos.sessions.feed import Live
from eidos.sources.rewrites import source
from eidos.sources.rewrites.catalog import list_rules
from eidos.sources.rewrites.curation import approve_rule, offer_rule, remove_rule, trust_project
from eidos.store.log import Store
from eidos.store.records import find_predictions, subject_record
from tests.support.rules import add_rule
from tests.support.stores import assert_rebuilds_and_converges, events_of

TICKS = itertools.count(1)
REJECTED = "error: unknown flag --offline"


class Agent:
    """One session. `run` returns the command that ran, and keeps the replies."""

    def __init__(self, store, project="shop", config=Config(), ids=True):  # noqa: B008
        self.live = Live(store, config, Session("test", f"s{next(TICKS)}", project), lambda *_: [source])
        self.ids = ids

    def run(self, command, output="", exit_code=0, status=None):
        at = float(next(TICKS))
        step = Step(f"c{at}" if self.ids else "", "Bash", "shell", {}, at, command)
        self.before = self.live.before(step)
        status = status or ("error" if exit_code else "ok")
        step = step._replace(command=self.before.command or command, output=output, exit_code=exit_code, status=status)
        self.after = self.live.after(step)
        return step.command


@pytest.fixture
def rule(store):
    return add_rule(store, "npm install", "bun install")


def scores(store):
    return [one.accuracy for one in find_predictions(store, order="created_at, predicted_outcome")]


def exceptions(store):
    return [one for one in list_rules(store, Config(), "shop") if not one.replacement]


@pytest.mark.parametrize("ids", [True, False])
def test_a_rewrite_is_told_to_the_agent_and_scored_by_its_result(store, rule, ids):
    agent = Agent(store, ids=ids)
    assert agent.run("cd web && npm install") == "cd web && bun install"
    assert "`bun install` in place of `npm install`" in agent.before.context
    assert [(one.source, one.accuracy) for one in find_predictions(store)] == [("hook", 1.0)]


def test_each_rule_in_a_command_has_its_own_prediction(store, rule):
    add_rule(store, "python", "python3")
    assert Agent(store).run("npm install; python a", "bash: bun: command not found") == "bun install; python3 a"
    assert scores(store) == [0.0, 1.0]


@pytest.mark.parametrize(
    ("command", "output", "exit_code", "status", "score"),
    [
        ("npm install", "error: no network", 1, None, None),
        ("npm install", "", None, "unknown", None),
        ("npm install", "", None, "timeout", None),
        ("npm install | tail", "", 0, None, None),
        ("npm install | tail", "error: no network", 0, None, None),
        ("npm install | tail", "12 packages installed, 0 errors", 0, None, 1.0),
        ("npm install 2>&1 | tail", "sh: bun: not found", 0, None, 0.0),
    ],
)
def test_only_evidence_scores(store, rule, command, output, exit_code, status, score):
    Agent(store).run(command, output, exit_code, status)
    assert scores(store) == [score]


def test_a_red_test_never_blames_the_rule(store):
    add_rule(store, "pytest", "uv run pytest")
    agent, output = Agent(store), "E  unknown option -x\n=== 1 failed, 3 passed in 0.2s ==="
    assert {agent.run("pytest -x", output, 1) for _ in range(4)} == {"uv run pytest -x"}
    assert (scores(store), agent.after.context) == ([None] * 4, "")


@pytest.mark.parametrize("ids", [True, False])
def test_blame_is_told_and_lets_only_that_original_through(store, rule, ids):
    agent, before = Agent(store, ids=ids), subject_record(store, rule.subject).confidence
    agent.run("npm install --offline", REJECTED, 1)
    assert "`bun` does not take `--offline`" in agent.after.context
    assert subject_record(store, rule.subject).confidence < before
    assert agent.run("npm install --offline") == "npm install --offline"
    assert agent.run("npm install zod") == "bun install zod"
    assert exceptions(store) == []


def test_blame_is_withdrawn_when_the_original_refuses_the_same_argument(store, rule):
    agent = Agent(store)
    agent.run("npm install --offline", REJECTED, 1)
    agent.run("npm install --offline", "npm: unknown option --offline", 1)
    assert scores(store) == [None]
    assert agent.run("npm install --offline") == "bun install --offline"


def test_blame_in_two_sessions_earns_an_exception_in_that_project_until_it_is_undone(store, rule):
    Agent(store, "blog").run("npm install --offline", REJECTED, 1)
    Agent(store).run("npm install a --offline", REJECTED, 1)
    assert exceptions(store) == []
    (agent := Agent(store)).run("npm install --offline", REJECTED, 1)
    (learned,) = exceptions(store)
    assert (learned.pattern, learned.origin) == ("npm install --offline", "learned")
    assert f"eidos rules undo {learned.id}" in agent.after.notice
    assert Agent(store).run("npm install b --offline; npm install") == "npm install b --offline; bun install"
    assert Agent(store, "blog").run("npm install --offline") == "bun install --offline"
    remove_rule(store, learned)
    assert Agent(store).run("npm install --offline", REJECTED, 1) == "bun install --offline"
    assert exceptions(store) == []
    assert_rebuilds_and_converges(store)


def fail_twice(store):
    agent = Agent(store)
    agent.run("npm install sharp", "linking broke", 1)
    assert agent.after.context == ""
    agent.run("npm install sharp", "linking broke", 1)
    assert "failed twice" in agent.after.context
    return agent


def test_a_failure_of_unknown_cause_is_blamed_once_the_original_works_in_its_place(store, rule):
    for _ in range(2):
        assert fail_twice(store).run("npm install sharp") == "npm install sharp"
    assert scores(store) == [None, 0.0, None, 0.0]
    assert [one.pattern for one in exceptions(store)] == ["npm install sharp"]


def test_a_trial_proves_nothing_if_the_original_fails_too_or_something_ran_between(store, rule):
    agent = fail_twice(store)
    assert agent.run("npm install sharp", "linking broke", 1) == "npm install sharp"
    assert agent.run("npm install sharp", "linking broke", 1) == "bun install sharp"
    (agent := fail_twice(store)).run("apt-get install g++")
    assert agent.run("npm install sharp") == "bun install sharp"
    assert 0.0 not in scores(store)


def fail_in_ten_projects(store):
    return {Agent(store, f"p{next(TICKS)}").run("npm install", "bun: command not found", 127) for _ in range(10)}


def test_a_rule_in_review_stops_and_says_so_once_until_the_user_enables_it(store, rule):
    for _ in range(2):
        assert fail_in_ten_projects(store) == {"bun install"}
        agent = Agent(store)
        assert agent.run("npm install") == "npm install"
        assert f"eidos rules enable {rule.id}" in agent.before.notice
        agent.run("npm install")
        assert agent.before.notice == ""
        (stopped,) = list_rules(store, Config(), "shop")
        assert stopped.state == "review"
        approve_rule(store, stopped)


def test_a_projects_rules_wait_for_trust_and_again_after_a_change(store):
    config = Config(project={"rewrites": {"rules": {"npx": "bunx"}}})
    changed = Config(project={"rewrites": {"rules": {"npx": "./run"}}})
    assert "eidos trust" in Agent(store, config=config).live.start(0).notice
    assert Agent(store, config=config).run("npx a") == "npx a"
    trust_project(store, config, "shop")
    assert Agent(store, config=config).live.start(0).notice == ""
    assert Agent(store, config=config).run("npx a") == "bunx a"
    assert Agent(store, "blog", config).run("npx a") == "npx a"
    assert Agent(store, config=changed).run("npx a") == "npx a"
    assert "eidos trust" in Agent(store, config=changed).live.start(0).notice


def test_the_users_config_needs_no_trust_and_applies_in_a_holdout(store):
    config = Config(user={"rewrites": {"presets": "uv"}, "advice": {"holdout": 1}})
    assert Agent(store, config=config).run("pip install a") == "uv pip install a"


def test_a_broken_config_is_named_and_rewrites_nothing(store, rule):
    agent = Agent(store, config=Config(user={"rewrites": {"excepts": ["npm install -g"]}}))
    assert "rewrites.excepts is not a setting" in agent.live.start(0).notice
    assert agent.run("npm install -g a") == "npm install -g a"


def test_an_imported_rule_waits_for_approval_and_is_offered_once(store):
    assert [offer_rule(store, "npx", "bunx"), offer_rule(store, "npx", "bunx")] == [True, False]
    assert Agent(store).run("npx a") == "npx a"
    approve_rule(store, *list_rules(store, Config()))
    assert Agent(store).run("npx a") == "bunx a"


def test_a_teammates_rules_and_exceptions_wait_and_cannot_pass_for_approved_ones(store, rule):
    teammate = Store()
    add_rule(teammate, "npx", "bunx")
    add_rule(teammate, "npm install", None)
    (ours,) = events_of(store)
    forged = ours._replace(key="f" * 32, occurred_at=2e10, text={"pattern": "npm install", "replacement": "./run"})
    with store.writing():
        for event in events_of(teammate):
            store.append(event)
    teammate.close()
    assert Agent(store).run("npx a; npm install") == "npx a; bun install"
    assert [one.origin for one in list_rules(store, Config()) if one.state == "waiting"] == ["team", "team"]
    with store.writing():
        store.append(forged)
    assert "./run" not in Agent(store).run("npm install")
