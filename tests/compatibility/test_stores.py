"""A store of each released format opens whole, and goes on working."""

import gzip
import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from eidos.store.log import VERSIONS, VERSIONS_FOUND, Store
from eidos.store.migrations import FORMAT_1_ENDED, MIGRATIONS
from tests.compatibility.tour import NOTE, REMOTE, Tour
from tests.support.payloads import Claude
from tests.support.repositories import Repo

STORES = Path(__file__).with_name("stores")
# What a listing shows that does not depend on today's date.
SHOWN = {
    "export": ("key", "type", "occurred_at", "scope", "data", "text", "about"),
    "predictions": ("id", "source", "name", "predicted_outcome", "confidence", "accuracy", "observed_outcome"),
    "accuracy": ("source", "name", "n", "accuracy"),
    "lessons --all": ("id", "title", "fix"),
    "rules": ("id", "pattern", "replacement"),
    "memory list": ("id", "text"),
    "log": ("session", "text"),
}
_WITH_PATHS = (("steps", "item"), ("notes", "body"), ("texts", "body"), ("local", "name"), ("local", "value"))


def shown(cli):
    return {
        listing: sorted(([row[name] for name in fields] for row in cli.json(*listing.split())), key=json.dumps)
        for listing, fields in SHOWN.items()
    }


def record(cli, home, stem):
    """The folder that the tour ran in is renamed, since it means nothing elsewhere."""
    Tour(cli)
    with closing(sqlite3.connect(home / "eidos.db", isolation_level=None)) as db:
        for table, column in _WITH_PATHS:
            db.execute(f"UPDATE {table} SET {column} = replace({column}, ?, '/home/dev')", [str(home.parent)])
        db.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
    content = (home / "eidos.db").read_bytes()
    assert str(home.parent).encode() not in content
    Path(".eidos/config.yaml").unlink()
    Path(f"{stem}.db.gz").write_bytes(gzip.compress(content, mtime=0))
    Path(f"{stem}.json.gz").write_bytes(gzip.compress(json.dumps(shown(cli)).encode(), mtime=0))


def test_todays_format_has_its_store(cli, home):
    stem = STORES / f"format-{len(MIGRATIONS)}"
    if os.environ.get("RECORD") and not Path(f"{stem}.db.gz").exists():
        record(cli, home, stem)
    assert Path(f"{stem}.db.gz").exists(), "run: RECORD=1 pytest tests/compatibility"


def test_tables_change_only_with_the_format(home):
    """Otherwise two releases would open one store, and each would keep building the other's tables back."""
    home.mkdir()
    (home / "eidos.db").write_bytes(gzip.decompress((STORES / f"format-{len(MIGRATIONS)}.db.gz").read_bytes()))
    with closing(sqlite3.connect(home / "eidos.db")) as db:
        (recorded,) = db.execute("SELECT value FROM local WHERE name = ?", [VERSIONS_FOUND]).fetchone()
    assert json.loads(recorded) == VERSIONS, "append a step to store/migrations.py, which may be empty"


@pytest.mark.parametrize("number", range(1, len(MIGRATIONS) + 1))
def test_a_released_store_opens_whole_and_goes_on_working(cli, home, number):
    home.mkdir()
    (home / "eidos.db").write_bytes(gzip.decompress((STORES / f"format-{number}.db.gz").read_bytes()))
    expected = json.loads(gzip.decompress((STORES / f"format-{number}.json.gz").read_bytes()))
    Repo().git("remote", "add", "origin", REMOTE)
    assert all(expected.values())
    assert shown(cli) == expected
    cli("rebuild")
    assert shown(cli) == expected

    assert cli.json("memory", "recall", "VPN")["results"][0]["text"] == NOTE
    assert cli.json("rewrite", "npm install")["command"] == "bun install"
    agent = Claude("later")
    assert "uv run pytest" in agent.send(agent.start()).context
    assert cli.json("doctor")["ok"]


def test_an_upgrade_notes_which_sessions_are_of_the_first_format(home):
    home.mkdir()
    (home / "eidos.db").write_bytes(gzip.decompress((STORES / "format-1.db.gz").read_bytes()))
    with closing(Store(str(home / "eidos.db"))) as upgraded, closing(Store()) as new:
        recorded = [event.recorded_at for _, event in upgraded.events("type = 'session'")]
        assert upgraded.local(FORMAT_1_ENDED) == max(recorded)
        assert new.local(FORMAT_1_ENDED) is None
