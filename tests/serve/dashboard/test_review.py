"""Deciding in Chromium, and what the agent and the commands then do."""

import pytest
from playwright.sync_api import expect

from eidos.sources.lessons.curation import edit_lesson, import_lesson
from eidos.sources.rewrites.curation import offer_rule
from tests.serve.dashboard.records import MARKUP, learn_an_exception, lesson_called, withhold_a_fix, work
from tests.support.rules import add_rule


@pytest.fixture
def visit(page, served):
    def visit(name="review"):
        page.goto(served.url(name))

    return visit


@pytest.fixture
def press(page):
    def press(button, row=""):
        """Wait for the page that follows, and return what it says was done."""
        with page.expect_navigation():
            page.locator("[data-row]", has_text=row).get_by_role("button", name=button, exact=True).click()
        return page.locator(".toast").inner_text()

    return press


@pytest.fixture
def proposal(store):
    return import_lesson(store, "shop", "Staging is slow", "Use `make warm`", proposed=True)


def rules(cli):
    return {(one["pattern"], one["replacement"]): one["state"] for one in cli.json("rules", "--all")}


def test_a_lesson_is_approved_muted_and_unmuted(page, store, proposal, visit, press):
    visit()
    assert press("Approve") == "Approved: Staging is slow"
    expect(page.get_by_text("Nothing needs you")).to_be_visible()
    assert lesson_called(store, "Staging").state == "yours"
    visit("lessons")
    for button, state in (("Mute", "muted"), ("Unmute", "yours")):
        page.locator("summary").click()
        press(button)
        assert lesson_called(store, "Staging").state == state


def test_an_edit_is_stored_and_shown_as_it_was_typed(page, store, proposal, visit, press):
    visit()
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("What keeps happening").fill(MARKUP)
    assert press("Save") == f"Saved: {MARKUP}"
    assert lesson_called(store, MARKUP).fix == "Use `make warm`"
    visit("lessons")
    page.locator("summary").click()
    page.get_by_role("button", name="Edit").click()
    expect(page.get_by_label("What keeps happening")).to_have_value(MARKUP)


def test_a_risky_fix_is_in_force_only_once_it_is_allowed(page, store, visit, press):
    withhold_a_fix(store)
    visit()
    expect(page.locator(".withheld")).to_contain_text("--force")
    assert "--force" not in lesson_called(store, "shipit").fix
    press("Allow this fix")
    assert "--force" in lesson_called(store, "shipit").fix


def test_an_approval_does_not_pass_to_words_that_the_user_has_not_seen(page, store, proposal, visit):
    visit()
    edit_lesson(store, proposal.id, fix="Use `make cold`")
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("alert")).to_contain_text("has changed since the page was loaded")


def test_offered_rules_are_approved_edited_muted_and_removed(page, store, visit, press, cli):
    for name in ("yarn", "npx", "grep", "cat"):
        offer_rule(store, name, f"my{name}")
    visit()
    assert cli.json("rewrite", "yarn add")["command"] == "yarn add"
    press("Approve", "myyarn")
    assert cli.json("rewrite", "yarn add")["command"] == "myyarn add"
    press("Mute", "mygrep")
    press("Remove", "mycat")
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("runs as").fill("bunx | tee")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("replacement")
    page.get_by_label("runs as").fill("bunx")
    press("Save")
    assert rules(cli) == {
        ("yarn", "myyarn"): "on",
        ("grep", "mygrep"): "muted",
        ("cat", "mycat"): "removed",
        ("npx", "mynpx"): "removed",
        ("npx", "bunx"): "on",
    }


def test_a_proposed_rule_names_its_lesson(page, store, visit, press, cli):
    for _ in range(3):
        work(store, ("pytest", "bash: pytest: command not found", 127), ("uv run pytest", "3 passed in 0.1s"))
    visit()
    expect(page.locator("[data-row]")).to_contain_text("the proven fix for: pytest is not installed")
    press("Approve")
    assert rules(cli) == {("pytest", "uv run pytest"): "on"}


def test_a_learned_exception_is_kept_edited_and_muted(page, store, visit, press, cli):
    learn_an_exception(store)
    visit()
    press("Keep")
    expect(page.get_by_text("Nothing needs you")).to_be_visible()
    assert rules(cli)["npm ci --offline", None] == "on"
    visit("rules")
    row = page.locator("[data-row]", has_text="Never rewrite")
    row.get_by_role("button", name="Edit").click()
    row.get_by_label("A command that starts with").fill("npm ci --silent")
    press("Save")
    press("Mute", "Never rewrite")
    assert [rules(cli)[f"npm ci --{flag}", None] for flag in ("offline", "silent")] == ["removed", "muted"]


def test_a_rule_that_stopped_can_be_tried_again(store, visit, press, cli):
    add_rule(store, "npm ci", "bun install")
    for number in range(10):
        work(store, ("npm ci", "bash: bun: command not found", 127), project=f"shop{number}")
    visit()
    press("Try again", "Rule stopped")
    assert rules(cli)["npm ci", "bun install"] == "on"


def test_a_projects_rule_waits_for_trust(page, home, visit):
    (config := home.parent / "project" / ".eidos").mkdir()
    (config / "config.yaml").write_text("rewrites: {rules: {npx: bunx}}")
    visit()
    expect(page.locator("[data-row]")).to_contain_text("eidos trust")
    expect(page.locator("[data-row]").get_by_role("button")).to_have_text(["Mute"])


def test_the_queue_is_worked_through_by_keyboard(page, store, visit, cli):
    for name in ("cat", "grep"):
        offer_rule(store, name, f"my{name}")
    visit()
    page.get_by_role("button", name="Edit").first.press("Enter")
    expect(page.get_by_label("A command that starts with").first).to_be_focused()
    page.keyboard.press("Escape")
    page.keyboard.press("Shift+Tab")
    for _ in range(2):
        with page.expect_navigation():
            page.keyboard.press("Enter")
        page.keyboard.press("Tab")
    assert list(rules(cli).values()) == ["on", "on"]
