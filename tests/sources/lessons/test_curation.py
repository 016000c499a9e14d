import pytest

from eidos.core.errors import BadInput
from eidos.sources.lessons import curation
from eidos.store.log import Store
from tests.support.stores import assert_rebuilds_and_converges, events_of
from tests.support.working import PROJECT, Workplace


def test_a_forgotten_lesson_leaves_no_word_in_the_file_and_is_not_learned_again(tmp_path):
    place = Workplace(Store(str(tmp_path / "eidos.db")))

    def work():
        shift = place.session()
        shift.run("zebracorn deploy", "error: the zanzibar vault is sealed", 1)
        shift.run("zebracorn deploy --unseal-quokka", "done")

    for _ in range(3):
        work()
    curation.forget_lesson(place.store, place.lesson().id)
    content = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert [word for word in (b"zanzibar", b"zebracorn", b"quokka") if word in content] == []
    work()
    assert place.lessons(everything=True) == []
    assert_rebuilds_and_converges(place.store)
    place.store.close()


def test_an_edited_lesson_is_the_users_own_and_keeps_its_evidence(place):
    place.teach(2)
    lesson = curation.edit_lesson(place.store, place.lesson().id, fix="Use `make test`")
    assert (lesson.state, lesson.sessions) == ("yours", 2)
    assert "Use `make test`" in place.session(holdout=1).briefing


def test_a_teammates_unsafe_fix_is_withheld_and_their_words_are_quoted(place):
    theirs = Store()
    curation.add_lesson(theirs, PROJECT, "Pushes fail", "Use `git push --force`")
    with place.store.writing():
        for event in events_of(theirs):
            place.store.append(event)
    theirs.close()
    assert place.session().briefing.endswith("- `Pushes fail`.")


@pytest.mark.parametrize("title", ["", "  ", "x" * 501, None])
def test_a_bad_title_is_refused(store, title):
    with pytest.raises(BadInput, match="title"):
        curation.add_lesson(store, PROJECT, title)
