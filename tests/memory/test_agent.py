from eidos import Eidos


def test_a_note_is_recalled_and_its_feedback_scores_the_recall():
    with Eidos() as eidos:
        memory = eidos.memory("builder")
        note = memory.remember("Staging needs the VPN.", thread="ops", created_at="2025-01-01")
        memory.remember("Releases are on Tuesdays.")
        recall = memory.recall("why does staging time out?", limit=10)
        assert [result.id for result in recall.results] == [note.id]
        assert memory.feedback(recall.id, {note.id: "positive"}) == 1
        (prediction,) = eidos.predictions(name="recall")
        assert (prediction.id, prediction.source, prediction.accuracy) == (recall.id, "learning", 1)
        assert memory.sleep().adapted == []
        assert list(memory.weights.values()) == [0.25, 0.20, 0.20, 0.15, 0.20]
