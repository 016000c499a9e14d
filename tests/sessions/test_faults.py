import sqlite3

import pytest

from eidos.config.home import find_home
from eidos.config.settings import Config
from eidos.core.errors import StoreBusy
from eidos.core.predictions import OfferedAdvice
from eidos.sessions import faults
from eidos.sessions.feed import Live
from eidos.sessions.shield import shielded
from tests.loop.test_stages import Doomsayer, session, step
from tests.support.secrets import PLANTED, leaks_under


class Broken(Doomsayer):
    def speak(self, scene, moment):
        raise self.said[0]


def before(store, error, reported):
    sources = shielded(reported.append, lambda *_: [Broken(error), Doomsayer(OfferedAdvice("tell", "careful"))])
    return Live(store, Config(), session(), sources).before(step())


@pytest.mark.parametrize("error", [KeyError("x"), sqlite3.OperationalError("no such column")])
def test_a_source_that_fails_is_reported_and_the_others_still_speak(store, error):
    reported = []
    assert before(store, error, reported).context == "careful"
    assert reported == [error]


def test_a_fault_of_the_store_is_not_hidden(store):
    with pytest.raises(StoreBusy):
        before(store, StoreBusy("locked"), [])


def test_the_journal_holds_no_secret_stays_small_and_lists_each_cause_once(home):
    for text in PLANTED:
        faults.record_fault(find_home(), "claude", ValueError(text))
    assert leaks_under(home) == []
    for _ in range(500):
        faults.record_fault(find_home(), "claude", ValueError("x" * 5_000))
    assert sum(file.stat().st_size for file in home.iterdir()) < 2.1 * faults.LARGEST
    assert [fault.cause[:14] for fault in faults.recent_faults(find_home(), 0)] == ["ValueError: xx"]
