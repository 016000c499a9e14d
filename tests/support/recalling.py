"""A user at work in a project, with memory as the only source."""

from itertools import count

from eidos.config.settings import Config
from eidos.core.steps import Prompt, Session, Step, Stop
from eidos.sessions.feed import Live
from eidos.sessions.replay.feed import Replayed
from eidos.sources.memory import source
from eidos.store.records import find_predictions
from tests.support import work
from tests.support.transcripts import START, story

# Eight kinds of work, each with its own two files.
AREAS = ("invoice", "shipping", "coupon", "refund", "catalog", "wishlist", "payment", "review")


def only_memory(moment, live):
    return [source] if moment in ("briefing", "stop", "end") else []


class Desk:
    def __init__(self, store, folder, project="shop", config=None):
        self.store, self.folder, self.project, self.config = store, folder, project, Config(config or {})
        self.now, self._ids = START, count()
        store.clock = lambda: self.now

    def session(self, id=None, **fields):
        session = Session("one", id or f"{self.project}{next(self._ids)}", self.project, str(self.folder))
        return Live(self.store, self.config, session._replace(**fields), only_memory)

    def turn(self, prompt, *steps, session=None, stop=True):
        """One live turn. Returns the reply to its prompt."""
        session = session or self.session()
        reply = session.prompt(Prompt(prompt, self._tick()))
        for step in steps:
            session.after(step._replace(at=self._tick(), call=f"c{next(self._ids)}"))
        if stop:
            session.stop(Stop("Done.", self._tick()))
        return reply

    def replay(self, *parts, start, branch=""):
        session = Session("one", f"past{next(self._ids)}", self.project, str(self.folder))
        with self.store.writing():
            feed = Replayed(self.store, self.config, session, only_memory)
            for item in story(*parts, start=start):
                feed.feed(item._replace(branch=branch) if isinstance(item, Prompt) else item)
            feed.end()

    def files_of(self, area):
        paths = [f"app/m{AREAS.index(area)}{part}.py" for part in "ab"]
        for path in paths:
            (self.folder / path).parent.mkdir(exist_ok=True)
            (self.folder / path).touch()
        return paths

    def work_on(self, area) -> list[Step]:
        first, second = (str(self.folder / path) for path in self.files_of(area))
        return [work.read(first), work.edit(second), work.shell("pytest -q", work.PASSED)]

    def replay_history(self, sessions=40):
        """Past sessions that take turns among the areas, so that the most touched files are seldom right."""
        for n in range(sessions):
            area = AREAS[n % len(AREAS)]
            self.replay(f"The {area} is wrong", *self.work_on(area), "Done.", start=START - 40_000 * (sessions - n))

    def recalls(self):
        return [one for one in find_predictions(self.store) if one.name == "files"]

    def _tick(self):
        self.now += 1
        return self.now
