"""The loop and its feeds, with a small scripted source."""

import pytest

from eidos.config.settings import Config
from eidos.core.predictions import OfferedAdvice, Outcome, Proposal, Subject
from eidos.core.steps import Prompt, Session, Step, Stop
from eidos.loop.notes import Notes
from eidos.loop.scene import Scene
from eidos.loop.settings import in_holdout
from eidos.sessions.feed import Live
from eidos.sessions.replay.feed import Replayed
from eidos.store.records import find_predictions
from tests.support.stores import events_of


class Doomsayer:
    """Says that each call will fail, or else what it was told to say."""

    def __init__(self, *said):
        self.said, self.moments = said, []

    def settle(self, scene, moment):
        if moment.name == "after":
            for prediction in scene.open_predictions("test"):
                yield Outcome(prediction, float(moment.step.status == "error"))

    def distill(self, scene, moment):
        self.moments.append((moment, list(scene.history)))
        return ()

    def speak(self, scene, moment):
        if moment.name == "before":
            self.moments.append((moment, list(scene.history)))
        if self.said:
            return self.said
        return [Proposal(Subject("test", "doom"), "it fails", advice=OfferedAdvice("tell", "careful"))] * (
            moment.name == "before"
        )


def session(id="s"):
    return Session("python", id, "shop")


def live(store, source, id="s", **advice):
    return Live(store, Config({"advice": advice}), session(id), lambda *_: [source])


def step(call="c1", status="error", at=10.0):
    return Step(call, "sh", "shell", {}, at, "make", output="boom", status=status)


def run(feed, item):
    reply = feed.before(item)
    feed.after(item)
    return reply


def replay(store, source, items, id="s"):
    with store.writing():
        feed = Replayed(store, Config(), session(id), lambda *_: [source])
        new = [feed.feed(item) for item in items]
        feed.end()
    return new


def test_a_subject_in_review_goes_quiet_keeps_predicting_and_earns_its_way_back(store):
    statuses = ["ok"] * 10 + ["error"] * 11
    told = [
        run(live(store, Doomsayer(), f"s{n}"), step(status=status, at=n)).context for n, status in enumerate(statuses)
    ]
    assert told == ["careful"] * 10 + [""] * 10 + ["careful"]
    assert [one.exposure for one in find_predictions(store)] == ["shown"] * 10 + ["quiet"] * 10 + ["shown"]


def test_a_holdout_withholds_learned_advice_but_not_the_users_own(store):
    source = Doomsayer(
        Proposal(Subject("test", "a"), "x", advice=OfferedAdvice("tell", "learned")),
        OfferedAdvice("tell", "mine", False),
    )
    assert live(store, source, holdout=1).before(step()).context == "mine"
    assert [one.exposure for one in find_predictions(store)] == ["holdout"]
    assert sum(in_holdout(f"s{n}", 0.2) for n in range(2000)) == pytest.approx(400, abs=50)


def test_advice_is_ranked_within_the_budget_and_logged(store):
    said = [
        Proposal(Subject("test", name), "x", p, OfferedAdvice("tell", name * 15))
        for name, p in [("a", 0.6), ("b", 0.9), ("c", 0.7)]
    ]
    assert live(store, Doomsayer(*said), budget=10).before(step()).context.split() == ["b" * 15, "c" * 15]
    assert [event.text["text"][0] for event in events_of(store) if event.type == "advice"] == ["b", "c"]


def test_a_denied_call_is_not_rewritten(store):
    rewrite = Proposal(
        Subject("test", "rule"), "x", advice=OfferedAdvice("rewrite", "rewritten", False, command="just")
    )
    reply = live(store, Doomsayer(rewrite, OfferedAdvice("deny", "no")), guard=True).before(step())
    assert (bool(reply.deny), reply.command, find_predictions(store)) == (True, "", [])


def test_a_revision_is_asked_for_once_a_turn(store):
    feed = live(store, Doomsayer(OfferedAdvice("revise", "go back", notice="still wrong")))
    replies = [feed.stop(Stop("done", 1, revised=revised)) for revised in (False, True)]
    assert [(reply.revise, reply.notice) for reply in replies] == [("go back", ""), ("", "still wrong")]


def test_a_call_that_has_not_run_is_not_learned_from(store):
    source, distilled = Doomsayer(), []
    source.distill = lambda scene, moment: distilled.append(moment.name) or ()
    replay(store, source, [step()])
    assert [moment.name for moment, _ in source.moments] == ["before"]
    assert "after" in distilled
    assert "before" not in distilled


def test_replay_hides_a_steps_result_until_it_has_been_predicted(store):
    source = Doomsayer()
    replay(store, source, [step()])
    before, history = next(seen for seen in source.moments if seen[0].name == "before")
    assert (before.step.output, before.step.status, history) == ("", "unknown", [])


@pytest.mark.parametrize("calls", [("c1", "c2"), ("", "")])
def test_a_session_seen_live_counts_once_when_replayed(store, calls):
    feed, steps = live(store, Doomsayer()), [step(call) for call in calls]
    feed.start(1)
    feed.prompt(Prompt("build it", 2))
    for item in steps:
        run(feed, item)
    feed.stop(Stop("done", 20))
    events = events_of(store)
    assert replay(store, Doomsayer(), [Prompt("build it", 3), *steps, Stop("done\n", 21)]) == [False] * 4
    assert events_of(store) == events
    assert len(find_predictions(store)) == 2


def test_call_ids_may_repeat_within_and_across_sessions(store):
    assert replay(store, Doomsayer(), [step(), step()]) + replay(store, Doomsayer(), [step()], id="t") == [True] * 3


def test_a_resumed_sessions_copy_counts_once(store):
    copied = step()._replace(trace="row-1")
    replay(store, Doomsayer(), [copied])
    assert replay(store, Doomsayer(), [copied, step("c2")], id="resumed") == [False, True]


def test_session_notes_are_shared_with_subagents_live_and_in_replay(store):
    class Seen(Notes):
        owner = "seen"

        def __init__(self):
            self.calls = []

    for history in (None, []):
        parent, helper = (session(str(history))._replace(thread=thread) for thread in ("", "helper"))
        scene = Scene(store, Config(), helper, history)
        scene.session_notes(Seen).calls.append("c1")
        if history is None:
            scene.save()
        assert Scene(store, Config(), parent, history).session_notes(Seen).calls == ["c1"]
        assert Scene(store, Config(), session("other"), history).session_notes(Seen).calls == []
