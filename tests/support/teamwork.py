"""A store with something of every kind in it."""

from eidos.config.settings import Config
from eidos.core.predictions import Subject
from eidos.core.steps import Prompt, Session, Stop
from eidos.loop import track
from eidos.sessions.feed import Live
from eidos.sources.lessons.curation import add_lesson, edit_lesson
from eidos.sources.memory.owner import owner_of
from eidos.sources.memory.profiles import reset
from tests.support.memories import memory_of
from tests.support.rules import add_rule
from tests.support.work import FAILED, edit, shell

PROJECT = "example.org/shop/api"
RAW = "rawmarker"


def work_session(store, id, project=PROJECT, extra=""):
    """A session that fails and finds the fix. RAW stands in what only its raw steps hold. Returns its briefing."""
    feed, now = Live(store, Config(), Session("python", id, project)), store.clock()
    briefing = feed.start(now).context
    feed.prompt(Prompt(f"Fix the {RAW} page. {extra}", now))
    steps = [
        shell(f"python {RAW}.py {extra}", f"bash: python: command not found\n{RAW} {extra}", 127),
        shell(f"python3 {RAW}.py {extra}", f"{RAW} {extra}"),
        edit(new=f"{RAW} = 2"),
        shell(f"pytest -k {RAW}", f"{RAW} {extra}\n{FAILED}", 1),
    ]
    for place, step in enumerate(steps):
        step = step._replace(call=f"c{place}", at=now + place / 1e3)
        feed.before(step)
        feed.after(step)
    feed.stop(Stop(f"I fixed the {RAW} page. All tests pass. {extra}", now + 0.01, True))
    feed.after(steps[-1]._replace(call="check", at=now + 0.011))
    feed.prompt(Prompt(f"The {RAW} page is still failing.", now + 0.012))
    feed.end(now + 0.013, succeeded=False)
    return briefing


def predict(store, text, name="eta", happened=True):
    made = track.predict(store, text, Subject("agent", name), 0.8, None, None)
    return track.observe(store, made.id, happened)[0]


def fill(store):
    for id in ("one", "two"):
        work_session(store, id)
    predict(store, "the deploy ends within a minute")
    add_rule(store, "npm install", "bun install")
    edit_lesson(store, add_lesson(store, PROJECT, "Staging is slow", "Use `make warm`", when="make").id, fix="Wait")
    memory = memory_of(store)
    note = memory.remember("Staging needs the VPN.", thread="ops")
    memory.feedback(memory.recall("why does staging time out?").id, {note.id: "positive"})
    reset(owner_of(store, "builder"))
    return store
