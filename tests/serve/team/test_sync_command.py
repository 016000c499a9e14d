import re
import sys
from pathlib import Path

import psycopg
import pytest

from tests.support.postgres import ask, everything_in, free_port
from tests.support.secrets import PASSWORD, leaks, leaks_under

DOCS = Path(__file__).parents[3] / "docs" / "teams.md"


def test_a_sync_says_what_moved_and_keeps_the_password_to_itself(cli, url, machine):
    home = machine("one")
    cli("rules", "add", "npm install", "bun install")
    first = cli("sync", url).output
    machine("two")
    second = cli("sync", url).output
    assert "sent 1 event, received 0" in first
    assert "None runs until you approve it" in second
    assert cli.json("rewrite", "npm install")["command"] == "npm install"
    assert leaks(first + second + str(cli.json("sync", url)) + everything_in(url)) == []
    assert leaks_under(home.parent) == []


def test_a_dry_run_shows_the_words_and_sends_nothing(cli, url):
    cli("predict", "the deploy ends soon", "--name", "eta")
    shown = cli("sync", url, "--dry-run").output
    assert "would send 1 event" in shown
    assert "the deploy ends soon" in shown
    assert "Stays here: raw steps, memories, evidence." in shown
    assert [one["text"] for one in cli.json("sync", url, "--dry-run")["events"]] == [
        {"outcome": "the deploy ends soon"}
    ]
    assert cli.json("sync", url, "--dry-run", "--share", "lessons")["events"] == []
    assert ask(url, "SELECT to_regclass('eidos.events')") == [(None,)]


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("postgresql://owner:{secret}x@127.0.0.1:{port}/postgres", "password authentication failed"),
        ("postgresql://owner:{secret}@127.0.0.1:{port}/absent", '"absent" does not exist'),
        ("host=127.0.0.1 port={closed} password={secret}", "cannot sync with 127.0.0.1:"),
        ("postgresql://owner:p@{secret}@127.0.0.1:{port}/postgres", "write @ as %40"),
        ("postgresql://owner:{secret}/x@127.0.0.1:{port}/postgres", "write @ as %40"),
        ("postgresql://owner:{secret}%zz@127.0.0.1:{port}/postgres", "not a PostgreSQL URL"),
        ("postgresql://owner:{secret}", "not a PostgreSQL URL"),
        ("mysql://owner:{secret}@127.0.0.1:{port}/postgres", "not a PostgreSQL URL"),
        ("", "not a PostgreSQL URL"),
    ],
)
def test_an_error_names_its_cause_and_never_the_password(cli, postgres, template, cause):
    said = cli("sync", template.format(secret=PASSWORD, port=postgres.port, closed=free_port()), status=2).output
    assert cause in said
    assert leaks(said) == []


def test_without_the_extra_it_says_how_to_get_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "pip install '.[postgres]'" in cli("sync", "postgresql://db.invalid/eidos", status=2).output


def test_the_role_that_the_docs_describe_can_sync_and_cannot_delete(cli, postgres, url, machine):
    create, *grants = re.search(r"```sql\n(CREATE ROLE.*?)```", DOCS.read_text("utf-8"), re.DOTALL)[1].splitlines()
    ask(url, f"{create} ALTER ROLE teammate PASSWORD '{PASSWORD}'")
    theirs = postgres.url("teammate")
    cli("predict", "soon", "--name", "eta")
    assert "must sync first, then grant" in cli("sync", theirs, status=2).output
    machine("owner")
    cli("sync", url)
    assert "permission denied" in cli("sync", theirs, status=2).output
    ask(url, " ".join(grants))
    cli("predict", "later", "--name", "eta")
    assert cli.json("sync", theirs)["sent"] == 1
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        ask(theirs, "DELETE FROM eidos.events")


def test_a_project_that_is_not_here_is_named(cli, url):
    cli("predict", "the deploy ends soon", "--name", "eta")
    warned = cli("sync", url, "--dry-run", "--project", "nope", "--project", "*").stderr
    assert warned == "No project or agent here is 'nope', so nothing of it is sent.\n"
