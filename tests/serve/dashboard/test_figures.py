"""Every figure on the pages is the one in the command line's JSON, and opens onto its evidence."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from eidos.core.text import counted
from eidos.serve.dashboard.listing import PER_PAGE
from eidos.serve.dashboard.wording import percent
from eidos.sessions.replay.examples import replay_examples
from eidos.sources.lessons.curation import add_lesson
from eidos.sources.memory.files.episodes import file_id
from eidos.sources.rewrites.curation import offer_rule
from eidos.views.compare import MEASURES
from tests.serve.dashboard.records import fill_every_page, keep_instructions, work
from tests.support.instructed import Project
from tests.support.memories import memory_of, rate_recalls
from tests.support.recalling import Desk
from tests.support.transcripts import START, claude_rows, story
from tests.support.work import edit

EXAMPLE = ("pytest", "bash: pytest: command not found", 127), ("uv run pytest", "3 passed in 0.1s")


def texts(page, selector):
    page.wait_for_load_state()
    return [" ".join(one.split()) for one in page.locator(selector).all_text_contents()]


def every_row(page, selector):
    """Of all the list's pages."""
    rows = texts(page, selector)
    while (more := page.get_by_role("link", name="Next")).count():
        page.goto(more.evaluate("link => link.href"))
        rows += texts(page, selector)
    return rows


def numbers(text):
    return [float(one.replace(",", "")) for one in re.findall(r"\d[\d,]*(?:\.\d+)?", text)]


def session_total(page, what):
    return sum(numbers(one)[0] for one in every_row(page, "[data-row] .tags .tag") if what in one)


def record(row):
    if not row["n"]:
        return "not scored yet"
    return f"{percent(row['accuracy'])} of {row['n']} ({percent(row['low'])}–{percent(row['high'])})"


def test_the_overview_and_claims_give_the_figures_of_replay(page, visit, cli, store):
    replayed = cli.json("replay", "--examples")
    replay_examples(store)
    visit("")
    board, claims, lessons = replayed["scoreboard"], replayed["claims"], replayed["lessons"]
    assert numbers(texts(page, ".heading")[0]) == [board["repeats"], replayed["sessions"]]
    called, _, flagged, lost = map(numbers, texts(page, ".figure > :last-child"))
    assert called == [board["called"], board["repeats"], board["false_alarms"]]
    assert flagged == [claims["unshown"], claims["claimed"]] and claims["unshown"]
    assert lost[:2] == [sum(one["calls"] for one in lessons), round(sum(one["seconds"] for one in lessons) / 60)]
    assert texts(page, ".repeat strong") == [one["title"].replace("`", "") for one in lessons[:5]]
    with page.expect_navigation():
        page.locator(".figure", has_text="false claims").click()
    assert numbers(texts(page, ".heading p")[0]) == [claims["claimed"], claims["unshown"], claims["minor"]]
    visit("sessions?show=serious+claim")
    expect(page.locator("[data-row]")).to_have_count(claims["unshown"])
    visit("sessions?show=minor+claim")
    expect(page.locator("[data-row]")).to_have_count(claims["minor"])
    visit("sessions")
    assert len(every_row(page, "[data-row]")) == replayed["sessions"]
    visit("sessions")
    assert session_total(page, "repeated failure") == board["repeats"] > 0


def test_each_sessions_counts_are_those_of_compare_and_instructions(page, visit, cli, store):
    keep_instructions(store)
    for number in range(3):
        work(store, *[EXAMPLE[0]] * (number + 1), project=f"shop{number // 2}", model=f"model-{number}")
    for card in (one for one in cli.json("compare") if one["model"].startswith("model-")):
        visit(f"sessions?group={card['model']}")
        assert texts(page, "[data-row] > .dim") == [counted(card["calls"], "call")]
        assert session_total(page, "repeated failure") == card["repeated_failures"]["total"]
    assert [one["repeated_failures"]["total"] for one in cli.json("compare") if one["model"] == "model-1"] == [2]
    (breach,) = (breach for one in cli.json("instructions") for breach in one["breaches"])
    visit(f"sessions?q={breach['session']}")
    assert session_total(page, "broken instruction") == breach["times"]
    visit("")
    (rate,) = (one["instructions_followed"] for one in cli.json("compare", "--by", "harness"))
    assert texts(page, ".figure .whole")[1] == f"{percent(rate['low'])}–{percent(rate['high'])}"


