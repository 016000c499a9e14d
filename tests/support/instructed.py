"""A repository with an instruction file, and live sessions in it that only the instructions watch."""

import os
import time
from itertools import count

from eidos.config.project import project_id
from eidos.config.settings import Config
from eidos.core.steps import Prompt, Session, Stop
from eidos.sessions.feed import Live
from eidos.sources.instructions import source
from eidos.views.instructions import instructions_near
from tests.support import work
from tests.support.repositories import Repo

COMMITTED = "[topic 1a2b3c4] Change"


class Project:
    """The working folder. Its AGENTS.md holds `rules`."""

    def __init__(self, store, rules, files=None, **config):
        self.store, self.config, self.repo = store, Config(config), Repo()
        self.repo.commit("Start", {"AGENTS.md": rules, "app.py": "x = 1\n", **(files or {})})
        self._clock, self._numbers = count(time.time() + 60), count()

    def session(self, prompt="Go on with the work", id=None, thread="", harness="python"):
        session = Session(harness, id or f"s{next(self._numbers)}", project_id("."), os.getcwd(), thread=thread)
        return Sitting(Live(self.store, self.config, session, lambda *_: [source]), session.id, self._clock, prompt)

    def view(self):
        (only,) = instructions_near(self.store, self.config, ".")
        return only

    def counts(self):
        """How often each instruction applied, and was followed."""
        return [(one.applied, one.followed) for one in self.view().records]


class Sitting:
    """One thread of a session."""

    def __init__(self, live, id, clock, prompt):
        self.live, self.id, self._clock = live, id, clock
        self.start()
        self.say(prompt)

    def start(self):
        return self.live.start(next(self._clock))

    def say(self, text):
        return self.live.prompt(Prompt(text, next(self._clock)))

    def stop(self, text="Done."):
        return self.live.stop(Stop(text, next(self._clock)))

    def run(self, command, output="", code=0):
        return self.do(work.shell(command, output or COMMITTED * ("git commit" in command), code))

    def edit(self, path="app.py"):
        return self.do(work.edit(os.path.abspath(path)))

    def do(self, step):
        """The reply before the call. One that is not denied then runs."""
        at = next(self._clock)
        reply = self.live.before(step := step._replace(call=f"c{at}", at=at))
        if not reply.deny:
            self.live.after(step)
        return reply
