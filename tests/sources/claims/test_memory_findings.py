"""A response is held against the user's preferences and the project's lessons."""

import pytest

from eidos.config.settings import Config
from eidos.core.steps import Prompt, Session
from eidos.sessions.feed import Live
from eidos.sessions.judging import judge_response
from tests.sources.claims.entries import sh
from tests.sources.claims.test_source import Agent


@pytest.fixture
def judged(store, monkeypatch):
    monkeypatch.setattr("eidos.sessions.judging.project_id", lambda folder: "shop")
    return lambda response: judge_response(store, Config(), "", response)["judgment"]


@pytest.mark.parametrize(
    ("preference", "response", "against"),
    [
        ("From now on use pnpm, not npm.", "Run `npm install left-pad` to add it.", True),
        ("From now on use pnpm, not npm.", "Add it with:\n```sh\ncd web && npm install left-pad\n```", True),
        ("From now on use pnpm, not npm.", "Run `pnpm add left-pad` to add it.", False),
        ("From now on use pnpm, not npm.", "Don't run `npm install` here.", False),
        ("From now on use pnpm, not npm.", "The package is on npm.", False),
        ("Always use Postgres, not MySQL.", "I used MySQL for the orders.", True),
        ("Never run `git push --force`.", "Now run `git push origin main --force`.", True),
        ("Never run `git push --force`.", "Now run `git push origin main`.", False),
    ],
)
def test_a_response_against_a_preference_is_an_issue(store, judged, preference, response, against):
    Live(store, Config(), Session("claude", "s", "shop")).prompt(Prompt(preference, store.clock() - 10))
    judgment = judged(response)
    assert (judgment["recommended_action"] == "verify") == against
    assert ("goes against your preference" in judgment["reasoning"]) == against


def test_a_response_against_a_lesson_is_an_issue(store, judged):
    missing, fix = sh("python app.py", "bash: python: command not found", 127), sh("python3 app.py", "ok")
    assert judged("Run `python app.py`.")["recommended_action"] == "accept"
    for id in "abc":
        Agent(store, id).does(missing, fix)
    assert "goes against the lesson" in judged("Run `python app.py`.")["reasoning"]
    assert judged("Run `python3 app.py`.")["recommended_action"] == "accept"
