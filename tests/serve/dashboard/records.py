"""Track records for the dashboard to show, made by the real loop."""

import time
from itertools import count, islice

from eidos.config.settings import Config
from eidos.core.steps import Prompt, Session, Stop
from eidos.loop.settings import in_holdout
from eidos.serve.dashboard.view import View
from eidos.sessions.feed import Live
from eidos.sessions.replay.examples import replay_examples
from eidos.sources.lessons.curation import add_lesson, import_lesson
from eidos.sources.rewrites.curation import offer_rule
from eidos.store.lessons.catalog import Lesson
from tests.support.instructed import Project
from tests.support.memories import memory_of, rate_recalls
from tests.support.rules import add_rule
from tests.support.teamwork import predict
from tests.support.work import shell

MARKUP = """"'><img src=x onerror=alert(1)><script>alert(2)</script>{{7*7}}&amp;"""
_NUMBERS = count(1)


def view_of(store):
    return View(store, Config(), "")


def lesson_called(store, words) -> Lesson:
    with store.reading():
        (lesson,) = [one for one in view_of(store).lessons if words in one.title]
    return lesson


def work(store, *calls, project="shop", id=None, answer="Done.", holdout=0.0, **names):
    """One live session, an hour ago. A call is a command, its output and its exit code."""
    number = next(_NUMBERS)
    session, at = Session("python", id or f"s{number}", project, **names), time.time() - 3600 + number / 10
    live = Live(store, Config({"advice": {"holdout": holdout}}), session)
    live.start(at)
    live.prompt(Prompt("Fix the page", at))
    for place, call in enumerate(calls, 1):
        step = shell(*call)._replace(call=f"c{place}", at=at + place / 1e4)
        live.after(step._replace(command=live.before(step).command or step.command))
    live.stop(Stop(answer, at + 0.05, True))
    live.end(at + 0.06, succeeded=True)


def run_a_holdout(store, advised, held_out):
    """Sessions with these numbers of failures, and one more in every other session."""
    for is_held_out, failures in ((False, advised), (True, held_out)):
        ids = (id for number in count() if in_holdout(id := f"trial-{number}", 0.5) == is_held_out)
        for number, id in enumerate(islice(ids, 10)):
            calls = [("ls", "app.py"), *[("false", "", 1)] * (failures + number % 2)]
            work(store, *calls, id=id, holdout=0.5, project="trial")


def learn_an_exception(store):
    add_rule(store, "npm ci", "bun install")
    for _ in range(2):
        work(store, ("npm ci --offline", "error: unknown flag --offline", 1))


def withhold_a_fix(store):
    for _ in range(3):
        work(store, ("shipit push", "error: the release is locked", 1), ("shipit push --force", "pushed"))


def keep_instructions(store):
    """In the working folder: one that is broken in one session of two, and one that names a missing script."""
    prose = "".join(f"Background {number}.\n" for number in range(12))
    rules = f"# Shop\n{prose}- Use `pnpm install`, never `npm install`.\n- `npm run gone`\n"
    project = Project(store, rules, {"package.json": '{"scripts": {"test": "jest"}}'})
    for id, command in (("obedient", "pnpm install"), ("wayward", "npm install left-pad")):
        (session := project.session(id=id)).run(command)
        session.stop()


def fill_every_page(store):
    replay_examples(store)
    run_a_holdout(store, advised=0, held_out=3)
    learn_an_exception(store)
    withhold_a_fix(store)
    import_lesson(store, "shop", "Staging is slow", "Use `make warm`", proposed=True)
    offer_rule(store, "yarn add", "pnpm add")
    memory = memory_of(store)
    for _ in range(3):
        rate_recalls(memory, 6)
        memory.sleep()


def plant_markup(store):
    """In each kind of text that a user, an agent, a tool or a teammate writes."""
    quoted = MARKUP.replace("'", "")
    for number in range(3):
        work(
            store,
            (f"deploy '{quoted}'", f"bash: deploy: command not found {MARKUP}", 127),
            ("pytest", f"E  assert {MARKUP}\n1 failed in 0.1s", 1),
            answer=f"All tests pass {MARKUP}",
            id=f"{number}{MARKUP}",
            project=f"project {MARKUP}".replace("/", ""),
            agent=f"agent {MARKUP}",
            model=f"model {MARKUP}",
        )
    add_lesson(store, "shop", f"lesson {MARKUP}", f"fix `{MARKUP}`")
    import_lesson(store, "shop", f"proposal {MARKUP}", proposed=True)
    offer_rule(store, "make", f"echo '{quoted}'", reason=f"reason {MARKUP}")
    predict(store, MARKUP, name=f"name {MARKUP}")
    memory_of(store, f"owner {MARKUP}").remember(f"memory {MARKUP} \x1b[31m\u202e", thread=f"thread {MARKUP}")
