from eidos.sources.lessons.curation import add_lesson, edit_lesson, forget_lesson, mute_lesson
from tests.support.memories import memory_of, recalled


def test_a_lesson_is_recalled_beside_notes_and_can_be_rated(memory, store):
    lesson = add_lesson(store, "shop", "pytest cannot import the package", "Run it through uv.")
    memory.remember("The package is called shop.")
    recall = memory.recall("pytest cannot import my package")
    assert [(one.kind, one.text) for one in recall.results] == [
        ("lesson", "pytest cannot import the package. Run it through uv."),
        ("note", "The package is called shop."),
    ]
    assert memory.feedback(recall.id, {lesson.id: "positive"}) == 1


def test_a_recall_follows_each_change_to_a_lesson(memory, store):
    assert recalled(memory, "migrations") == []
    lesson = add_lesson(store, "shop", "Migrations hang")
    assert recalled(memory, "migrations") == ["Migrations hang"]
    edit_lesson(store, lesson.id, title="Migrations deadlock")
    assert recalled(memory, "migrations") == ["Migrations deadlock"]
    mute_lesson(store, lesson.id)
    assert recalled(memory, "migrations") == []
    mute_lesson(store, lesson.id, False)
    forget_lesson(store, lesson.id)
    assert recalled(memory, "migrations") == []


def test_a_project_limits_the_lessons_and_another_agents_habits_are_left_out(memory, store):
    for scope in ("shop", "blog", "*", "agent:tester"):
        add_lesson(store, scope, f"Migrations hang in {scope}")
    assert len(recalled(memory, "migrations")) == 3
    found = recalled(memory_of(store, project="shop"), "migrations")
    assert sorted(found) == ["Migrations hang in *", "Migrations hang in shop"]


def test_a_reflection_rests_on_lessons_too(memory, store):
    add_lesson(store, "shop", "tox.ini is ignored")
    for n in range(2):
        memory.remember(f"Option {n} is in tox.ini")
    memory.sleep()
    assert "(2 notes and 1 lesson)" in memory.reflections()[0].text


def test_a_lesson_that_was_just_recalled_is_not_copied_into_a_note(memory, store):
    lesson = add_lesson(store, "shop", "Migrations hang behind the pooler")
    assert memory.remember(recalled(memory, "migrations")[0]).id == lesson.id
    assert memory.notes() == []
