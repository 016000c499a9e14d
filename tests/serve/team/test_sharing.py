import pytest

from eidos.config.settings import Config
from eidos.core.errors import BadInput
from eidos.serve.team.sharing import KINDS, USUAL, Sharing, part_of, read_sharing
from eidos.sources.lessons.curation import add_lesson, edit_lesson, forget_lesson
from tests.support.stores import events_of
from tests.support.teamwork import PROJECT, fill


def leaving(store, sharing):
    return [event for ours in events_of(store) if (event := sharing.outgoing(store, ours))]


@pytest.mark.parametrize("kind", ["lessons", "rules", "records", "judgments", "weights", "memories"])
def test_a_kind_leaves_only_when_it_is_chosen(store, kind):
    others = Sharing(tuple(one for one in KINDS if one != kind))
    assert {part_of(store, event).kind for event in leaving(fill(store), Sharing((kind,)))} == {kind}
    assert len(leaving(store, Sharing((kind,)))) + len(leaving(store, others)) == len(events_of(store))


@pytest.mark.parametrize("name", ["API", PROJECT, "git@example.org:shop/api.git"])
def test_other_projects_stay_with_the_users_words_on_them_but_their_forgets_leave(store, name):
    for project, word in ((PROJECT, "open"), ("example.org/me/diary", "private")):
        edit_lesson(store, add_lesson(store, project, f"{word} title").id, fix=f"{word} fix")
    forget_lesson(store, add_lesson(store, "example.org/me/diary", "gone").id)
    events = leaving(store, read_sharing(Config(), projects=[name]))
    assert [event.type for event in events] == ["lesson.defined", "entry.lesson", "forget"]
    assert "private" not in repr(events)


def test_options_beat_the_users_config_and_a_projects_config_has_no_say():
    mine = Config({"sync": {"share": ["Rules", "lessons"], "projects": "api"}})
    assert read_sharing(mine) == Sharing(("lessons", "rules"), ("api",))
    assert read_sharing(mine, ["weights, memories"]).kinds == ("weights", "memories")
    assert read_sharing(Config(project={"sync": {"share": list(KINDS)}})) == Sharing(USUAL)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"share": ["steps"]}, "sync.share cannot be 'steps'; choose from lessons"),
        ({"projects": []}, "sync.projects is empty"),
        ({"shares": "lessons"}, "sync.shares is not a setting"),
    ],
)
def test_a_wrong_setting_is_named(settings, cause):
    with pytest.raises(BadInput, match=cause):
        read_sharing(Config({"sync": settings}))
