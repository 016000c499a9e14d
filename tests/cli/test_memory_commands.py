import json
import shlex
from pathlib import Path

from eidos import Eidos
from eidos.store.log import Store
from tests.support import work
from tests.support.memories import rate_recalls
from tests.support.recalling import AREAS, Desk
from tests.support.transcripts import START, claude_rows, story, write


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


def replay_a_history(cli):
    """Sessions in the current folder, which take turns among eight kinds of work."""
    desk = Desk(Store(), Path.cwd())
    for n in range(24):
        prompt = f"The {AREAS[n % 8]} is wrong. " + ("Never amend a pushed commit." if n == 3 else "")
        files = [work.read(str(Path.cwd() / path)) for path in desk.files_of(AREAS[n % 8])]
        rows = claude_rows(f"s{n}", story(prompt, *files, "Done.", start=START + 40_000 * n), str(Path.cwd()))
        write(Path("sessions", f"s{n}.jsonl"), rows)
    desk.store.close()
    return cli("replay", "sessions").stdout


def test_a_replay_fills_memory_says_how_it_did_and_adapts_the_weights(cli):
    shown = replay_a_history(cli)
    assert "File recall named a right file in 70% of 23 sessions" in shown
    assert "It keeps 1 preference" in shown
    assert [(one["kind"], one["text"]) for one in cli.json("memory", "list")] == [
        ("preference", "Never amend a pushed commit.")
    ]
    assert "from the files that turns opened" in cli("memory", "weights").stdout
    assert "Of 23 recalls of files" in cli("memory", "compare").stdout


def test_recalled_files_are_listed_forgotten_and_erased(cli):
    replay_a_history(cli)
    assert "Recalls are shown" in cli("memory", "files").stdout
    assert "app/m0a.py" in cli("memory", "files").stdout
    cli("memory", "files", "--forget", "./app/m0a.py")
    assert "app/m0a.py" not in cli("memory", "files").stdout
    assert "no recent episode" in cli("memory", "files", "--forget", "nothing.py", status=2).output
    assert "24 sessions" in cli("memory", "files", "--erase").stdout
    assert cli.json("memory", "files") == []


def test_a_repository_lists_its_own_notes_unless_all_are_asked_for(cli):
    with Eidos() as eidos:
        eidos.memory("default", project="example.org/blog").remember("The blog is static.")
    Path(".git").mkdir()
    cli("memory", "remember", "Lunch is at one.", "--everywhere")
    assert [one["project"] for one in cli.json("memory", "list")] == ["*"]
    assert len(cli.json("memory", "list", "--all")) == 2
