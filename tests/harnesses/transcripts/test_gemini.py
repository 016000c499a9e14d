import hashlib

from tests.support.transcripts import gemini_rows, ran, read, story, write


def thread_of(path, rows):
    (thread,), skipped = read(write(path / "tmp/shop/chats/session-a.jsonl", rows))
    assert skipped == []
    return thread


def test_a_cancelled_call_was_denied(tmp_path):
    rows = gemini_rows("a", story(ran("make")))
    rows[2]["toolCalls"][0] |= {"status": "cancelled", "result": None}
    assert [(step.status, step.exit_code) for step in thread_of(tmp_path, rows).items] == [("denied", None)]


def test_a_call_under_way_is_not_read_yet(tmp_path):
    rows = gemini_rows("a", story("Go", ran("make")))
    rows[-2]["toolCalls"][0] |= {"status": "executing", "result": None}
    assert len(thread_of(tmp_path, rows).items) == 1


def test_a_slash_command_is_no_prompt_but_a_path_is(tmp_path):
    rows = gemini_rows("a", story("/stats", "Fine", "/etc/hosts is wrong"))
    assert [item.text for item in thread_of(tmp_path, rows).items] == ["Fine", "/etc/hosts is wrong"]


def test_the_project_is_the_folder_noted_beside_the_chats(tmp_path):
    write(tmp_path / "tmp/shop/.project_root", "/home/dev/shop\n")
    assert thread_of(tmp_path, gemini_rows("a", story("Go"))).session.cwd == "/home/dev/shop"


def test_else_it_is_found_by_its_hash_among_the_paths_in_the_chat(tmp_path):
    rows = gemini_rows("a", story(ran("/home/dev/shop/bin/check")))
    rows[0]["projectHash"] = hashlib.sha256(b"/home/dev/shop").hexdigest()
    assert thread_of(tmp_path, rows).session.cwd == "/home/dev/shop"
