"""Reading the served pages in Chromium."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from eidos.serve.dashboard.pages import PAGES
from eidos.sessions.replay.examples import replay_examples
from tests.serve.dashboard.records import MARKUP, fill_every_page, keep_instructions, plant_markup, run_a_holdout, work

EMPTY = {
    "overview": "No track record yet",
    "review": "Nothing needs you",
    "lessons": "No lessons yet",
    "instructions": "No instruction file yet",
    "claims": "No claims yet",
    "compare": "Nothing to compare yet",
    "rules": "No rules yet",
    "accuracy": "Nothing is scored yet",
    "sessions": "No sessions yet",
    "memories": "No memories yet",
    "weights": "default weights",
}


@pytest.fixture
def examples(page, served, store):
    replay_examples(store)
    page.goto(served.address)
    return served


def contrast(page, selector):
    """WCAG's ratio between an element's text and the page."""

    def luminance(selector, property):
        colour = page.locator(selector).first.evaluate(f"one => getComputedStyle(one).{property}")
        parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
        red, green, blue = (one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in parts)
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05

    pair = luminance(selector, "color"), luminance("body", "backgroundColor")
    return max(pair) / min(pair)


def is_dark(page):
    return int(re.findall(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0]) < 128


def test_each_empty_page_says_what_will_fill_it_with_commands_that_exist(page, served, cli):
    for name in PAGES:
        page.goto(served.url(name))
        expect(page.locator("main")).to_contain_text(EMPTY[name])
        for command in page.locator(".empty pre").all_inner_texts():
            cli(*command.split()[1:], "--help")


def test_markup_stays_text_on_every_page(page, served, store):
    plant_markup(store)
    Path("AGENTS.md").write_text(f"prose {MARKUP}\n")
    written = {
        "instructions": ["prose"],
        "claims": ["All tests pass"],
        "compare": ["model"],
        "overview": ["All tests pass"],
        "review": ["proposal", "reason"],
        "lessons": ["lesson", "fix", "not found"],
        "rules": ["reason"],
        "accuracy": ["name"],
        "sessions": ["agent", "model"],
        "memories": ["memory", "owner", "thread"],
        "weights": ["agent"],
    }
    page.goto(served.address)
    for name in PAGES:
        page.goto(served.url(name))
        text = page.locator("main").text_content()
        assert [label for label in written[name] if f"{label} {MARKUP}" not in text] == [], name
        assert not re.search("[\x1b\u202e]", text)
        expect(page.locator("body :is(img, script, [onerror])")).to_have_count(0)
    page.goto(served.url("sessions"))
    page.locator("[data-row] a").first.click()
    expect(page.locator(".call").first).to_have_text("deploy '" + MARKUP.replace("'", "") + "'")
    expect(page.locator(".heading code")).to_have_text(f"2{MARKUP}")
    expect(page.locator("body :is(img, script, [onerror])")).to_have_count(0)


def test_full_pages_fit_a_phone_and_load_only_the_dashboards_own_files(page, served, store):
    fill_every_page(store)
    plant_markup(store)
    keep_instructions(store)
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(served.address)
    asked = set()
    page.on("request", lambda request: request.is_navigation_request() or asked.add(request.url))
    for name in (*PAGES, "session?id=example-23"):
        assert page.goto(served.url(name)).ok
        expect(page.locator(".empty")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 375, name
        hidden = page.locator("main *").evaluate_all(
            "all => all.filter(one => one.scrollLeft < (one.scrollLeft = 9, one.scrollLeft))"
        )
        assert hidden == [], name
    assert asked == {served.url(f"static/{name}") for name in ("dashboard.css", "reading.js", "changing.js")}


@pytest.mark.parametrize(
    ("advised", "held_out", "finding"),
    [(0, 3, "helps"), (3, 0, "does harm"), (1, 1, "no clear difference")],
)
def test_the_holdout_shows_its_difference_with_an_interval(page, served, store, advised, held_out, finding):
    run_a_holdout(store, advised, held_out)
    page.goto(served.address)
    expect(page.locator(".holdout .tag")).to_have_text(finding)
    figures = re.findall(r"-?\d\.\d\d", page.locator(".holdout > p").inner_text().replace("−", "-"))
    difference, low, high = map(float, figures)
    assert (low, difference, high) == pytest.approx([advised - held_out + half for half in (-0.5, 0, 0.5)])
    assert (finding in page.locator("h1").inner_text()) == (advised != held_out)


def test_a_timeline_runs_from_prediction_to_outcome(page, served, store):
    calls = ("pytest", "bash: pytest: command not found", 127), ("uv run pytest", "3 passed in 0.1s")
    for id in ("a", "b", "c"):
        work(store, *calls, id=id)
    page.goto(served.url("sessions"))
    page.locator("[data-row] a").first.click()
    page.get_by_role("link", name=re.compile("^All")).click()
    warning = page.locator(".timeline li", has_text="This call will fail")
    expect(warning.locator(".call")).to_have_text("pytest")
    expect(warning.locator(".tag")).to_have_text("came true")
    expect(page.locator(".timeline .told").first).to_contain_text("uv run pytest")
    expect(page.locator(".timeline .fault")).to_contain_text("command not found")


def test_the_theme_follows_the_system_until_the_user_chooses(page, examples):
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert is_dark(page) == (scheme == "dark")
        assert min(contrast(page, one) for one in ("h1", ".dim", "main a", ".tag.warn", ".tag.bad")) >= 4.5
    page.get_by_label("Switch between light and dark").press("Enter")
    assert not is_dark(page)
    page.goto(examples.url("lessons"))
    assert not is_dark(page)


def test_the_keyboard_reaches_pages_filters_and_the_points_of_a_chart(page, examples):
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()

    page.locator(".chart").first.press("End")
    last = page.locator(".tip").inner_text()
    assert last.startswith(page.locator("figcaption .record b").first.inner_text())
    page.keyboard.press("Home")
    expect(page.locator(".tip")).not_to_have_text(last)
    page.keyboard.press("Escape")
    expect(page.locator(".tip")).to_be_hidden()

    with page.expect_navigation():
        page.keyboard.press("3")
    expect(page.locator("[aria-current=page]")).to_have_text("Lessons")
    page.keyboard.type("/docker")
    expect(page.locator("[data-row]:visible")).to_have_count(1)
    page.keyboard.type(" 111 zebra")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
