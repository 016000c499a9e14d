import pytest

from tests.support.memories import memory_of


@pytest.mark.parametrize(
    ("said", "prompt"),
    [
        ("Never amend a commit.", "Amend the last one"),
        ("Never push to main.", "Ship it"),
        ("From now on use pnpm.", "Install the date library"),
        ("From now on, keep your answers short.", "What is a monad?"),
    ],
)
def test_a_preference_is_told_at_a_prompt_that_it_bears_on(desk, said, prompt):
    desk.turn(said)
    assert f"`{said}`" in desk.turn(prompt).context


def test_nothing_is_said_at_another_prompt_and_nothing_twice(desk):
    desk.turn("Never amend a commit.")
    session = desk.session()
    prompts = ("Always explain the cart to me?", "Commit it", "Commit the rest")
    assert [bool(desk.turn(one, session=session).context) for one in prompts] == [False, True, False]


def test_a_preference_stays_in_its_project_unless_it_is_for_all(desk):
    desk.turn("Never amend a commit. In all my projects, always sign a commit.")
    context = desk.turn("Commit it", session=desk.session(project="blog")).context
    assert "sign" in context
    assert "amend" not in context


def test_the_holdout_still_gets_what_the_user_stated(desk):
    desk.config = type(desk.config)({"advice": {"holdout": 1}})
    desk.turn("Never amend a commit.")
    assert "amend" in desk.turn("Commit it").context


def test_notes_of_this_project_and_of_everywhere_are_told_and_no_others(desk, store):
    memory_of(store, "default", project="shop").remember("The mail relay listens on 2525.")
    memory_of(store, "default", project="blog").remember("The mail relay is called osprey.", everywhere=True)
    memory_of(store, "default", project="blog").remember("The mail relay drops attachments.")
    memory_of(store, "default").remember("The mail relay predates projects.")
    memory_of(store, "stranger", project="shop").remember("The mail relay is private.")
    context = desk.turn("Why is the mail relay slow?").context
    words = ("2525", "osprey", "attachments", "predates", "private")
    assert [word for word in words if word in context] == ["2525", "osprey"]
    assert desk.turn("Why is the mail late?").context == ""
