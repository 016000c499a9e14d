import json

import pytest

from eidos.config.settings import Config
from eidos.loop.notes import Notes
from eidos.loop.scene import Scene
from eidos.store import working
from tests.loop.test_stages import session
from tests.support.secrets import PLANTED, leaks


class Said(Notes):
    owner = "said"

    def __init__(self):
        self.text = ""


class Counted(Notes):
    owner = "counted"

    def __init__(self):
        self.steps = 0


@pytest.mark.parametrize("lasts", [True, False], ids=["replayed", "live"])
def test_notes_stay_redacted_when_only_another_sources_change(store, lasts):
    with store.writing():
        scene = Scene(store, Config(), session())
        scene.notes(Said).text = PLANTED[0]
        for _ in range(3):
            scene.notes(Counted).steps += 1
            scene.save()
            scene = scene if lasts else Scene(store, Config(), session())
        stored = working.load_notes(store, working.thread_key(session()))
    assert leaks(stored) == [] != leaks(PLANTED[0])
    assert json.loads(stored)["counted"] == {"steps": 3}
    assert "[redacted]" in json.loads(stored)["said"]["text"]
