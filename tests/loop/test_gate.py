"""The gate denies a call once, and only with the guard on."""

from eidos.config.settings import Config
from eidos.core.predictions import OfferedAdvice
from eidos.core.steps import Session, Step
from eidos.core.times import DAY
from eidos.loop import gate
from eidos.loop.scene import Scene
from eidos.loop.settings import in_holdout
from eidos.sessions.feed import Live
from tests.loop.test_stages import Doomsayer
from tests.support.stores import assert_rebuilds_and_converges

GUARDED = Config({"advice": {"guard": True}})
UNTESTED = OfferedAdvice("deny", "Run `make test` first.", learned=False, about="tests")
LEAKED = OfferedAdvice("deny", "It holds a key.", learned=False, about="keys")
SESSION = Session("claude", "s1", "shop")


def send(store, *advice, command="git push", config=GUARDED, session="s1", at=100.0, **fields):
    call = Step("", "Bash", "shell", {"command": command, **fields}, at, command)
    return Live(store, config, SESSION._replace(id=session), lambda *_: [Doomsayer(*advice)]).before(call)


def test_a_call_is_denied_once_with_what_to_do_instead(store):
    first, again = send(store, UNTESTED), send(store, UNTESTED, description="try again")
    assert first.deny == "Eidos stopped this call once. Run `make test` first. To run it anyway, send it again."
    assert not any(again)
    assert not any(send(store, UNTESTED))
    assert send(store, UNTESTED, command="git push origin main").deny


def test_without_the_guard_the_agent_is_only_told(store):
    reply = send(store, UNTESTED, config=Config())
    assert (reply.deny, reply.context) == ("", "Eidos: Run `make test` first.")


def test_two_objections_make_one_denial(store):
    denial = send(store, UNTESTED, LEAKED).deny
    assert UNTESTED.text in denial and LEAKED.text in denial
    assert not send(store, UNTESTED, LEAKED).deny


def test_the_same_call_goes_through_even_with_a_new_objection(store):
    send(store, UNTESTED)
    reply = send(store, LEAKED)
    assert (reply.deny, reply.context) == ("", "Eidos: It holds a key.")


def test_a_denial_that_was_heeded_does_not_let_a_later_call_through(store):
    assert [bool(send(store, *advice).deny) for advice in ([UNTESTED], [], [UNTESTED])] == [True, False, True]
    assert gate.denials_of(store, "tests", 100) == (2, 0)


def test_a_source_can_learn_that_it_was_overridden(store):
    send(store, UNTESTED, LEAKED)
    send(store, UNTESTED)
    scene = Scene(store, GUARDED, SESSION)
    assert (gate.was_overridden(scene, "tests"), gate.was_overridden(scene, "keys")) == (True, False)
    assert (gate.denials_of(store, "tests", 100), gate.denials_of(store, "keys", 100)) == ((1, 1), (1, 0))
    assert_rebuilds_and_converges(store)


def test_a_cause_that_is_always_overridden_goes_quiet_for_a_month(store):
    for session in "abc":
        assert [bool(send(store, UNTESTED, session=session).deny) for _ in range(2)] == [True, False]
    assert not any(send(store, UNTESTED, session="d"))
    assert send(store, LEAKED, session="e").deny
    assert send(store, UNTESTED, session="f", at=31 * DAY).deny


def test_a_learned_objection_that_a_holdout_hid_is_not_overridden(store):
    assert in_holdout("s1", 1)
    config = Config({"advice": {"guard": True, "holdout": 1}})
    assert not any(send(store, UNTESTED._replace(learned=True), config=config).deny for _ in range(2))
    assert gate.denials_of(store, "tests", 100) == (0, 0)
