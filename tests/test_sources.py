"""The conformance suite: every registered source must pass all of it, alone and beside the others."""

import importlib
import json
from operator import attrgetter

import pytest

from eidos.core.steps import Prompt, Step, Stop
from eidos.sessions.feed import Live
from eidos.sessions.replay.feed import Replayed
from eidos.sources.registry import SOURCES
from eidos.store.log import Store
from eidos.store.records import find_predictions
from tests.support import secrets
from tests.support.shop import Shop
from tests.support.stores import assert_rebuilds_and_converges, events_of
from tests.support.transcripts import START, ran, story


def name_of(registration):
    """A source's folder or single file. Its modules are tried together, since one may speak of what another learned."""
    return registration.module.split(".")[2]


NAMES = sorted(set(map(name_of, SOURCES)))
# These make no prediction: one reports what has already happened, and two only count. Each has its kind of event.
WITHOUT_PREDICTIONS = {"checkpoints": "advice", "tallies": "tally", "stints": "stints"}
ODD_TEXTS = ("", " \n", "\0\ud800\x1b[2J", "'", "$(" * 3000, "tests pass " * 3000, "a" * 50_000, "cat <<E\n", "é" * 99)


@pytest.fixture(params=NAMES)
def source(request):
    return request.param


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Shop(tmp_path_factory.mktemp("shop"))


class Watched:
    """A source that is caught if it writes, or if it is shown a result before the call."""

    def __init__(self, module):
        self._module = importlib.import_module(module)

    def prepare(self, store, *rest):
        _without_writing(store, lambda: getattr(self._module, "prepare", lambda *_: None)(store, *rest))

    def __getattr__(self, job):
        def watched(scene, moment):
            assert moment.name != "before" or moment.step == moment.step.unfinished()
            said = _without_writing(scene.store, lambda: iter(getattr(self._module, job)(scene, moment)))
            while (one := _without_writing(scene.store, lambda: next(said, None))) is not None:
                yield one

        return watched


def _without_writing(store, work):
    """The instructions' parsed files are the one thing that a source may keep for itself."""
    query = """SELECT (SELECT max(seq) FROM events), group_concat(name || value) FROM local
        WHERE name NOT LIKE 'instructions.%'"""
    before = store.db.execute(query).fetchone()
    result = work()
    assert store.db.execute(query).fetchone() == before, "only the loop writes"
    return result


def alone(source):
    watched = [(one.moments, Watched(one.module)) for one in SOURCES if name_of(one) == source]
    return lambda moment, live: [module for moments, module in watched if moment in moments]


def run_live(source, shop, sessions=None, harness="one"):
    store = Store(clock=lambda: START)
    for id, items in (sessions or shop.sessions).items():
        feed = Live(store, shop.config, shop.session(harness, id), alone(source))
        feed.start(items[0].at)
        for item in items:
            turns = {Prompt: [feed.prompt], Step: [feed.before, feed.after], Stop: [feed.stop]}
            for turn in turns[type(item)]:
                turn(item)
        feed.end(items[-1].at, succeeded=len(items) % 2 == 0)
    return store


def run_replayed(source, shop, sessions, store):
    with store.writing():
        for id, items in sessions.items():
            feed = Replayed(store, shop.config, shop.session("one", id), alone(source))
            for item in items:
                feed.feed(item)
            feed.end(succeeded=len(items) % 2 == 0)
    return store


def facts(store):
    return [event._replace(origin="") for event in events_of(store)]


def test_the_same_sessions_give_the_same_events_which_rebuild_the_tables(source, shop):
    store = run_live(source, shop)
    assert facts(store) == facts(run_live(source, shop))
    assert_rebuilds_and_converges(store)


def test_a_session_that_was_seen_live_adds_nothing_when_replayed(source, shop):
    store = run_live(source, shop)
    before = facts(store)
    assert facts(run_replayed(source, shop, shop.sessions, store)) == before


def said_in(store):
    fields = attrgetter("created_at", "name", "predicted_outcome", "confidence", "accuracy")
    return sorted(map(fields, find_predictions(store)), key=repr)


def test_a_source_says_the_same_under_any_harness(source, shop):
    claude, codex, unknown = (said_in(run_live(source, shop, harness=name)) for name in ("claude", "codex", "another"))
    assert claude == codex == unknown


def test_a_source_says_the_same_live_and_replayed(source, shop, store):
    assert said_in(run_replayed(source, shop, shop.sessions, store)) == said_in(run_live(source, shop))


def test_a_source_predicts_with_a_probability_and_is_scored_afterwards(source, shop):
    store = run_live(source, shop)
    if source in WITHOUT_PREDICTIONS:
        assert WITHOUT_PREDICTIONS[source] in {event.type for event in events_of(store)}
        assert find_predictions(store) == []
        return
    shop.merge_and_fix(store)
    assert any(one.accuracy is not None for one in find_predictions(store))
    for one in find_predictions(store):
        assert 0 <= one.confidence <= 1
        assert one.accuracy is None or (0 <= one.accuracy <= 1 and one.observed_at >= one.created_at)


def test_free_text_stays_out_of_the_permanent_data_and_secrets_out_of_everything(source, shop):
    token = f"ghp_{secrets.BODY}"
    failed = ran(f"zebrafish --token {token}", "bash: zebrafish: command not found", 127)._replace(status="error")
    fixed = ran(f"npx zebrafish --token {token}")._replace(status="ok")
    parts = (f"Use zebrafish, not {token}", failed, fixed, f"The zebrafish tests pass with {token}.")
    store = run_live(source, shop, {f"s{number}": story(*parts, start=START + 99 * number) for number in range(3)})
    assert "zebrafish" not in json.dumps([event.data for event in events_of(store)])
    assert secrets.leaks("".join(store.db.iterdump())) == []


def test_odd_sessions_are_borne(source, shop, store):
    sessions = {}
    for number, text in enumerate(ODD_TEXTS):
        shell = ran(text, text, 1)._replace(status="error")
        edit = Step("", text[:20], "edit", {text[:20]: [text], "content": None}, 0, paths=(text,), output=text)
        sessions[f"odd-{number}"] = story(text, shell, edit, shell._replace(status="timeout"), text)
    run_replayed(source, shop, sessions, store)
    assert store.db.execute("SELECT count(*) FROM sessions").fetchone() == (len(ODD_TEXTS),)
