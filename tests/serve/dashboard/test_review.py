"""Deciding in Chromium, and what the agent and the commands then do."""

import shutil
from contextlib import closing

import pytest
from playwright.sync_api import expect

from eidos.serve.dashboard.pages import PAGES
from eidos.serve.dashboard.reading.review import ALLOW
from eidos.serve.team.sharing import Sharing
from eidos.sources.lessons.curation import add_lesson, edit_lesson, import_lesson
from eidos.sources.rewrites.curation import offer_rule
from eidos.store.log import Store
from tests.serve.dashboard.records import MARKUP, learn_an_exception, lesson_called, withhold_a_fix, work
from tests.support.payloads import Claude
from tests.support.rules import add_rule
from tests.support.teamwork import work_session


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
    page.locator("summary").click()
    for button, state in (("Mute", "muted"), ("Unmute", "yours")):
        press(button)
        assert lesson_called(store, "Staging").state == state


def test_an_edit_is_stored_and_shown_as_it_was_typed(page, store, proposal, visit, press):
    visit()
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("What keeps happening").fill(MARKUP)
    assert press("Save") == f"Saved, and still proposed: {MARKUP}"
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
    press(ALLOW)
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
        ("npx", "bunx"): "waiting",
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


def test_a_projects_rule_waits_for_trust_also_once_it_is_unmuted(page, home, visit, press, cli):
    (config := home.parent / "project" / ".eidos").mkdir()
    (config / "config.yaml").write_text("rewrites: {rules: {npx: bunx}}")
    visit("rules")
    expect(page.locator("[data-row]").get_by_role("button")).to_have_text(["Mute"])
    press("Mute")
    assert "off until you run `eidos trust`" in press("Unmute")
    assert rules(cli) == {("npx", "bunx"): "waiting"}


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


def edit_rule(page, row, pattern):
    (item := page.locator("[data-row]", has_text=row)).get_by_role("button", name="Edit").click()
    item.get_by_label("A command that starts with").fill(pattern)


def test_editing_a_rule_neither_removes_another_nor_turns_it_on(page, store, visit, press, cli):
    add_rule(store, "npx", "bunx")
    add_rule(store, "yarn", "pnpm")
    visit("rules")
    edit_rule(page, "pnpm", "npx")
    page.keyboard.press("Enter")
    expect(page.locator(".error:visible")).to_contain_text("'npx -> bunx' already")
    page.keyboard.press("Escape")
    press("Mute", "pnpm")
    edit_rule(page, "pnpm", "npx")
    assert press("Save") == "Saved, and still off: npx -> pnpm"
    assert rules(cli) == {("npx", "bunx"): "on", ("yarn", "pnpm"): "removed", ("npx", "pnpm"): "muted"}
    expect(page.locator(".rival")).to_have_text("It would replace npx → bunx")


def test_every_decision_on_a_rule_can_be_undone(page, store, visit, press, cli):
    for _ in range(3):
        work(store, ("pytest", "bash: pytest: command not found", 127), ("uv run pytest", "3 passed in 0.1s"))
    add_rule(store, "npx", "bunx")
    offer_rule(store, "npx", "pnpx")
    before = rules(cli)
    visit("rules")
    for button, row in (
        ("Turn on", "pnpx"),
        ("Turn on", "uv run"),
        ("Remove", "uv run"),
        ("Mute", "pnpx"),
        ("Save", "pnpx"),
    ):
        if button == "Save":
            edit_rule(page, row, "npm exec")
        press(button, row)
        assert rules(cli) != before
        assert press("Undo") == "Undone."
        assert {rule: state for rule, state in rules(cli).items() if state != "removed"} == before
        assert [cli.json("rewrite", one)["command"] for one in ("npx a", "pytest")] == ["bunx a", "pytest"]


def test_an_edited_fix_starts_a_new_record_and_undoing_brings_back_the_old(page, store, visit, press, cli):
    for _ in range(4):
        work(store, ("pytest", "bash: pytest: command not found", 127), ("uv run pytest", "3 passed in 0.1s"))
    before = lesson_called(store, "pytest")
    assert before.prevents.n and before.fixed
    visit(f"lessons?q={before.id}")
    page.get_by_role("button", name="Edit").click()
    page.get_by_label("What to do instead").fill("Run go test ./...")
    press("Save")
    expect(page.locator(".facts")).to_contain_text("prevents it”not scored yet")
    assert lesson_called(store, "pytest").fixed == 0
    assert "Run go test ./...\n" in cli("lessons", "--markdown").stdout
    press("Undo")
    assert lesson_called(store, "pytest") == before


