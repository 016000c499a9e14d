import pytest

from eidos.sources.memory.files import index, recalling
from eidos.sources.memory.files.forgetting import erase_episodes, forget_file
from eidos.sources.memory.files.ranking import FileQuery, rank_files
from eidos.sources.memory.settings import MemorySettings
from eidos.sources.memory.signals import FileSignals
from eidos.sources.memory.sleep import sleep_by_itself
from eidos.sources.memory.weights import DEFAULTS, LEAST, MOST
from eidos.store.queries.episodes import FileRecord, file_record
from eidos.views.memory import memory_file_hits
from tests.support import work
from tests.support.memories import memory_of
from tests.support.stores import assert_rebuilds_and_converges
from tests.support.transcripts import START


@pytest.fixture
def proven(desk, monkeypatch):
    monkeypatch.setattr(recalling, "UNSEEN_SHARE", 0)
    desk.replay_history()
    return desk


def test_recall_is_made_and_scored_unseen_until_it_has_a_record(desk):
    desk.turn("The coupon is wrong", *desk.work_on("coupon"))
    desk.turn("The refund is wrong", *desk.work_on("refund"))
    assert desk.turn("Coupons expire early", *desk.work_on("coupon")).context == ""
    miss, hit = desk.recalls()
    assert (miss.accuracy, hit.accuracy, hit.exposure) == (0, 1, "quiet")
    assert sorted(hit.evidence["paths"][:2]) == desk.files_of("coupon")


def test_a_turn_that_opens_nothing_scores_nothing(desk):
    desk.turn("The coupon is wrong", *desk.work_on("coupon"))
    desk.turn("What is a coupon?")
    assert [one.accuracy for one in desk.recalls()] == [None]


def test_a_proven_recall_is_shown_once_and_then_not_scored(proven):
    record, session = file_record(proven.store, "shop", START), proven.session()
    context = proven.turn("Coupons expire early", *proven.work_on("coupon"), session=session).context
    assert "`app/m2a.py`, `app/m2b.py`. A check that passed there: `pytest -q`." in context
    shown = proven.recalls()[-1]
    assert (shown.exposure, shown.accuracy, shown.uptake) == ("shown", None, "followed")
    assert file_record(proven.store, "shop", proven.now) == record
    assert proven.turn("The coupon again", session=session).context == ""
    assert_rebuilds_and_converges(proven.store)


def test_a_prompt_that_points_nowhere_gets_nothing(proven):
    assert proven.turn("Hello").context == ""


def test_a_share_of_sessions_stays_unseen_and_is_scored(proven, monkeypatch):
    monkeypatch.setattr(recalling, "UNSEEN_SHARE", 1)
    assert proven.turn("Coupons expire early", *proven.work_on("coupon")).context == ""
    assert proven.recalls()[-1].accuracy == 1


def test_recall_stays_quiet_where_the_most_touched_files_do_as_well(desk):
    for n in range(30):
        desk.replay("The coupon is wrong", *desk.work_on("coupon"), "Done.", start=START - 9_000 * (30 - n))
    assert file_record(desk.store, "shop", START) == FileRecord(29, 29, 29, 0)
    assert desk.turn("The coupon is wrong").context == ""


def test_deleted_named_and_forgotten_files_are_left_out(proven):
    first, second = proven.files_of("coupon")
    proven.turn("The coupon is wrong in m2a.py")
    assert (first in proven.recalls()[-1].evidence["paths"], proven.recalls()[-1].evidence["paths"][0]) == (
        False,
        second,
    )
    (proven.folder / first).unlink()
    forget_file(proven.store, "shop", second)
    proven.turn("The coupon is wrong")
    assert {first, second}.isdisjoint(proven.recalls()[-1].evidence["paths"])


def test_another_project_and_an_earlier_time_know_nothing_of_them(proven):
    made = len(proven.recalls())
    proven.turn("The coupon is wrong", session=proven.session(project="blog"))
    proven.replay("The coupon is wrong", "Done.", start=START - 10**7)
    assert len(proven.recalls()) == made


def test_the_branch_and_a_named_files_test_point_to_files(desk):
    desk.replay("One", work.read("limits.py"), "Done.", start=START - 9_000, branch="quota")
    desk.replay("Two", work.read("test_mailer.py"), "Done.", start=START - 8_000)
    desk.replay("Three", work.read("menu.py"), "Done.", start=START - 7_000)
    desk.replay("Go on", "Done.", start=START - 6_000, branch="quota")
    desk.replay("Speed up mailer.py", "Done.", start=START - 5_000)
    desk.replay("Go on", "Done.", start=START - 4_000)
    assert [one.evidence["paths"][0] for one in desk.recalls()[-3:]] == ["limits.py", "test_mailer.py", "menu.py"]


def test_an_index_that_moved_along_is_the_one_that_a_hook_builds(desk, monkeypatch):
    monkeypatch.setattr(index, "WINDOW", 5)
    desk.replay_history(12)

    def summary():
        found = index.index_at(desk.store, "shop", START)
        return {path: (found.touches[path], one.edits, one.openings, one.links) for path, one in found.files.items()}

    moved = summary()
    desk.store.cache.clear()
    assert moved == summary()
    assert len(moved) == 10


def test_files_that_tie_rank_alike_in_an_index_that_moved_along_and_in_a_new_one(monkeypatch):
    monkeypatch.setattr(index, "WINDOW", 2)
    cart = [f"cart/{number}.py" for number in range(40)]
    episodes = [index.Episode(at, False, {"read": read}) for at, read in enumerate((cart[::-1], cart, ["tax.py"]))]

    def ranked(episodes):
        built = index.EpisodeIndex()
        for episode in episodes:
            built.add(episode)
        query = FileQuery("the cart", {"cart"}, ["cart"], set(), "")
        return built.most_touched, list(rank_files(built, query, 9, [1] * len(FileSignals._fields), DEFAULTS))

    assert ranked(episodes) == ranked(episodes[1:])


def test_the_ratings_move_the_weights_within_their_bounds(proven):
    sleep_by_itself(proven.store, MemorySettings(), at_once=True)
    memory = memory_of(proven.store, "default")
    weights = tuple(memory.weights.values())
    assert weights != DEFAULTS
    assert sum(weights) == pytest.approx(1)
    assert LEAST <= min(weights) <= max(weights) <= MOST
    assert "from the files that turns opened" in memory.weight_history()[0].explanation
    assert memory_file_hits(proven.store, "default", MemorySettings()).n == 39


def test_erased_episodes_leave_no_path_behind(proven):
    assert erase_episodes(proven.store, "shop") == 40
    assert "m2a.py" not in "".join(proven.store.db.iterdump())
    assert proven.turn("The coupon is wrong").context == ""
