"""A compacted store answers as one that was never compacted."""

import json
from contextlib import closing

import pytest
import zstandard

from eidos.core.events import Event, forgetting, key_of
from eidos.core.predictions import Outcome, Subject, alias_event, outcome_event
from eidos.core.times import DAY
from eidos.loop import track
from eidos.serve.team.sharing import Sharing
from eidos.serve.team.sync import unsent
from eidos.store import archive, folding, packs, recovery, upkeep
from eidos.store.exchange import export_documents, take
from eidos.store.lessons.catalog import list_lessons
from eidos.store.log import Store
from eidos.store.postgres.address import Address
from eidos.store.projections.predictions import COLUMNS
from eidos.store.queries.events import event_by_key
from eidos.store.queries.predictions import list_predictions, session_predictions
from eidos.views.calibration import calibration
from eidos.views.told import find_told
from tests.store.test_log import ONE, OTHER, append, scored
from tests.support.teamwork import PROJECT, fill, work_session

START = 1.7e9
LATER = START + 100 * DAY


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(packs, "BLOCK", 32)
    monkeypatch.setattr(packs, "LATEST_KEPT", 2)
    monkeypatch.setattr(archive, "BATCH", 7)
    monkeypatch.setattr(archive, "RECENT_PREDICTIONS", 1)
    monkeypatch.setattr(folding, "FEWEST", 1)


@pytest.fixture
def pair(home):
    """A store that was compacted a hundred days after its last use, and a copy from before."""
    with closing(Store(str(home / "eidos.db"), clock=lambda: START)) as store, closing(Store()) as plain:
        fill(store)
        for n in range(9):
            data = {"harness": "claude", "session": f"s{n % 2}", "moment": "before", "call": "", "action": "tell"}
            append(store, Event(key_of("told", n), "advice", START + n, PROJECT, data, {"text": f"careful {n}"}))
        for n in range(150):  # Each session has two tries, of which one counts.
            events = scored(n, ONE, n % 4 / 3, START + n, text=f"guess {n}!", session=f"s{n // 2}", intent="go")
            append(store, *events[: 1 if n % 11 == 0 else 2])
        store.db.backup(plain.db)
        plain.cache.clear()
        store.clock = plain.clock = lambda: LATER
        upkeep.compact(store)
        yield store, plain


def answers(store):
    with store.reading(whole=True):
        predictions = list(list_predictions(store))
    with store.reading():
        lessons = list_lessons(store, {PROJECT}), session_predictions(store, "s2"), session_predictions(store, "s3", 1)
    leaving = list(unsent(store, Address({}), Sharing()))
    told = [list(find_told(store, session, limit)) for session, limit in ((None, -1), ("s1", -1), (None, 1), ("s", 4))]
    return predictions, track.accuracy(store), lessons, list(export_documents(store)), leaving, told, _scores(store)


def _scores(store):
    return [(one.source, one.agent, one.reliability.n) for one in calibration(store)]


def rows(store, table):
    return store.db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def test_most_rows_leave_their_tables_and_every_answer_stays_the_same_also_after_a_rebuild(pair):
    store, plain = pair
    assert rows(store, "events") < rows(plain, "events") / 4
    assert rows(store, "predictions") < rows(plain, "predictions") / 2
    assert answers(store) == answers(plain)
    assert store.rebuild() == rows(plain, "events")
    assert rows(store, "predictions") < rows(plain, "predictions") / 2
    assert answers(store) == answers(plain)


def test_an_old_session_that_is_fed_again_adds_no_step(pair):
    store, plain = pair
    assert rows(store, "seen") == 0 < rows(plain, "seen")
    for one in pair:
        work_session(one, "one")
    assert rows(store, "steps") == rows(plain, "steps")
    assert answers(store) == answers(plain)


def test_what_was_recorded_lately_stays_however_long_ago_it_occurred(store):
    for n in range(80):
        append(store, *scored(n, ONE, 1, START + n, session=f"s{n}"))
    upkeep.compact(store)
    assert (rows(store, "events"), rows(store, "predictions")) == (160, 80)