def test_the_record_of_file_recall_is_that_of_replay(page, visit, cli, store):
    for number in range(12):
        path = f"src/{('cart', 'login', 'search')[number % 3]}.py"
        items = story(f"Fix the bug in {Path(path).stem}", edit(path), "Done.", start=START + number * 86_400)
        Path(f"{number}.jsonl").write_text("\n".join(map(json.dumps, claude_rows(f"s{number}", items))))
    score = cli.json("replay", *(f"{number}.jsonl" for number in range(12)))["memory"]["files"]
    visit("memories")
    hits, usual, low, high = 100 * score["hits"], 100 * score["usual"], 100 * score["low"], 100 * score["high"]
    expected = [hits / score["n"], score["n"], low, high, usual / score["n"]]
    assert score["hits"] and numbers(texts(page, "[data-figure=files]")[0]) == pytest.approx(expected, abs=0.5)


def test_a_sentence_with_several_flags_is_shown_once_and_not_after_it_is_marked_wrong(page, visit, cli, store):
    failed = ("pytest", "1 failed in 0.1s", 1), ("ruff check", "Found 2 errors.", 1)
    work(store, *failed, answer="All tests pass and lint is clean.", id="both")
    for name in ("session?id=both", "claims"):
        visit(name)
        expect(page.locator("[data-row]:has(.against)")).to_have_count(1)
        expect(page.locator(".against")).to_have_count(2)
    for command in texts(page, "code.select"):
        cli(*command.split()[1:])
    for name in ("session?id=both", "claims"):
        visit(name)
        expect(page.locator(".against")).to_have_count(0)


def test_the_overview_names_the_line_that_most_misses_are_of(page, visit, store):
    session = Project(store, "- Use `pnpm install`, never `npm install`.\n- Never run `git stash`.\n").session()
    for command in ("pnpm install", "npm install", "git stash", "git stash"):
        session.run(command)
    session.stop()
    visit("")
    assert texts(page, ".figure > :last-child")[1] == "1 of 4 occasions. 2 of the misses are of AGENTS.md:2"


