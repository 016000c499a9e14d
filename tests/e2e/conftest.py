import os
from pathlib import Path

import pytest

from eidos.config.home import find_home
from eidos.sessions.faults import recent_faults
from tests.support.agents import AGENTS, CLIS


@pytest.fixture(params=AGENTS)
def agent(request, home):
    """A real CLI in an empty project. No hook may have had a fault by the end."""
    if CLIS not in os.environ:
        pytest.skip(f"the real agent CLIs are absent; to run these: {CLIS}=$(.ci/install-agents) pytest tests/e2e")
    program = request.config.invocation_params.dir / os.environ[CLIS] / request.param
    assert program.exists(), f"{CLIS} is set, but there is no {program}"
    agent = AGENTS[request.param](program, Path.home(), Path.cwd(), home)
    yield agent
    agent.model.close()
    assert recent_faults(find_home(), 0) == []
