import os
import time
from pathlib import Path

import pytest

from eidos.config.home import find_home
from eidos.config.project import project_id
from eidos.store.log import Store
from tests.support.working import Workplace


@pytest.fixture
def taught():
    store = Store(find_home().store)
    place = Workplace(store, start=time.time() - 3_600)
    place.teach(3, project_id(os.getcwd()))
    place.teach(4, "example.org/team/blog")
    store.close()


def test_this_projects_lessons_come_first_and_numbers_follow_the_listing(cli, taught):
    assert "uv run pytest" in cli("lessons").stdout
    assert cli.json("lessons", "mute", "2")["project"] == "example.org/team/blog"
    assert [one["state"] for one in cli.json("lessons", "--project", "BLOG")] == ["muted"]
    assert cli.json("lessons", "unmute", "2")["state"] == "proven"


def test_why_shows_a_lessons_trigger_record_and_sessions(cli, taught):
    cli("lessons")
    shown = cli("why", "1").stdout
    assert all(part in shown for part in ("runs pytest", "100% of 2", "session s3", "command not found"))
    assert "Failed pytest tests/unit Error bash" in " ".join(shown.split())
    assert "Fix Use `uv run pytest` Worked uv run pytest tests/unit" in " ".join(shown.split())
    assert len(cli.json("why", "1")["lesson"]["sightings"]) == 3


def test_a_lesson_is_added_edited_and_forgotten(cli):
    id = cli.json("lessons", "add", "Staging \x1b[31mneeds the VPN", "--fix", "Run `vpn up` first")["id"]
    assert cli.json("lessons", "edit", id[:6], "--fix", "Ask first")["fix"] == "Ask first"
    assert "\x1b" not in cli("lessons").stdout
    cli("lessons", "forget", "1")
    assert cli.json("lessons") == []
    assert "no lesson" in cli("lessons", "mute", id, status=2).stderr


def test_markdown_holds_this_projects_proven_lessons_and_keeps_a_block_up_to_date(cli, taught):
    line = "- `pytest` is not installed. Use `uv run pytest`.\n"
    assert cli("lessons", "--markdown").stdout.count(line) == 1
    Path("AGENTS.md").write_text("# Ours\n")
    cli("lessons", "--markdown", "--write", "AGENTS.md")
    assert line in Path("AGENTS.md").read_text()
    cli("lessons")
    cli("lessons", "mute", "1")
    cli("lessons", "--write", "AGENTS.md")
    assert Path("AGENTS.md").read_text() == "# Ours\n\n<!-- eidos:begin -->\n<!-- eidos:end -->\n"


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--project", "nowhere"], "no project"),
        (["--markdown", "--json"], "neither"),
        (["mute", "7"], "no lesson"),
        (["mute", "²"], "no lesson"),
        (["edit", "1"], "nothing to change"),
        (["--write", "."], "cannot read"),
    ],
)
def test_bad_input_names_its_cause(cli, args, cause):
    assert cause in cli("lessons", *args, status=2).stderr


def test_list_is_the_bare_command(cli, taught):
    assert cli("lessons", "list").stdout == cli("lessons").stdout
    assert [one["project"] for one in cli.json("lessons", "list", "--project", "blog")] == ["example.org/team/blog"]


def test_writing_says_that_it_is_this_project_which_has_no_proven_lesson(cli):
    store = Store(find_home().store)
    Workplace(store).teach(4, "example.org/team/blog")
    store.close()
    assert "No lesson is proven yet in this project" in cli("lessons", "--write", "AGENTS.md").stdout


def test_a_withheld_fix_is_not_called_unknown(cli):
    store = Store(find_home().store)
    Workplace(store).repeat(("stack up", "error: the state is locked", 1), ("stack up -lock=false",))
    store.close()
    for shown in (cli("lessons").stdout, cli("why", "1").stdout):
        assert "Withheld" in shown
        assert "known" not in shown
