from eidos.replay.examples import replay_examples
from eidos.replay.report import report_on


def test_the_examples_show_lessons_with_fixes_and_a_scoreboard(store):
    summary = replay_examples(store)
    report = report_on(store, summary)
    assert (summary.total, summary.held.problems) == (summary.new, [])
    fixes = " ".join(lesson.fix for lesson in report.lessons)
    assert [fix for fix in ("uv run pytest", "pnpm install", "docker compose up -d db") if fix not in fixes] == []
    assert report.scoreboard.called > report.scoreboard.repeats / 2 > report.scoreboard.false_alarms
    assert report.forecasts.runs == summary.total.sessions


def test_filling_a_store_again_adds_nothing(store):
    replay_examples(store)
    assert replay_examples(store).new == (0, 0, 0)
