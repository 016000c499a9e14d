import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.transcripts import FOLDER, opencode_rows, ran, read, story


@pytest.fixture
def database():
    path = Path.home() / ".local/share/opencode/opencode.db"
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript(
            """PRAGMA journal_mode = WAL;
            CREATE TABLE session (id, parent_id, directory, time_created);
            CREATE TABLE message (id, session_id, time_created, data);
            CREATE TABLE part (id, message_id, session_id, data)"""
        )
        yield db


def add(db, id, items, parent=None):
    db.execute("INSERT INTO session VALUES (?, ?, ?, ?)", (id, parent, FOLDER, items[0].at))
    for number, message in enumerate(opencode_rows(id, items)[0]["messages"]):
        name = f"{id}{number}"
        db.execute("INSERT INTO message VALUES (?, ?, ?, ?)", (name, id, number, json.dumps(message["info"])))
        db.execute("INSERT INTO part VALUES (?, ?, ?, ?)", (name, name, id, json.dumps(message["parts"][0])))


def test_replay_finds_the_database_and_what_it_gains_while_in_use(database, cli):
    add(database, "a", story("Build", ran("make", "no rule", 2), "It fails."))
    assert cli.json("replay")["failures"] == 1
    add(database, "b", story("Find it", ran("make", "no rule", 2), start=1_760_000_000), parent="a")
    database.execute("INSERT INTO part VALUES ('z', 'a0', 'a', '{half')")
    report = cli.json("replay")
    assert (report["sessions"], report["failures"], len(report["skipped"])) == (1, 2, 1)


def test_a_damaged_database_is_named_and_another_programs_is_passed_over(tmp_path):
    (tmp_path / "torn.db").write_bytes(b"SQLite format 3\0" + b"x" * 500)
    assert "the database cannot be read" in read(tmp_path / "torn.db")[1][0]
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE notes (text)")
    assert read(tmp_path / "other.db") == ([], [])
