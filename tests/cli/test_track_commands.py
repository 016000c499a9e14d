import gzip
import json

import pytest
from rich.console import Console

from eidos.cli import output
from eidos.cli.root import root


def test_predict_observe_and_read_the_score(cli):
    id = cli(
        "predict", "it ends in time", "--name", "eta", "--confidence", 0.8, "--correlation-id", "job"
    ).stdout.strip()
    cli("observe", "job", "--partly", 0.5, "--note", "took two minutes")
    (row,) = cli.json("predictions")
    assert (row["id"], row["source"], row["confidence"], row["accuracy"], row["status"]) == (
        id,
        "agent",
        0.8,
        0.5,
        "scored",
    )
    assert [(row["name"], row["n"], row["standing"]) for row in cli.json("accuracy")] == [
        (None, 1, "new"),
        ("eta", 1, "new"),
    ]
    assert "took two minutes" in cli("why", id).stdout
    assert cli.json("why", "eta")["subjects"][0]["accuracy"] == 0.5
    assert cli.json("predictions", "--open") == []


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (("observe", "nothing", "--happened"), "no prediction or correlation id is 'nothing'"),
        (("observe", "x", "--happened", "--not-happened"), "exactly one of"),
        (("why", "nothing"), "nothing"),
        (("predict", "x", "--name", "n", "--confidence", "80"), "from 0 to 1"),
        (("export", "no/such/folder/file"), "cannot write"),
    ],
)
def test_bad_input_exits_2_with_its_cause(cli, args, cause):
    result = cli(*args, status=2)
    assert (result.stdout, cause in result.stderr) == ("", True)


def test_stored_text_is_neither_markup_nor_an_escape(cli):
    id = cli("predict", "[bold]a[/b] \x1b]0;owned\x07\x1b[2J", "--name", "'; DROP TABLE events; --").stdout.strip()
    for args in (["predictions"], ["why", id]):
        shown = cli.process(*args).stdout
        assert b"[bold]a[/b]" in shown
        assert b"\x1b" not in shown


def test_export_gives_lines_or_one_array(cli, tmp_path):
    cli("observe", cli("predict", "it holds", "--name", "eta").stdout.strip(), "--happened")
    cli("export", tmp_path / "log.jsonl")
    lines = [json.loads(line) for line in (tmp_path / "log.jsonl").read_text().splitlines()]
    assert [line["type"] for line in lines] == ["prediction", "outcome"]
    assert cli.json("export") == lines
    assert cli.json("rebuild") == {"events": 2}


def test_export_never_overwrites_the_store(cli, home):
    cli("predict", "it holds", "--name", "eta")
    cli("export", home / "eidos.db", status=2)
    assert len(cli.json("predictions")) == 1


@pytest.mark.parametrize("name", root.list_commands(None))
def test_help_has_an_example(cli, name):
    assert "Example" in cli(name, "--help").stdout


@pytest.mark.parametrize("name", ["log.jsonl", "log.jsonl.gz"])
def test_export_replaces_only_an_earlier_export(cli, tmp_path, name):
    file = tmp_path / name
    for options in ((), ("--json",), ()):
        cli("export", file, *options)
        cli("predict", "it rains", "--name", "rain")
    content = gzip.decompress(file.read_bytes()) if name.endswith(".gz") else file.read_bytes()
    assert content.count(b"it rains") == 2
    file.write_text("precious")
    assert "is not an export" in cli("export", file, status=2).output
    assert file.read_text() == "precious"


@pytest.mark.parametrize("width", [40, 80, 140])
def test_a_narrow_screen_splits_no_word(cli, monkeypatch, width):
    made = cli.json("predict", "the migration ends within a minute", "--name", "duration")
    monkeypatch.setattr(output, "console", lambda: Console(width=width))
    assert {made["id"], "agent/duration", "migration", "open"} <= {*cli("predictions").output.split()}
