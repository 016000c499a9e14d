import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

import eidos as package
from eidos import BadInput, Eidos
from eidos.loop import track


@pytest.fixture
def eidos():
    with Eidos() as opened:
        yield opened


def subject(eidos, name="eta"):
    return next(row for row in eidos.accuracy() if row.name == name)


def test_a_correlation_id_settles_all_its_open_predictions(eidos):
    for name in ("eta", "size"):
        eidos.predict("it holds", name=name, correlation_id="deploy")
    eidos.predict("another", name="eta", correlation_id="other")
    assert [one.accuracy for one in eidos.observe("deploy", happened=True)] == [1, 1]
    assert eidos.observe("deploy", happened=False) == []
    assert [one.accuracy for one in eidos.predictions()] == [1, 1, None]


def test_an_outcome_may_be_partial_and_may_be_corrected(eidos):
    id = eidos.predict("it holds", name="eta").id
    eidos.observe(id, happened=0.25)
    assert subject(eidos).accuracy == 0.25
    eidos.observe(id.lower(), happened=True)
    assert (subject(eidos).n, subject(eidos).accuracy) == (1, 1)


def test_the_user_beats_evidence_which_beats_the_agents_own_word(eidos):
    eidos.predict("it holds", name="eta", correlation_id="job")
    id = eidos.predictions()[0].id
    seen = []
    for target, observer, happened in [
        ("job", "self", 1),
        ("job", "evidence", 0),
        (id, "self", 1),
        ("job", "user", 0.5),
        (id, "evidence", 1),
    ]:
        track.observe(eidos._store, target, happened, observer=observer)
        seen.append(eidos.predictions()[0].accuracy)
    assert seen == [1, 0, 0, 0.5, 0.5]


def test_accuracy_rolls_over_the_last_fifty(eidos):
    for n in range(70):
        eidos.observe(eidos.predict("it holds", name="eta").id, happened=n >= 20)
    row = subject(eidos)
    assert (row.n, row.accuracy, row.standing, row.total, row.overall) == (50, 1, "trusted", 70, 50 / 70)


def test_an_unstated_confidence_comes_from_the_record(eidos):
    for _ in range(10):
        eidos.observe(eidos.predict("it holds", name="eta").id, happened=False)
    assert eidos.predict("it holds", name="eta").confidence < 0.1


def test_silence_expires_unscored(eidos):
    prediction = eidos.predict("it holds", name="eta", correlation_id="job", expires_in_days=0)
    assert eidos.observe("job", happened=True) == []
    assert eidos.predictions()[0].status(prediction.created_at + 1) == "expired"
    assert (subject(eidos).n, subject(eidos).accuracy) == (0, None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"confidence": 1.5}, "confidence must be a number from 0 to 1"),
        ({"confidence": float("nan")}, "confidence must be"),
        ({"name": " "}, "name must be some text"),
        ({"source": None}, "source must be some text"),
        ({"text": "x" * 100_001}, "longer than the limit"),
    ],
)
def test_bad_input_names_its_cause_and_stores_nothing(eidos, arguments, cause):
    with pytest.raises(BadInput, match=cause):
        eidos.predict(**{"text": "it holds", "name": "eta", **arguments})
    assert list(eidos.export()) == []


def test_threads_share_one_instance(eidos):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: eidos.observe(eidos.predict(f"job {n}", name="eta").id, True), range(80)))
    assert subject(eidos).total == 80


def test_two_instances_see_each_others_scores(eidos):
    id = eidos.predict("it holds", name="eta").id
    assert subject(eidos).n == 0
    with Eidos() as other:
        other.observe(id, happened=True)
    assert subject(eidos).n == 1


def test_in_memory_touches_no_file(home):
    with Eidos(":memory:") as eidos:
        eidos.predict("it holds", name="eta")
    assert not home.exists()
    assert os.listdir() == []


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_state_is_readable_by_its_owner_alone(eidos, home):
    eidos.predict("it holds", name="eta")
    assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [home, *home.rglob("*")]} == {0}


def test_every_public_name_resolves():
    assert [getattr(package, name).__name__ for name in package.__all__] == package.__all__
