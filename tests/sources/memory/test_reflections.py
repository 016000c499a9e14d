import pytest


@pytest.fixture
def notes(memory):
    return [memory.remember(f"{what} is set in tox.ini") for what in ("The timeout", "The matrix", "The shell")]


def test_what_comes_up_three_times_gets_one_reflection(memory, notes):
    memory.remember("Only this names setup.cfg")
    assert [memory.sleep().reflected for _ in range(2)] == [1, 0]
    (reflection,) = memory.reflections()
    assert (reflection.topic, reflection.memories) == ("tox.ini", tuple(note.id for note in reversed(notes)))
    assert reflection.text.startswith("`tox.ini` keeps coming up (3 notes). The latest: `The shell is set")
    assert memory.recall("matrix").reflections == [reflection]
    assert memory.recall("setup.cfg").reflections == []


def test_a_reflection_follows_what_becomes_of_its_notes(memory, notes):
    memory.sleep()
    memory.forget(notes[0].id)
    memory.revise(notes[1].id, "The grid is set in tox.ini")
    memory.expire(notes[2].id)
    assert memory.reflections()[0].text.endswith("(1 note). The latest: `The grid is set in tox.ini`")
