import pytest

from eidos.sources.memory.entities import KINDS, entities_of


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_finds_its_example(kind):
    assert entities_of(KINDS[kind].example) == [KINDS[kind].entity]


@pytest.mark.parametrize(
    "text", ["Sometimes git is slow.", "Use it and/or leave it.", "It took 2.5 hours, e.g. twice."]
)
def test_ordinary_words_name_nothing(text):
    assert entities_of(text) == []


def test_a_long_note_gives_its_first_twenty_entities():
    assert entities_of(" ".join(f"name_{n}" for n in range(99))) == [f"name_{n}" for n in range(20)]