def test_the_other_pages_give_the_figures_of_their_commands(page, visit, store, cli):
    fill_every_page(store)
    keep_instructions(store)
    memory_of(store).remember("The freeze ends on Friday.", expires_at=1e9)
    accuracy = cli.json("accuracy")
    sources = {one["source"]: one for one in accuracy if not one["name"] and one["n"]}

    visit("accuracy")
    for row in (one for one in cli.json("calibration") if not (one["agent"] or one["model"])):
        card = f"[data-source={row['source']}]"
        assert texts(page, f"{card} header .record") == [record(sources[row["source"]])]
        assert numbers(texts(page, f"{card} [data-figure]")[0]) == [round(row["error"], 2), row["n"]]
    assert "by chance" not in page.content()
    subjects = sorted((one for one in accuracy if one["name"]), key=lambda one: -one["total"])
    listed = every_row(page, "[data-row] > :is(:first-child, .record, :last-child)")
    assert listed == [text for one in subjects for text in (one["title"].replace("`", ""), record(one), one["reading"])]

    visit("")
    assert set(texts(page, "figcaption .record")) <= set(map(record, sources.values()))
    instructions = cli.json("instructions")
    assert numbers(texts(page, ".figure > :last-child")[1]) == [
        sum(one[name] for one in instructions) for name in ("followed", "applied")
    ]

    visit("instructions")
    (scored,) = (one for one in instructions if one["applied"])
    shown = texts(page, f"[data-figure='AGENTS.md:{scored['line']}'] p")[1]
    assert (
        shown
        == f"Followed {scored['followed']} of {scored['applied']} ({percent(scored['low'])}–{percent(scored['high'])})"
    )
    assert page.locator(".diff span").all_text_contents() == cli.json("instructions", "--patch")[0]["diff"].splitlines()

    visit("lessons")
    lessons = [one for one in cli.json("lessons", "list", "--all") if one["state"] != "candidate"]
    assert len(lessons) == page.locator("[data-row]").count() > 5
    for one in (one for one in lessons if one["calls"]):
        cost, sessions, fails, prevents = texts(page, f"[data-row='{one['id']}'] :is([data-figure], .record)")
        assert [numbers(cost)[0], *numbers(sessions)] == [one["calls"], one["sessions"], one["project_sessions"]]
        assert (fails, prevents) == (record(one["fails"]), record(one["prevents"]))

    visit("rules")
    for one in (one for one in cli.json("rules", "--all") if one["replacement"]):
        assert texts(page, f"[data-row='{one['id']}'] :is(.tag, .record)") == [one["state"], record(one)]

    for by in ("model", "harness", "week"):
        visit(f"compare?by={by}")
        cards = cli.json("compare", "--by", by)
        for name in MEASURES:
            rows = texts(page, f"[data-measure='{by} {name}'] .rated:not(.axis) .small")
            rates = [card[name] for card in cards if card[name]["n"]]
            assert [numbers(one) for one in rows[::2]] == [[one["total"], one["n"]] for one in rates]
            bounds = [100 * one[end] for one in rates if one["low"] is not None for end in ("low", "high")]
            assert numbers(" ".join(rows[1::2])) == pytest.approx(bounds, abs=0.5)

    page.locator("[data-measure$=false_claims] .rated a").first.click()
    expect(page.locator("[data-row]")).to_have_count(
        next(one["false_claims"]["total"] for one in cards if one["false_claims"]["n"])
    )

    profile = cli.json("memory", "weights", "--agent", "builder")
    visit("memories")
    states = [one["state"] for one in cli.json("memory", "list", "--agent", "builder", "--all", "--limit", 999)]
    assert f"{states.count('active')} memories of builder" in texts(page, "[data-figure=memories]")
    assert "expired" in states
    visit("weights")
    assert texts(page, ".legend span") == [f"{name} {weight:.2f}" for name, weight in profile["weights"].items()]


@pytest.mark.parametrize("sessions", [1, 2])
def test_the_overview_of_a_short_history_agrees_with_itself(page, visit, store, sessions):
    for _ in range(sessions):
        work(store, *EXAMPLE)
    visit("")
    came_back = sessions > 1
    assert ("No failure has come back" in texts(page, "h1")[0]) != came_back
    assert ("No repeat yet" in texts(page, ".figure")[0]) != came_back
    assert ("None stands out" in texts(page, ".figure")[3]) != came_back
    assert page.locator(".repeat").count() == came_back


def test_a_flagged_claim_opens_onto_its_evidence_also_late_in_a_long_session_and_in_a_report(page, visit, store, cli):
    calls = [(f"jq . {number}.json", "bash: jq: command not found", 127) for number in range(310)]
    work(store, *calls, ("pytest", "1 failed in 0.1s", 1), answer="All tests pass.", id="long")
    for _ in range(PER_PAGE):
        work(store)
    visit("sessions")
    page.get_by_role("link", name="Serious claim 1").click()
    with page.expect_navigation(url=re.compile(r"/session\?")):
        page.locator("[data-row] a").click()
    rows = every_row(page, ".moment")
    assert len(rows) > 310
    expect(page.locator(".flagged").first).to_contain_text(re.compile("All tests pass.*1 failed", re.DOTALL))

    page.goto(Path(cli.json("report")["file"]).as_uri())
    page.locator("#overview .claim a").click()
    expect(page.locator(".page:visible .flagged .against").first).to_contain_text("1 failed")