def test_an_undo_is_refused_once_the_lesson_has_changed_again(page, store, proposal, visit, press):
    visit()
    press("Approve")
    edit_lesson(store, proposal.id, fix="Wait")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".toast")).to_contain_text("changed again since")
    assert lesson_called(store, "Staging").fix == "Wait"


def test_a_proposal_that_removes_a_safeguard_says_so_on_its_button(page, store, visit):
    import_lesson(store, "shop", "Hooks are slow", "Use `git commit --no-verify`", proposed=True)
    offer_rule(store, "git push", "git push --force")
    for name, count in (("review", 2), ("rules", 1), ("lessons", 1)):
        visit(name)
        assert page.locator("[value=approve]").all_text_contents() == [ALLOW] * count
        expect(page.locator("[data-row]", has_text="removes a safeguard")).to_have_count(count)


def test_a_muted_lesson_keeps_its_place_under_the_same_filter(page, store, visit, press):
    with store.writing():
        for number in range(120):
            add_lesson(store, "shop", f"{'Odd' if number % 2 else 'Even'} lesson {number:03}")
    visit("lessons")
    page.get_by_role("searchbox").fill("odd")
    expect(page.get_by_text("Page 1 of 2")).to_be_visible()
    (row := page.locator("[data-row]", has_text="lesson 081")).locator("summary").click()
    row.get_by_role("button", name="Mute").scroll_into_view_if_needed()
    place = row.bounding_box()["y"]
    press("Mute", "lesson 081")
    expect(page.get_by_role("searchbox")).to_have_value("odd")
    expect(row.get_by_role("button", name="Unmute")).to_be_in_viewport()
    assert row.bounding_box()["y"] == pytest.approx(place, abs=2)


def test_a_double_click_decides_once_however_soon_the_next_item_moves_up(page, store, visit, cli):
    for name in ("cat", "ls", "du"):
        offer_rule(store, name, f"my{name}")
    visit()
    with page.expect_navigation():
        page.get_by_role("button", name="Approve").first.dblclick()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert page.evaluate("document.body.ariaBusy") is None
    assert sorted(rules(cli).values()) == ["on", "waiting", "waiting"]


def test_a_lesson_from_live_hooks_is_muted_for_the_next_session(page, visit, press):
    for id in ("one", "two"):
        (agent := Claude(id)).send(agent.start())
        agent.run("python app.py", "bash: python: command not found", 127)
        agent.run("python3 app.py", "ok")
        agent.send(agent.stop("I ran it."))
    agent = Claude("three")
    assert "python3" in agent.send(agent.start()).context
    visit("sessions")
    expect(page.locator("[data-row] .tag", has_text="live")).to_have_count(3)
    page.locator("[data-row] a").first.click()
    page.get_by_role("link", name="All").click()
    expect(page.locator(".told")).to_contain_text("python3")
    visit("lessons")
    page.locator("summary").click()
    press("Mute")
    agent = Claude("four")
    assert "python3" not in agent.send(agent.start()).context


def test_what_a_teammate_synced_is_shown_as_theirs_and_no_undo_allows_their_risky_fix(
    page, served, store, visit, press, cli
):
    with closing(Store()) as theirs:
        work_session(theirs, "theirs")
        add_rule(theirs, "npx", "bunx")
        edit_lesson(theirs, add_lesson(theirs, "shop", "Hooks are slow").id, fix="Use `git commit --no-verify`")
        with store.writing():
            for _, event in theirs.events():
                if shared := Sharing().outgoing(theirs, event):
                    store.append(shared)
    assert {served.ask(name)[0] for name in (*PAGES, "session?id=theirs")} == {200}
    visit()
    expect(page.locator("[data-row]", has_text="Hooks are slow")).to_contain_text("written on another machine")
    expect(page.locator("[data-row]", has_text="bunx")).to_contain_text("from a teammate")
    for button, row in (("Approve", "bunx"), (ALLOW, "Hooks")):
        press(button, row)
        press("Undo")
    assert rules(cli) == {("npx", "bunx"): "waiting"}
    assert lesson_called(store, "Hooks").fix == ""


def test_a_deleted_store_is_no_longer_served(page, home, visit, cli):
    cli("lessons", "add", "Staging is slow")
    visit("lessons")
    expect(page.locator("[data-row]")).to_have_count(1)
    shutil.rmtree(home)
    visit("lessons")
    expect(page.get_by_text("No lessons yet")).to_be_visible()
