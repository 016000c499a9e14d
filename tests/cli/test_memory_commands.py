import json
import shlex

from eidos import Eidos
from tests.support.memories import rate_recalls


def test_the_command_that_a_recall_suggests_records_feedback(cli):
    id = cli("memory", "remember", "Staging needs the VPN.", "--agent", "my builder").stdout.strip()
    shown = cli("memory", "recall", "why does staging time out?", "--agent", "my builder").stdout
    assert id in shown and "Staging needs the VPN." in shown
    assert cli(*shlex.split(shown.rpartition(": eidos ")[2])).stdout == "Recorded 1 new rating.\n"
    assert [one["accuracy"] for one in cli.json("predictions")] == [1]
    assert "1 of the 100 ratings needed" in cli("sleep").stdout
    assert "Nothing matches" in cli("memory", "recall", "staging").stdout


def test_a_note_goes_through_its_whole_life(cli):
    note = cli.json("memory", "remember", "-", "--created-at", "2025-01-02", stdin="\ufeffThe proxy is alpha.\r\n")
    assert (note["text"], note["created_at"]) == ("The proxy is alpha.", "2025-01-02T00:00:00.000000Z")
    assert cli.json("memory", "revise", note["id"], "The proxy is bravo.")["revisions"] == 1
    new = cli.json("memory", "supersede", note["id"], "There is no proxy.")
    assert [one["id"] for one in cli.json("memory", "recall", "proxy")["results"]] == [new["id"]]
    assert cli.json("memory", "expire", new["id"])["state"] == "expired"
    assert cli.json("memory", "forget", note["id"]) == {"forgotten": [note["id"]]}
    assert [one["id"] for one in cli.json("memory", "list")] == [new["id"]]


def test_sleep_adapts_every_agent_and_weights_explains_and_resets(cli):
    with Eidos() as eidos:
        rate_recalls(eidos.memory("default"), 10)
        eidos.memory("tester").remember("Nothing rated.")
    assert [(one["agent"], len(one["adapted"])) for one in cli.json("sleep")] == [("default", 1), ("tester", 0)]
    assert "stability 0.200 to 0.20" in cli("memory", "weights").stdout
    assert len(cli.json("memory", "compare")) == 27
    assert "over 10 recalls" in cli("memory", "compare").stdout
    assert "no new feedback" in cli("sleep", "--agent", "default").stdout
    assert cli.json("memory", "weights", "--reset")["weights"]["stability"] == 0.2


def test_with_nothing_stored_each_report_names_the_next_command(cli):
    for command in ("memory list", "memory weights", "memory compare", "memory reflections", "sleep"):
        assert "eidos " in cli(*command.split()).stdout
        assert json.loads(cli(*command.split(), "--json").stdout) is not None


def test_feedback_needs_one_rating_for_each_memory(cli):
    for ratings in ([], ["--positive", "a", "--negative", "a"]):
        assert "one of --positive" in cli("memory", "feedback", "id", *ratings, status=2).stderr


def test_stored_text_is_inert_in_the_terminal(cli):
    for n in range(3):
        cli("memory", "remember", f"\x1b]0;title\x07[bold]red\x1b[31m {n} in tox.ini")
    cli("sleep")
    for command in (["recall", "red"], ["list"], ["reflections"]):
        shown = cli("memory", *command).stdout
        assert "[bold]red" in shown and "\x07" not in shown and "title" not in shown


def test_a_model_that_is_asked_for_without_the_extra_says_how_to_get_it(cli, tmp_path, monkeypatch):
    (tmp_path / "onnxruntime.py").write_text("raise ImportError")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("EIDOS_EMBEDDINGS", "true")
    done = cli.process("memory", "recall", "staging")
    assert done.returncode == 2
    assert b"needs the 'embeddings' extra" in done.stderr and b"[embeddings]" in done.stderr