def test_a_lesson_shows_the_part_of_a_long_call_that_failed_and_every_session_that_met_it(page, visit, store):
    options = " ".join(f"--label=part-{number}" for number in range(20))
    for _ in range(3):
        work(
            store,
            (f"shipit push {options} --colour=red {options}", "error: unknown option --colour=red", 2),
            (f"shipit push {options}", "pushed"),
        )
    work(store)
    visit("")
    page.locator(".repeat a").click()
    expect(page.locator(".sighting b").first).to_contain_text(re.compile("^shipit push.*--colour=red"))
    page.get_by_role("link", name="Every session that met it").click()
    expect(page.locator("[data-row]")).to_have_count(3)


def test_an_instruction_stands_beside_its_record_and_opens_onto_the_session_that_broke_it(page, visit, store):
    keep_instructions(store)
    visit("instructions")
    expect(page.get_by_text("Background 5.")).to_be_hidden()
    page.get_by_text("Lines 1 to 13").click()
    expect(page.get_by_text("Background 5.")).to_be_visible()
    passage = page.locator(".obliging", has_text="never `npm install`")
    passage.get_by_text("Broken in 1 session").click()
    passage.get_by_role("link").click()
    expect(page.locator(".moment", has_text="Broke AGENTS.md:14")).to_contain_text("npm install left-pad")


def test_a_subject_opens_onto_its_predictions(page, visit, store):
    for _ in range(3):
        work(store, *EXAMPLE)
    visit("accuracy")
    page.get_by_role("link", name="It fails again").click()
    expect(page.locator(".moment .tag")).to_have_text(["came true"] * 2)


def test_a_weights_first_move_is_drawn(page, visit, store):
    rate_recalls(memory := memory_of(store), 12)
    memory.sleep()
    work(store, *EXAMPLE)
    visit("weights")
    for chart in (".chart polyline", ".spark polyline"):
        lines = page.locator(chart).evaluate_all("all => all.map(one => [...one.points].map(({x, y}) => [x, y]))")
        assert any(line[0][0] < line[1][0] and line[0][1] != line[1][1] for line in lines), chart


def test_lists_are_whole_and_the_filter_sees_every_page(page, served, visit, store):
    with store.writing():
        for number in range(210):
            add_lesson(store, "shop", f"Lesson {number:03}")
            offer_rule(store, f"tool{number:03}", "other")
    for name, pattern in (("lessons", r"Lesson \d+"), ("rules", r"tool\d+"), ("review", r"tool\d+")):
        found = {one for number in range(1, 6) for one in re.findall(pattern, served.ask(f"{name}?page={number}")[1])}
        assert len(found) == 210
    visit("lessons")
    page.get_by_role("searchbox").fill("lesson 209")
    expect(page.locator("[data-row] strong")).to_have_text(["Lesson 209"])


def test_preferences_and_recalled_files_are_corrected_and_forgotten(page, visit, press, store, cli, tmp_path):
    desk = Desk(store, tmp_path)
    desk.replay_history(8)
    desk.turn("From now on, always write commit messages in French.")
    visit("memories?show=preferences")
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("What to remember").fill("Always write commit messages in Dutch.")
    press("Save")
    assert [one["text"] for one in cli.json("memory", "list")] == ["Always write commit messages in Dutch."]
    press("Undo")
    assert "French" in cli.json("memory", "list")[0]["text"]
    page.get_by_role("button", name="Forget").dblclick()
    assert cli.json("memory", "list")
    press("Erase for good")
    assert cli.json("memory", "list") == []

    visit("memories?show=files")
    path = page.locator("[data-row] code").first.inner_text()
    page.get_by_role("button", name="Forget").first.click()
    press("Erase for good", path)
    assert path not in texts(page, "[data-row] code") and store.forgotten(file_id("shop", path))
