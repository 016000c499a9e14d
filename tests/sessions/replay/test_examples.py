from eidos.sessions.replay.examples import replay_examples
from eidos.views.replay import report_on


def test_the_examples_show_lessons_with_fixes_and_a_scoreboard(store):
    summary = replay_examples(store)
    report = report_on(store, summary)
    assert (summary.total, summary.held.problems) == (summary.new, [])
    fixes = " ".join(lesson.fix for lesson in report.lessons)
    assert [
        fix
        for fix in ("uv run pytest", "pnpm install", "pnpm vitest run", "docker compose up -d db")
        if fix not in fixes
    ] == []
    assert report.scoreboard.called > report.scoreboard.repeats / 2 > report.scoreboard.false_alarms
    assert report.forecasts.runs == summary.total.sessions


def test_calls_that_met_two_lessons_are_reported_once(store):
    titles = [lesson.title for lesson in report_on(store, replay_examples(store)).lessons]
    assert [title for title in titles if "killed" in title or "finish" in title] == ["`pnpm vitest` does not finish"]


def test_the_examples_show_a_false_claim_that_the_tests_pass(store):
    claims = report_on(store, replay_examples(store)).claims
    assert claims.by_status == {"contradicted": 1, "stale": 2}
    assert (claims.examples[0].claim, "2 failed" in claims.examples[0].evidence) == ("All tests pass.", True)


def test_filling_a_store_again_adds_nothing(store):
    replay_examples(store)
    assert replay_examples(store).new == (0, 0, 0)
