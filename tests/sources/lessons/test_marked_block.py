import pytest

from eidos.core.errors import BadInput
from eidos.sources.lessons.markdown import BEGIN, END, update_block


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
