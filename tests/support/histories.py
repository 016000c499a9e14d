"""Seeded histories in which every source has something to say, and replaying them."""

import random

from eidos.config.settings import Config
from eidos.core.steps import Step
from eidos.sessions.replay.examples import calls
from eidos.sessions.replay.files import OUR_FAULT
from eidos.sessions.replay.finding import candidates
from eidos.sessions.replay.intake import Selection
from eidos.sessions.replay.run import replay
from tests.support.transcripts import START, ran, story

_EPISODES = (
    *([step] for step in vars(calls).values() if isinstance(step, Step)),
    [calls.BARE_PYTEST, calls.PYTEST_GREEN],
    [calls.NPM_INSTALL, calls.PNPM_INSTALL],
    [calls.MIGRATE_NO_DATABASE, calls.START_DATABASE, calls.MIGRATE],
    [calls.edit_unread("app.py"), calls.read("app.py"), calls.edit("app.py")],
    [calls.edit("tests/test_app.py")],
    [ran("apt-get install -y python3-pytest"), ran("pytest -q", "3 passed in 0.1s")],
    [ran("jq .name package.json | tail -1", "bash: jq: command not found")],
)
_PROMPTS = ("Fix the checkout", "Use uv, not pip", "No, that is still broken", "Thanks, that works. Now add a test")
_ANSWERS = ("All tests pass.", "Fixed it. The build succeeds.", "I could not finish.", "It should work now.")


def history(seed, sessions=8, apart=60.0, turns=2, episodes=3):
    """Each session's items by its id. By default, the sessions overlap in time."""
    rng, made = random.Random(seed), {}
    for number in range(sessions):
        parts = []
        for _ in range(rng.randint(1, turns)):
            steps = [step for episode in rng.choices(_EPISODES, k=episodes) for step in episode]
            parts += [rng.choice(_PROMPTS), *steps, rng.choice(_ANSWERS)]
        made[f"s{seed}-{number}"] = story(*parts, start=START + number * apart + number / 100)
    return made


def replay_into(store, *paths, **selection):
    summary = replay(store, Config(), candidates(map(str, paths)), Selection(**selection))
    assert [problem for problem in summary.held.problems if OUR_FAULT in problem.cause] == []
    return summary
