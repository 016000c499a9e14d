from pathlib import Path

import pytest

from eidos.core.errors import BadInput
from eidos.sources.lessons.marked_block import BEGIN, END, update_block


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_block_changes(tmp_path, encoding, newline):
    def saved(inner):
        return f"# Café\n\n{BEGIN}\n{inner}\n{END}\nAfter.".replace("\n", newline).encode(encoding)

    path = tmp_path / "AGENTS.md"
    path.write_bytes(saved("old"))
    assert update_block(str(path), "- a\n- b")
    assert path.read_bytes() == saved("- a\n- b")
    assert not update_block(str(path), "- a\n- b")


@pytest.mark.parametrize(("before", "kept"), [("", ""), ("Hi", "Hi\n\n"), ("Hi\n", "Hi\n\n"), ("Hi\n\n", "Hi\n\n")])
def test_a_first_block_goes_at_the_end(tmp_path, before, kept):
    path = tmp_path / "AGENTS.md"
    path.write_bytes(before.encode())
    update_block(str(path), "- a")
    assert path.read_bytes().decode() == f"{kept}{BEGIN}\n- a\n{END}\n"


@pytest.mark.parametrize("marks", [[BEGIN], [END, BEGIN], [BEGIN, END, BEGIN, END]])
def test_broken_marks_leave_the_file_alone(tmp_path, marks):
    path = tmp_path / "AGENTS.md"
    path.write_text("\nMine\n".join(marks))
    with pytest.raises(BadInput, match="must hold one"):
        update_block(str(path), "- a")
    assert path.read_text() == "\nMine\n".join(marks)


def test_with_nothing_to_say_no_file_is_made(tmp_path):
    assert not update_block(str(tmp_path / "AGENTS.md"), "")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "text",
    [
        f"{BEGIN}\n- a\nMine\n~~~\n{END}\n~~~\n",
        f"{BEGIN}\n- a {END}\n- Mine\n{END}\n",
        f"{BEGIN}\n- a\n\n## Mine\n{END}\n",
    ],
)
def test_the_users_text_survives_a_mark_that_went_astray(tmp_path, text):
    (path := tmp_path / "AGENTS.md").write_text(text)
    with pytest.raises(BadInput):
        update_block(str(path), "- b")
    assert path.read_text() == text


def test_marks_in_an_example_are_no_block(tmp_path):
    example = f"Eidos writes after `{BEGIN}`:\n```\n{BEGIN}\n- its own\n{END}\n```\n"
    (path := tmp_path / "AGENTS.md").write_text(example)
    update_block(str(path), "- a")
    assert path.read_text() == f"{example}\n{BEGIN}\n- a\n{END}\n"


def test_a_link_is_followed_only_within_the_project(tmp_path):
    Path("CLAUDE.md").symlink_to("AGENTS.md")
    assert update_block("CLAUDE.md", "- a") and "- a" in Path("AGENTS.md").read_text()
    Path("docs").symlink_to(tmp_path)
    Path("GEMINI.md").symlink_to(tmp_path / "notes.md")
    for name in ("GEMINI.md", "docs/AGENTS.md"):
        with pytest.raises(BadInput, match="leads out of the project"):
            update_block(name, "- a")
    assert list(tmp_path.iterdir()) == []
