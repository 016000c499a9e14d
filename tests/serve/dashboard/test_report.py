"""`eidos report`: the dashboard as one file."""

import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from eidos.serve.dashboard.pages import PAGES
from tests.serve.dashboard.records import MARKUP, fill_every_page, plant_markup

WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["starlette", "uvicorn", "anyio", "mcp", "pydantic", "psycopg", "numpy"]))
from eidos.__main__ import main
sys.exit(main())
"""


def on_the_default_install(*arguments):
    return subprocess.run([sys.executable, "-c", WITHOUT_EXTRAS, *arguments], capture_output=True, text=True)


def test_one_file_holds_every_page_and_asks_for_nothing(page, store, cli):
    fill_every_page(store)
    plant_markup(store)
    file, asked = Path(cli.json("report")["file"]), set()
    assert list(Path.cwd().iterdir()) == [file]
    page.on("request", lambda request: asked.add(request.url))
    page.goto(file.as_uri())
    expect(page.locator(".page:visible")).to_have_id("overview")
    for name in PAGES:
        page.locator(".bar").get_by_role("link", name=name).click()
        expect(page.locator(".page:visible")).to_have_id(name)
        expect(page.locator("[aria-current]")).to_contain_text(name.capitalize())
    for name, label in (("lessons", "lesson"), ("memories", "memory")):
        expect(page.locator(f"#{name}")).to_contain_text(f"{label} {MARKUP}")
    page.keyboard.press("7")
    page.locator("#sessions [data-row] a").first.click()
    expect(page.locator(".page:visible .timeline")).to_contain_text(MARKUP)
    expect(page.locator("body :is(img, script, form)")).to_have_count(0)
    assert asked == {file.as_uri()}


def test_it_reads_without_scripts_and_its_commands_do_what_the_buttons_would(browser, store, cli):
    fill_every_page(store)
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(Path(cli.json("report")["file"]).as_uri())
        page.locator("nav a", has_text="Review").click()
        expect(page.locator("h1:visible")).to_have_text("Review")
        for command in page.locator("#review .command").all_inner_texts():
            cli(*command.split()[1:])
    assert "Nothing needs you" in cli("report", "-").stdout


def test_the_default_install_writes_a_report_and_says_how_to_get_the_server():
    assert on_the_default_install("report", "--examples").returncode == 0
    assert "Costliest mistakes" in Path("eidos-report.html").read_text(encoding="utf-8")
    refused = on_the_default_install("serve")
    assert refused.returncode == 2 and "[web]" in refused.stderr


def test_the_examples_leave_the_users_record_empty(cli):
    assert "made-up sessions</span>" in cli("report", "--examples", "-").stdout
    assert "No track record yet" in cli("report", "-").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["session.jsonl"], "is not a report"),
        (["."], "is not a report"),
        (["missing/out.html"], "cannot write missing/out.html"),
        (["-", "--json"], "standard output"),
    ],
)
def test_a_bad_file_is_refused_and_nothing_is_overwritten(cli, arguments, cause):
    Path("session.jsonl").write_text("{}")
    assert cause in cli("report", *arguments, status=2).stderr
    assert Path("session.jsonl").read_text() == "{}"


@pytest.mark.parametrize("page", ["<!doctype html><title>Shop</title>", "<!doctype html><title>Eidos report</title>"])
def test_another_page_is_not_overwritten(cli, page):
    Path("index.html").write_text(page)
    assert "is not a report" in cli("report", "index.html", status=2).stderr
    assert Path("index.html").read_text() == page


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_a_report_of_the_first_release_is_replaced_by_one_that_only_its_owner_reads(cli):
    (file := Path("earlier.htm")).write_text(
        '<!doctype html>\n<meta http-equiv="Content-Security-Policy" content="default-src &#39;none&#39;; '
        'script-src &#39;sha256-x&#39;">\n<title>Eidos report</title>'
    )
    for _ in range(2):
        file.chmod(0o644)
        cli("report", file.name)
        assert "No track record yet" in file.read_text(encoding="utf-8") and file.stat().st_mode & 0o777 == 0o600
