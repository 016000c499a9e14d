import subprocess
import sys

import pytest

from eidos.config.settings import Config
from eidos.core.errors import BadInput
from eidos.core.steps import Session
from eidos.sessions.feed import Live
from eidos.sources.checkpoints import source
from eidos.sources.registry import sources_at
from tests.support.work import FAILED, PASSED, read, shell

RED = shell("pytest", FAILED, 1)


def heard(store, work, seconds=1, **settings):
    """The numbers of the steps after which the agent was told something."""
    feed = Live(store, Config({"checkpoints": settings}), Session("python", "s", "shop"), lambda *_: [source])
    replies = [feed.after(step._replace(call=str(n), at=float(n * seconds))) for n, step in enumerate(work)]
    assert all(reply.context.startswith("Eidos checkpoint: ") for reply in replies if any(reply))
    return [n for n, reply in enumerate(replies, 1) if any(reply)]


def test_by_default_it_looks_every_twenty_steps_and_says_a_thing_once(store):
    assert heard(store, [RED] * 45) == [20]


def test_slow_steps_bring_it_sooner(store):
    assert heard(store, [RED] * 10, seconds=120) == [6]


def test_a_trouble_that_comes_back_is_told_again(store):
    well = [shell("pytest", PASSED), *(read(f"{n}.py") for n in range(4))]
    assert heard(store, [RED] * 5 + well + [RED] * 5, steps=5) == [5, 15]


def test_it_is_silent_when_all_is_well(store):
    assert heard(store, [read(f"{n}.py") for n in range(20)], steps=2) == []


def test_zeros_turn_it_off(store):
    assert heard(store, [RED] * 25, seconds=120, steps=0, minutes=0) == []


def test_a_misspelt_setting_is_named(store):
    with pytest.raises(BadInput, match=r"checkpoints\.step is not a setting; choose from steps, minutes"):
        heard(store, [RED], step=3)


def test_it_runs_live_and_not_in_a_replay():
    assert source in sources_at("after", True)
    assert source not in sources_at("after", False)


def test_between_checkpoints_it_loads_nothing_that_the_loop_does_not():
    script = "import sys, eidos.sessions.feed; had = {*sys.modules}; "
    script += "import eidos.sources.checkpoints.source; print(*{*sys.modules} - had)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert sorted(loaded.split()) == ["eidos.sources.checkpoints", "eidos.sources.checkpoints.source"]
