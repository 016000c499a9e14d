import pytest

from eidos.core.errors import BadInput
from eidos.core.predictions import Subject
from eidos.loop import track
from eidos.sources.lessons import curation
from eidos.store import upkeep
from eidos.store.log import Store
from eidos.store.projections.entries import find_entries
from tests.support.stores import assert_rebuilds_and_converges, events_of
from tests.support.working import NO_PYTEST, PASSED, PROJECT, Workplace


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


def test_forgetting_blanks_its_words_where_other_events_quote_them(place):
    place.repeat(("pytest", NO_PYTEST, 127), (".larch/bin/pytest", PASSED))
    verdict = track.predict(place.store, f"It will not hold: {NO_PYTEST}", Subject("judge", "claim"), 0.5, None, None)
    place.session().run("ls")
    curation.forget_lesson(place.store, place.lesson().id)
    upkeep.finish(place.store)
    kept = str(
        [
            list(place.store.db.execute(f"SELECT * FROM {name}"))
            for name in ("texts", "predictions", "steps", "notes", "lesson_marks")
        ]
    )
    assert ("larch" in kept, "not found" in kept, verdict.id in kept) == (False, False, True)


def test_a_lesson_of_your_own_is_held_as_an_instruction_until_it_is_muted(place):
    id = curation.add_lesson(place.store, PROJECT, "Never run `git push --force`").id
    assert [bool(one.text) for one in find_entries(place.store, "instruction")] == [True]
    curation.mute_lesson(place.store, id)
    assert [bool(one.text) for one in find_entries(place.store, "instruction")] == [False]
