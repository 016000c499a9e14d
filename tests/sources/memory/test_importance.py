import pytest

from eidos.sources.memory.weights import DIMENSIONS

TEXT = "The linter reads setup.cfg first."


def contributions(memory):
    (result,) = [one for one in memory.recall("linter").results if "linter" in one.text]
    assert result.importance == pytest.approx(sum(result.contributions.values()))
    return result.contributions


def link(memory, notes):
    for n in range(notes):
        memory.remember(f"Option {n} is in setup.cfg")


CAUSES = {
    "recency": (-1, lambda memory, note, clock: clock.skip(10)),
    "frequency": (1, lambda memory, note, clock: memory.feedback(memory.recall("linter").id, {note.id: "positive"})),
    "centrality": (1, lambda memory, note, clock: link(memory, 1)),
    "reflection": (1, lambda memory, note, clock: memory.sleep()),
    "stability": (-1, lambda memory, note, clock: memory.revise(note.id, TEXT.replace("first", "last"))),
}


@pytest.mark.parametrize("dimension", DIMENSIONS)
def test_each_dimension_moves_by_its_own_cause_alone(memory, clock, dimension):
    note = memory.remember(TEXT)
    link(memory, 2)
    before, (sign, cause) = contributions(memory), CAUSES[dimension]
    cause(memory, note, clock)
    changes = {name: value - before[name] for name, value in contributions(memory).items()}
    assert sign * changes.pop(dimension) > 0.005
    assert changes == pytest.approx(dict.fromkeys(changes, 0), abs=1e-4)


def test_a_repetition_is_a_use_and_a_mere_recall_is_not(memory, clock):
    memory.remember(TEXT)
    assert [contributions(memory)["frequency"] for _ in range(3)] == [0, 0, 0]
    clock.skip(0.5)
    memory.remember(TEXT)
    repeated = contributions(memory)["frequency"]
    memory.sleep()
    assert contributions(memory)["frequency"] == repeated > 0


def test_a_note_dated_in_the_future_is_no_more_than_new(memory):
    memory.remember(TEXT, created_at="2099-01-01")
    assert contributions(memory)["recency"] == 0.25
