import pytest

from eidos.config.settings import Config
from eidos.core.steps import Session, Step
from eidos.sessions.feed import Live
from eidos.sources.rewrites.catalog import list_rules
from eidos.sources.rewrites.curation import approve_rule, edit_rule, mute_rule, remove_rule
from tests.support.rules import add_rule


def listed(store):
    return [(rule.title, rule.state) for rule in list_rules(store, Config(), "shop")]


def find_the_fix(store, sessions):
    """In each session `python` is missing and `python3` works. Returns the last rewrite that was offered."""
    for n in sessions:
        live = Live(store, Config(), Session("test", f"s{n}", "shop"))
        failed = Step("1", "Bash", "shell", {}, 100.0 * n, f"python job{n}.py")
        worked = Step("2", "Bash", "shell", {}, 100.0 * n + 1, f"python3 job{n}.py")
        rewrite = live.before(failed).command
        live.after(failed._replace(output="bash: python: command not found", exit_code=127, status="error"))
        live.before(worked)
        live.after(worked._replace(output="done", exit_code=0, status="ok"))
    return rewrite


def test_a_proven_mechanical_fix_is_proposed_and_fires_only_once_approved(store):
    find_the_fix(store, [1])
    assert listed(store) == []
    assert find_the_fix(store, [2, 3, 4]) == ""
    assert listed(store) == [("python -> python3", "proposed")]
    approve_rule(store, *list_rules(store, Config(), "shop"))
    assert listed(store) == [("python -> python3", "on")]
    assert find_the_fix(store, [5]) == "python3 job5.py"


@pytest.mark.parametrize(("decline", "left"), [(remove_rule, []), (mute_rule, [("python -> python3", "muted")])])
def test_a_declined_proposal_is_not_made_again(store, decline, left):
    find_the_fix(store, [1, 2, 3])
    decline(store, *list_rules(store, Config(), "shop"))
    find_the_fix(store, [4])
    assert listed(store) == left


def test_an_edit_replaces_the_rule_and_a_bad_one_leaves_it(store):
    rule = edit_rule(store, add_rule(store, "npx", "bunx", "shop"), "npm exec", "bunx")
    with pytest.raises(ValueError, match="one simple command"):
        edit_rule(store, rule, "npm exec", "a | b")
    assert listed(store) == [("npm exec -> bunx", "on")]
    assert rule.scope == "shop"
