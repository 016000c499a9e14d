from eidos.core.steps import Step
from eidos.store.queries.episodes import episodes_between
from tests.support import secrets, work


def episodes(desk):
    return [text for _, _, text in episodes_between(desk.store, desk.project, 0, desk.now, 99)]


def test_a_turn_leaves_its_keywords_files_and_passed_checks(desk, tmp_path):
    steps = [
        work.read(f"{tmp_path}/cart.py"),
        work.shell("cd docs && cat totals.md"),
        work.edit(f"{tmp_path}/cart.py"),
        work.shell("pytest -x", work.FAILED, 1),
        work.shell("pytest -q", work.PASSED),
    ]
    desk.turn("Fix the rounding of totals", *steps)
    assert episodes(desk) == [
        {"terms": "fix round total", "edited": ["cart.py"], "read": ["docs/totals.md"], "checks": ["pytest -q"]}
    ]


def test_searches_failures_and_files_that_are_not_the_projects_leave_nothing(desk, tmp_path):
    search = Step("", "Grep", "read", {"pattern": "total"}, 0, paths=(f"{tmp_path}/app",), status="ok")
    missing, refused = work.read("gone.py")._replace(status="error"), work.edit("cart.py")._replace(status="denied")
    outside = map(work.read, ("/etc/hosts", "../other/cart.py", "~/notes.md", ".git/config"))
    desk.turn("Look around", search, missing, refused, *outside)
    assert episodes(desk) == []


def test_an_interrupted_turn_ends_with_the_next_prompt(desk):
    session = desk.session()
    desk.turn("Fix the cart", work.read("cart.py"), session=session, stop=False)
    desk.turn("No, the mailer", work.read("mail.py"), session=session)
    assert [(one["terms"], one["read"]) for one in episodes(desk)] == [
        ("fix cart", ["cart.py"]),
        ("mail", ["mail.py"]),
    ]


def test_paths_are_from_the_root_wherever_the_session_started(desk, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / ".git" / "HEAD").write_text("ref: refs/heads/fix-cart\n")
    (tmp_path / "web").mkdir()
    desk.turn("Look", work.read("cart.ts"), session=desk.session(cwd=str(tmp_path / "web")))
    assert episodes(desk) == [{"terms": "look", "read": ["web/cart.ts"], "branch": "fix-cart"}]


def test_a_preferences_words_stay_out_of_its_turns_episode_and_only_that(desk):
    session = desk.session()
    desk.turn("From now on, sign commits as Zebulon. Fix the coupon.", *desk.work_on("coupon"), session=session)
    desk.turn("Sign the refund", *desk.work_on("refund"), session=session)
    assert [one["terms"] for one in episodes(desk)] == ["fix coupon", "sign refund"]


def test_no_piece_of_a_secret_becomes_a_keyword(desk):
    desk.turn(f"Try ghp_{secrets.BODY}", work.read("cart.py"))
    assert episodes(desk)[0]["terms"] == "try redact"
