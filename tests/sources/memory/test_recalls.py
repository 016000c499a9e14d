import pytest

from eidos import BadInput
from eidos.store.records import find_predictions
from tests.support.memories import memory_of
from tests.support.stores import events_of


@pytest.fixture
def recall(memory):
    memory.remember("Staging needs the VPN.")
    return memory.recall("staging")


@pytest.mark.parametrize(("rating", "accuracy"), [("positive", 1), (" Negative", 0), ("neutral", None)])
def test_feedback_is_the_outcome_of_the_recall(memory, store, recall, rating, accuracy):
    assert find_predictions(store)[0].observer is None
    memory.feedback(recall.id, {recall.results[0].id: rating})
    (prediction,) = find_predictions(store)
    assert (prediction.accuracy, prediction.observer, prediction.agent) == (accuracy, "user", "builder")


def test_a_recall_that_missed_the_helpful_note_did_not_help(memory, store, recall):
    memory.feedback(recall.id, {memory.remember("Something else.").id: "positive"})
    assert find_predictions(store)[0].accuracy == 0


def test_feedback_keeps_the_importance_and_its_contributions_as_they_were(memory, store, clock, recall):
    (result,) = recall.results
    clock.skip(20)
    memory.feedback(recall.id, {result.id: "positive"})
    (event,) = [one for one in events_of(store) if one.type == "feedback"]
    snapshot = [1, result.importance, *result.contributions.values()]
    assert event.data["ratings"][result.id] == pytest.approx(snapshot, abs=0.003)


def test_a_repeated_rating_counts_once_and_a_changed_one_prevails(memory, store, recall):
    id = recall.results[0].id
    assert [memory.feedback(recall.id, {id: word}) for word in ("positive", "positive", "negative")] == [1, 0, 1]
    assert find_predictions(store)[0].accuracy == 0


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (lambda id: {id: "great"}, "not 'great'"),
        (lambda id: [id], "must map"),
        (lambda id: {id: "positive", "f00": "negative"}, "no memory 'f00'"),
    ],
)
def test_feedback_with_one_bad_part_stores_nothing(memory, store, recall, bad, cause):
    before = events_of(store)
    with pytest.raises(BadInput, match=cause):
        memory.feedback(recall.id, bad(recall.results[0].id))
    assert events_of(store) == before


def test_another_agent_cannot_rate_the_recall(store, recall):
    with pytest.raises(BadInput, match="tester has no recall"):
        memory_of(store, "tester").feedback(recall.id, {recall.results[0].id: "positive"})


def test_confidence_follows_the_record_of_earlier_recalls(memory, store, recall):
    for _ in range(5):
        memory.feedback(memory.recall("staging").id, {recall.results[0].id: "positive"})
    confidences = [one.confidence for one in find_predictions(store)]
    assert confidences == sorted(confidences) and confidences[-1] > confidences[0]
