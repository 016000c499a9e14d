import re

import pytest

from eidos.inputs.patterns import compiled_through

PATTERN = r"(?i)(?<!§)(?P<count>\d+) (tests?|specs) pass"
TEXT = "§1 tests pass, 12 Specs PASS"


def test_a_pattern_from_disk_matches_as_a_fresh_one_does(tmp_path, monkeypatch):
    expected = re.search(PATTERN, TEXT)
    compiled_through(str(tmp_path), PATTERN)
    monkeypatch.delattr(re._parser, "parse")
    match = compiled_through(str(tmp_path), PATTERN).search(TEXT)
    assert (match.span(), match["count"], match.groups()) == (expected.span(), "12", expected.groups())


@pytest.mark.parametrize("damage", [lambda kept: b"", lambda kept: kept[:40], lambda kept: b"N"])
def test_a_damaged_file_is_made_again(tmp_path, damage):
    compiled_through(str(tmp_path), PATTERN)
    (file,) = tmp_path.iterdir()
    whole = file.read_bytes()
    file.write_bytes(damage(whole))
    assert compiled_through(str(tmp_path), PATTERN).search(TEXT)["count"] == "12"
    assert len(file.read_bytes()) == len(whole)


def test_a_folder_that_cannot_be_made_costs_only_time(tmp_path):
    (tmp_path / "file").touch()
    assert compiled_through(str(tmp_path / "file" / "cache"), PATTERN).search(TEXT)["count"] == "12"
