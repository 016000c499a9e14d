"""Live sessions of an agent at work, for testing what lessons make of them."""

from itertools import count

from eidos.config.settings import Config
from eidos.core.steps import Prompt, Session, Step
from eidos.sessions.feed import Live
from eidos.sources.lessons import briefing, source
from eidos.store.lessons.catalog import list_lessons
from eidos.store.records import find_predictions

PROJECT = "shop"
PASSED = "===== 3 passed in 0.10s ====="
NO_PYTEST = "bash: line 1: pytest: command not found"


def _sources(moment, live):
    return [source, briefing] if moment == "briefing" else [source] * (moment in ("before", "after"))


class Workplace:
    """One store and one clock. `tick` is the time between two moments."""

    def __init__(self, store, tick=1.0, start=4e9, sources=_sources):
        self._sources = sources
        self.store, self.tick, self.now, self._numbers = store, tick, start, count(1)
        store.clock = lambda: self.now

    def time(self):
        self.now += self.tick
        return self.now

    def session(self, project=PROJECT, **advice):
        self.now += 60
        session = Session("python", f"s{next(self._numbers)}", project, agent="builder")
        return Shift(self, session.id, Live(self.store, Config({"advice": advice}), session, self._sources))

    def lessons(self, **options):
        return list_lessons(self.store, **options)

    def lesson(self, **options):
        (only,) = self.lessons(**options)
        return only

    def repeat(self, *calls, times=3):
        """Sessions that each make these calls: a command, and perhaps its output and exit code."""
        for _ in range(times):
            shift = self.session()
            for call in calls:
                shift.run(*call)

    def teach(self, sessions=1, project=PROJECT):
        """Sessions that miss pytest, and then find it through uv."""
        for _ in range(sessions):
            shift = self.session(project)
            shift.run("pytest tests/unit", NO_PYTEST, 127)
            shift.run("uv run pytest tests/unit", PASSED)


class Shift:
    """One session. `warning` is the reply before its latest call."""

    def __init__(self, place, id, live):
        self.place, self.id, self.live, self._calls = place, id, live, count(1)
        self.briefing = live.start(place.time()).context
        self.warning = None

    def say(self, text):
        return self.live.prompt(Prompt(text, self.place.time())).context

    def run(self, command, output="", code=0, **fields):
        """What the agent is told after the command. A denied one does not run."""
        result = {"output": output, "exit_code": code, "status": "error" if code else "ok", **fields}
        return self._do(Step("", "Bash", "shell", {"command": command}, 0, command)._replace(**result))

    def call(self, tool, input, error="", kind="other", output=""):
        paths = (input["path"],) if "path" in input else ()
        status = "error" if error else "ok"
        return self._do(Step("", tool, kind, input, 0, paths=paths, output=error or output, status=status))

    def predictions(self, which="fails"):
        found = find_predictions(self.place.store, "session = ?", self.id, order="created_at, id")
        return [one for one in found if one.name.endswith(which)]

    def _do(self, step):
        step = step._replace(call=f"c{next(self._calls)}", at=self.place.time())
        self.warning = self.live.before(step)
        step = step._replace(command=self.warning.command or step.command)
        return None if self.warning.deny else self.live.after(step._replace(at=self.place.time())).context