def test_an_old_fact_still_counts_once_and_sync_can_still_replace_it(pair):
    store, plain = pair
    old = event_by_key(plain, key_of(3))[1]
    assert store.is_packed(old.key)
    assert append(store, old) == [False]
    for one in pair:
        with one.writing():
            assert take(one, old, prevails=True) == "known"
            assert take(one, old._replace(data={**old.data, "confidence": 0.9}), prevails=True) == "replaced"
        upkeep.finish(one)
    assert answers(store) == answers(plain)


@pytest.mark.parametrize("change", ["outcome", "retry", "alias", "session", "forget"])
def test_what_comes_later_has_the_same_effect(pair, change):
    store, plain = pair
    (early,) = [one for one in answers(plain)[0] if one.key == key_of(2)]
    before = answers(plain)
    for one in pair:
        if change == "session":
            work_session(one, "much later")
            continue
        events = {
            "outcome": [outcome_event("cause", Outcome(early, None, "void", "user"), LATER)],
            "retry": scored(999, ONE, 1, LATER - 5, session=early.session, intent="go"),
            "alias": [*scored(999, OTHER, 1, LATER - 5, session="s1", intent="go"), alias_event(ONE, OTHER, LATER)],
            "forget": [forgetting(key_of(4), LATER), forgetting(key_of(5), LATER)],
        }
        append(one, *events[change])
    assert answers(store) == answers(plain) != before


def test_the_user_can_still_correct_an_archived_prediction(pair):
    store, plain = pair
    (early,) = [one for one in answers(plain)[0] if one.key == key_of(2)]
    assert [one.accuracy for one in track.observe(store, early.id.lower(), 0.25)] == [0.25]


def test_a_batch_that_holds_its_rows_ids_as_the_second_format_wrote_it_reads_the_same(pair):
    store, plain = pair
    with store.writing():
        for (batch,) in store.db.execute("SELECT batch FROM archived_predictions").fetchall():
            columns = list(zip(*archive._rows(store, batch), strict=True))
            body = zstandard.compress(json.dumps(columns).encode())
            store.db.execute("UPDATE archived_predictions SET body = ? WHERE batch = ?", (body, batch))
    assert answers(store) == answers(plain)


def test_forgetting_erases_packed_and_archived_text(pair):
    store, _ = pair

    def unpacked():
        bodies = store.db.execute("SELECT body FROM packs UNION ALL SELECT body FROM archived_predictions")
        return [b"guess 4!" in packs.decompress(body) for (body,) in bodies].count(True)

    assert unpacked() >= 2
    append(store, forgetting(key_of(4), LATER))
    assert unpacked() == 0


def test_a_repair_recovers_packed_events_and_counts_those_of_a_damaged_pack(pair, cli, home):
    store, plain = pair
    (lost,) = store.db.execute("SELECT events FROM packs WHERE block = 5").fetchone()
    store.db.execute("UPDATE packs SET body = zeroblob(40) WHERE block = 5")
    store.close()
    assert "is corrupt" in cli("doctor").stdout
    assert [one.events for one in recovery.repair(str(home / "eidos.db"))] == [rows(plain, "events") - lost]
    assert f"at least {lost} events lost" in cli("doctor").stdout


def test_scores_that_weights_are_learned_from_stay_in_the_table(store):
    store.clock = lambda: START
    for n in range(80):
        append(store, *scored(n, Subject("judge", "odds"), 1, START + n, session=f"s{n}", details={"signs": {"a": 1}}))
    store.clock = lambda: LATER
    upkeep.compact(store)
    assert rows(store, "events") < 10
    assert rows(store, "predictions") == 80


def test_an_archived_row_is_read_by_the_columns_of_its_table(store):
    assert tuple(name for (name,) in store.db.execute("SELECT name FROM pragma_table_info('predictions')")) == COLUMNS
